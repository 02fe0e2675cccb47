"""Pools as the allocators of PyTorch and CuPy."""

import ctypes
import importlib
from typing import Any

from . import _core
from ._core import DeviceKind, Pool
from ._errors import InvalidArgument, InvalidState, Unavailable


def _by_gpu(caller: str, pools: tuple[Pool, ...]) -> dict[int, Pool]:
    for pool in pools:
        if not isinstance(pool, Pool):
            raise TypeError(f"{caller}: expected a cistern.Pool, not {type(pool).__name__}")
        if pool.device.kind != DeviceKind.Cuda:
            raise InvalidArgument(f"{caller}: it needs CUDA memory, and a pool has {pool.location}")
    found = {pool.device.index: pool for pool in pools}
    if len(found) != len(pools):
        raise InvalidArgument(f"{caller}: two pools are of one GPU")
    return found


def set_torch_allocator(pool: Pool, *others: Pool) -> None:
    """Makes PyTorch take all its CUDA memory from these pools, one for each GPU that it will use.

    Call it before PyTorch's first use of CUDA. It cannot be undone.
    """
    pools = _by_gpu("set_torch_allocator", (pool, *others))
    cuda = importlib.import_module("torch").cuda
    if cuda.is_initialized():
        raise InvalidState(
            "set_torch_allocator: PyTorch has started with its own allocator; "
            "call this before the first CUDA tensor"
        )
    for each in pools.values():
        _core._serve_torch_from(each)
    allocator = cuda.memory.CUDAPluggableAllocator(
        _core.__file__, "cistern_torch_allocate", "cistern_torch_release"
    )
    library = ctypes.CDLL(_core.__file__)
    hooks = allocator.allocator()
    hooks.set_record_stream_fn(_address(library.cistern_torch_record_stream))
    hooks.set_begin_allocate_to_pool(_address(library.cistern_torch_begin_capture))
    cuda.memory.change_current_allocator(allocator)


def _address(function: Any) -> int | None:
    return ctypes.cast(function, ctypes.c_void_p).value


def set_cupy_allocator(pool: Pool, *others: Pool) -> None:
    """Makes CuPy take its memory from these pools, one for each GPU that it will use.

    `cupy.cuda.set_allocator(cupy.get_default_memory_pool().malloc)` undoes it.
    """
    pools = _by_gpu("set_cupy_allocator", (pool, *others))
    cuda = importlib.import_module("cupy").cuda

    def allocate(size_bytes: int) -> Any:
        gpu = cuda.runtime.getDevice()
        if gpu not in pools:
            raise Unavailable(
                f"allocate: CuPy wants memory of cuda:{gpu}; "
                "give cistern.set_cupy_allocator a pool for that GPU too"
            )
        stream = cuda.get_current_stream()
        if stream.ptr != 0 and stream.is_capturing():
            raise InvalidState(
                "allocate: a captured graph would outlive this memory; allocate before the capture"
            )
        block = pools[gpu].allocate(size_bytes, "uint8", stream)
        return cuda.MemoryPointer(cuda.UnownedMemory(block.data, size_bytes, block, gpu), 0)

    cuda.set_allocator(allocate)
