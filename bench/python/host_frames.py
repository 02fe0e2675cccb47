"""Host frames between two Python processes, beside iceoryx2. 64 bytes of each are used."""

import ctypes
import multiprocessing
import os
from collections.abc import Callable
from typing import Any

from timing import Timing, print_table, time_calls

import cistern

TRIPS_A_BATCH = 200
BATCHES = 50
NOTES = [bytes([number]) * 64 for number in range(TRIPS_A_BATCH)]

# Sends 64 bytes; and waits for the peer's.
End = tuple[Callable[[bytes], None], Callable[[], bytes]]


def cistern_end(outgoing: str, incoming: str, size: int, spins: bool) -> End:
    wait = cistern.WaitMode.Spin if spins else cistern.WaitMode.Sleep
    receiver = cistern.Receiver(incoming, wait=wait)
    sender = cistern.Sender(outgoing, max_frame_bytes=size, wait=wait)
    sender.wait_for_receivers(1)

    def send(note: bytes) -> None:
        loan = sender.loan(size)
        memoryview(loan.array())[:64] = note
        sender.publish(loan)

    def receive() -> bytes:
        return bytes(memoryview(receiver.receive().array())[:64])

    return send, receive


def iceoryx_end(outgoing: str, incoming: str, size: int, spins: bool) -> End:
    """With a payload of fixed size and its raw address, which is the fastest way that it has."""
    import iceoryx2 as iox2

    iox2.set_log_level(iox2.LogLevel.Error)
    node = iox2.NodeBuilder.new().create(iox2.ServiceType.Ipc)
    payload = type("Payload", (ctypes.Structure,), {"_fields_": [("bytes", ctypes.c_uint8 * size)]})

    def service(name: str) -> Any:
        return node.service_builder(iox2.ServiceName.new(name))

    own = service(outgoing).publish_subscribe(payload).open_or_create()
    other = service(incoming).publish_subscribe(payload).open_or_create()
    notifier = service(outgoing).event().open_or_create().notifier_builder().create()
    listener = service(incoming).event().open_or_create().listener_builder().create()
    publisher, subscriber = own.publisher_builder().create(), other.subscriber_builder().create()
    while own.dynamic_config.number_of_subscribers == 0:
        os.sched_yield()

    def send(note: bytes) -> None:
        sample = publisher.loan_uninit()
        ctypes.memmove(sample.payload_ptr, note, 64)
        sample.assume_init().send()
        if not spins:
            notifier.notify()

    def receive() -> bytes:
        while (sample := subscriber.receive()) is None:
            if not spins:
                listener.blocking_wait()
        return ctypes.string_at(sample.payload_ptr, 64)

    return send, receive


MakeEnd = Callable[[str, str, int, bool], End]


def echo(make: MakeEnd, name: str, size: int, spins: bool, core: int) -> None:
    send, receive = make(f"{name}/back", f"{name}/out", size, spins)
    os.sched_setaffinity(0, {core})
    while note := receive():
        if note == b"\xff" * 64:
            return
        send(note)


def one_way(make: MakeEnd, size: int, spins: bool) -> Timing:
    name = f"bench/{os.getpid()}/{make.__name__}{size}{spins}"
    cores = sorted(os.sched_getaffinity(0))
    peer = multiprocessing.get_context("spawn").Process(
        target=echo, args=(make, name, size, spins, cores[-1])
    )
    peer.start()
    send, receive = make(f"{name}/out", f"{name}/back", size, spins)
    os.sched_setaffinity(0, {cores[0]})

    def batch() -> None:
        for note in NOTES:
            send(note)
            if receive() != note:
                raise RuntimeError("a frame came back with other bytes")

    times = time_calls(batch, BATCHES + 5)[5:]
    send(b"\xff" * 64)
    peer.join()
    os.sched_setaffinity(0, cores)
    return Timing.of([each / (2 * TRIPS_A_BATCH) for each in times])


def row(label: str, size: int, spins: bool) -> list[object]:
    own, other = (one_way(make, size, spins) for make in (cistern_end, iceoryx_end))
    return [
        label,
        "Spinning" if spins else "Sleeping",
        own,
        other,
        f"{other.median / own.median:.1f}",
    ]


def run() -> None:
    sizes = [("64 B", 64), ("4 MiB", 4 << 20)]
    print_table(
        "Host frames, one way",
        ["Frame", "Wait", "Cistern, µs", "iceoryx2, µs", "Speed-up"],
        (row(label, size, spins) for spins in (True, False) for label, size in sizes),
    )
