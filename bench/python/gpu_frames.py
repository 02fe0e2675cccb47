"""A 4 MiB CUDA tensor is written in one process, summed in another, and acknowledged."""

import os
from collections.abc import Callable
from typing import Any

import torch
import torch.multiprocessing
from timing import print_table, race

import cistern

ELEMENTS = 1 << 20
CONTEXT = torch.multiprocessing.get_context("spawn")

# Writes a value to every element and gives the sum that the reader has found; and ends the reader.
Writer = tuple[Callable[[int], float], Callable[[], object]]


def read_channel(name: str, wait: cistern.WaitMode) -> None:
    frames = cistern.Receiver(name, "cuda", wait=wait)
    with frames, cistern.Sender(f"{name}/sums") as sums:
        sums.wait_for_receivers(1)
        for frame in frames:
            total = frame.array().as_torch().sum().item()
            loan = sums.loan(1, "float64")
            memoryview(loan.array())[0] = total
            sums.publish(loan)


def through_channel(wait: cistern.WaitMode) -> Writer:
    name = f"bench/{os.getpid()}/{wait.name}"
    frames = cistern.Sender(name, "cuda", wait=wait)
    sums = cistern.Receiver(f"{name}/sums", wait=wait)
    CONTEXT.Process(target=read_channel, args=(name, wait)).start()
    frames.wait_for_receivers(1)

    def trip(value: int) -> float:
        loan = frames.loan(ELEMENTS, "float32")
        loan.array().as_torch().fill_(value)
        frames.publish(loan)
        return memoryview(sums.receive().array())[0]

    return trip, frames.end


def read_queue(tensors: Any, sums: Any) -> None:
    while (tensor := tensors.get()) is not None:
        sums.put(tensor.sum().item())
        del tensor


def through_queue() -> Writer:
    tensors, sums = CONTEXT.Queue(), CONTEXT.Queue()
    CONTEXT.Process(target=read_queue, args=(tensors, sums)).start()

    def trip(value: int) -> float:
        tensors.put(torch.full((ELEMENTS,), float(value), device="cuda"))
        return float(sums.get())

    return trip, lambda: tensors.put(None)


def read_shared(tensor: torch.Tensor, pipe: Any) -> None:
    while pipe.recv():
        pipe.send(tensor.sum().item())


def through_shared_tensor() -> Writer:
    """It has one buffer, so the writer cannot run ahead, and a pipe for signals."""
    tensor, (own, other) = torch.empty(ELEMENTS, device="cuda"), CONTEXT.Pipe()
    CONTEXT.Process(target=read_shared, args=(tensor, other)).start()

    def trip(value: int) -> float:
        tensor.fill_(value)
        torch.cuda.synchronize()
        own.send(True)
        return float(own.recv())

    return trip, lambda: own.send(False)


def checked(trip: Callable[[int], float]) -> Callable[[], None]:
    value = 0

    def call() -> None:
        nonlocal value
        value = value % 13 + 1
        if trip(value) != value * ELEMENTS:
            raise RuntimeError("the reader has seen other values than were written")

    return call


def run() -> None:
    writers = {
        "A Cistern channel, spinning": through_channel(cistern.WaitMode.Spin),
        "A Cistern channel, sleeping": through_channel(cistern.WaitMode.Sleep),
        "A `torch.multiprocessing` queue": through_queue(),
        "One tensor shared once, and a pipe": through_shared_tensor(),
    }
    times = race([checked(trip) for trip, _ in writers.values()], rounds=10, calls=200)
    for _, end in writers.values():
        end()
    for reader in CONTEXT.active_children():
        reader.join()
    print_table(
        f"GPU frames, there and back, on {torch.cuda.get_device_name()}",
        ["Way", "µs", "Times the first"],
        (
            [way, time, f"{time.median / times[0].median:.2f}"]
            for way, time in zip(writers, times, strict=True)
        ),
    )
