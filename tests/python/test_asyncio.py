import asyncio
import threading

import numpy as np
import pytest
from support import PATIENCE

import cistern


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


def test_frames_come_while_other_tasks_run(device, channel):
    async def send():
        with cistern.Sender(channel, device) as sender:
            for number in range(20):
                await asyncio.sleep(0.001)
                await asyncio.to_thread(sender.send, np.full(2, number))

    async def main():
        async with cistern.Receiver(channel, device) as receiver:
            sending = asyncio.create_task(send())
            numbers = [cistern.download(frame)[0] async for frame in receiver]
            await sending
        return numbers, receiver.closed

    assert run(main()) == (list(range(20)), True)


def test_timeout_and_cancelled_task_lose_no_frame(channel):
    async def main():
        with cistern.Receiver(channel) as receiver, cistern.Sender(channel) as sender:
            with pytest.raises(TimeoutError):
                await receiver.receive_async(timeout=0.02)
            waiting = asyncio.create_task(receiver.receive_async())
            await asyncio.sleep(0.02)
            with pytest.raises(cistern.InvalidState, match="another task"):
                await receiver.receive_async()
            sender.send(b"x")
            waiting.cancel()
            await asyncio.gather(waiting, return_exceptions=True)
            return (await receiver.receive_async()).sequence

    assert run(main()) == 0


@pytest.mark.parametrize("ending", ["cancel", "close"])
def test_another_thread_ends_the_wait(channel, ending):
    async def main():
        with cistern.Receiver(channel) as receiver:
            threading.Timer(0.05, getattr(receiver, ending)).start()
            return [frame async for frame in receiver]

    assert run(main()) == []


def test_lost_sender_is_raised(channel):
    async def main():
        with cistern.Receiver(channel) as receiver:
            with pytest.raises(ZeroDivisionError), cistern.Sender(channel):
                raise ZeroDivisionError
            await receiver.receive_async()

    with pytest.raises(cistern.SenderLost):
        run(main())
