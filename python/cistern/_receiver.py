"""The receiver as an iterator, a context manager and a source for asyncio."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from ._core import Frame, _Receiver
from ._errors import Cancelled, Ended, InvalidState, Timeout

if TYPE_CHECKING:
    from ._types import StreamLike

# Unlike no time at all, it lets a call hear of `cancel`.
_AN_INSTANT = 1e-9


class Receiver(_Receiver):
    """A reading end of a named channel. Timeouts are seconds.

    `for` and `async for` give frames until the sender ends or the receiver is cancelled or closed,
    and raise `SenderLost` if the sender dies.
    """

    _wake: Callable[[], object] | None = None

    def __enter__(self) -> Receiver:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __iter__(self) -> Receiver:
        return self

    def __next__(self) -> Frame:
        try:
            if not self.closed:
                return self.receive()
        except (Ended, Cancelled):
            pass
        raise StopIteration

    async def __aenter__(self) -> Receiver:
        return self

    async def __aexit__(self, *error: object) -> None:
        self.close()

    def __aiter__(self) -> Receiver:
        return self

    async def __anext__(self) -> Frame:
        try:
            if not self.closed:
                return await self.receive_async()
        except (Ended, Cancelled):
            pass
        raise StopAsyncIteration

    def cancel(self) -> None:
        """Makes one waiting call, the present or else the next, raise `Cancelled`."""
        super().cancel()
        self._wake_task()

    def close(self) -> None:
        """Leaves the channel, and cancels a call that waits. Frames stay valid."""
        super().close()
        self._wake_task()

    def _wake_task(self) -> None:
        if wake := self._wake:
            wake()

    async def receive_async(
        self, stream: StreamLike | None = None, *, timeout: float | None = None
    ) -> Frame:
        """As `receive`, in an asyncio loop and with no thread. A cancelled task loses no frame."""
        import asyncio  # Here, since it takes longer to import than all of this package.

        if self._wake is not None:
            raise InvalidState("receive_async: another task is waiting on this receiver")
        loop = asyncio.get_running_loop()
        news = asyncio.Event()
        handle = os.dup(self.fileno())  # The receiver's own goes when that is closed.
        self._wake = lambda: loop.call_soon_threadsafe(news.set)
        late = asyncio.Event()

        def expire() -> None:
            late.set()
            news.set()

        timer = None if timeout is None else loop.call_later(timeout, expire)
        try:
            await asyncio.sleep(0)  # Or a busy channel would starve the other tasks.
            loop.add_reader(handle, news.set)
            while not self.closed:
                try:
                    return self.receive(stream, timeout=_AN_INSTANT)
                except Timeout:
                    if late.is_set():
                        raise
                await news.wait()
                news.clear()
            raise Cancelled("receive: the receiver was closed")
        finally:
            self._wake = None
            if timer is not None:
                timer.cancel()
            loop.remove_reader(handle)
            os.close(handle)
