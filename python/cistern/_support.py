"""What the compiled module leaves to Python: knowing other libraries' objects.

None of those libraries is imported here unless the program has done so.
"""

from __future__ import annotations

import ctypes
import functools
import math
import os
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from ._errors import InvalidArgument, Unavailable

if TYPE_CHECKING:
    from ._core import Buffer, DType
    from ._types import PathLike

Record = tuple[list[tuple[str, str, int]], int]


def _package_of(kind: type) -> str:
    """The array library that a class, or one of its bases, belongs to."""
    for base in kind.__mro__:
        package = base.__module__.partition(".")[0].removesuffix("lib")
        if package in ("torch", "cupy", "jax", "numpy", "cistern"):
            return package
    return ""


def repr_of_fields(result: object) -> str:
    names = [name for name, member in vars(type(result)).items() if isinstance(member, property)]
    fields = ", ".join(f"{name}={getattr(result, name)!r}" for name in names if name != "hessian")
    return f"{type(result).__name__}({fields})"


def is_clean_exit(error: BaseException) -> bool:
    return isinstance(error, GeneratorExit) or (isinstance(error, SystemExit) and not error.code)


def names_a_map(path: PathLike) -> bool:
    return os.fsdecode(path).lower().endswith(".cgrid")


# Devices and streams


def device_name(device: Any) -> str:
    package = _package_of(type(device))
    if package == "torch" and hasattr(device, "index"):
        current = device.type == "cuda" and device.index is None
        return f"cuda:{sys.modules['torch'].cuda.current_device()}" if current else str(device)
    if package == "cupy" and hasattr(device, "id"):
        return f"cuda:{device.id}"
    raise TypeError(f"expected a Device or a name such as 'cuda:0', not {type(device).__name__}")


def describe_stream(stream: Any) -> tuple[int, int | None]:
    """The handle of another library's CUDA stream, and its GPU if it tells."""
    if hasattr(stream, "cuda_stream"):
        return stream.cuda_stream, stream.device.index
    if hasattr(stream, "ptr") and hasattr(stream, "device_id"):
        known = stream.device_id >= 0
        return stream.ptr, stream.device_id if known else sys.modules["cupy"].cuda.Device().id
    if hasattr(stream, "__cuda_stream__"):
        return stream.__cuda_stream__()[1], None
    raise TypeError(f"expected a Stream or a CUDA stream, not {type(stream).__name__}")


def cupy_stream(gpu: int) -> Any:
    return sys.modules["cupy"].cuda.get_current_stream(gpu)


def torch_stream(gpu: int) -> Any:
    torch = sys.modules.get("torch")
    return torch.cuda.current_stream(gpu) if torch and torch.cuda.is_initialized() else None


@functools.cache
def _cuda_driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise Unavailable(f"array: it is a CUDA array, and there is no driver ({error})") from None


def gpu_of_address(address: int) -> int:
    device_ordinal = 9  # CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
    gpu = ctypes.c_int(0)
    ask = _cuda_driver().cuPointerGetAttribute
    if address != 0 and ask(ctypes.byref(gpu), device_ordinal, ctypes.c_uint64(address)) != 0:
        raise InvalidArgument(f"array: CUDA knows no memory at {address:#x}")
    return gpu.value


# Types


def describe_dtype(dtype: Any) -> str | Record:
    """A scalar's name, or a record's fields and size."""
    if dtype is None:
        raise TypeError("expected a dtype, not None")
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return _describe_numpy_dtype(np.dtype(dtype))


@functools.lru_cache(maxsize=256)
def _describe_numpy_dtype(dtype: np.dtype[Any]) -> str | Record:
    if dtype.fields is None and dtype.type is not np.void:
        return dtype.name if dtype.isnative else dtype.str
    fields = dtype.fields.items() if dtype.fields else ()
    return [(name, str(field[0]), field[1]) for name, field in fields], dtype.itemsize


def numpy_dtype(dtype: DType) -> np.dtype[Any]:
    if not dtype.name.startswith("record"):
        if dtype.name == "bfloat16" and "ml_dtypes" not in sys.modules:
            raise TypeError("NumPy has no bfloat16; import ml_dtypes, or use PyTorch")
        return np.dtype(dtype.name)
    if not dtype.fields:
        return np.dtype((np.void, dtype.size_bytes))
    names, formats, offsets = zip(*dtype.fields, strict=True)
    return np.dtype(
        {"names": names, "formats": formats, "offsets": offsets, "itemsize": dtype.size_bytes}
    )


def interface_dtype(interface: dict[str, Any]) -> np.dtype[Any]:
    whole: np.dtype[Any] = np.dtype(interface["typestr"])
    if whole.kind != "V" or "descr" not in interface:
        return whole
    return np.lib.format.descr_to_dtype(interface["descr"])


# Arrays


def resolve_extents(extents: Any, size: int) -> list[int]:
    """With the one that is -1 filled in."""
    given = list(extents) if hasattr(extents, "__len__") else [extents]
    if given.count(-1) == 1 and (known := -math.prod(given)) > 0:
        given[given.index(-1)] = size // known
    return given


def spell_out_indices(index: Any, rank: int) -> tuple[Any, ...]:
    """A tuple with no ellipsis."""
    given = index if isinstance(index, tuple) else (index,)
    for place, each in enumerate(given):
        if each is Ellipsis:
            return (*given[:place], *[slice(None)] * (rank - len(given) + 1), *given[place + 1 :])
    return given


def dlpack_capsule(array: Any, stream: int | None) -> Any:
    try:
        return array.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        return array.__dlpack__(stream=stream)


def cuda_array_interface(buffer: Buffer) -> dict[str, Any]:
    if buffer.dtype.name == "bfloat16":
        raise AttributeError("__cuda_array_interface__ has no bfloat16; use DLPack")
    dtype = numpy_dtype(buffer.dtype)
    dense = buffer.size_bytes == buffer.size * dtype.itemsize and _descends(buffer.strides)
    return {
        "version": 3,
        "shape": buffer.shape,
        "typestr": dtype.str,
        "descr": dtype.descr,
        # PyTorch refuses an array that says it is read-only, and CuPy pays no heed.
        "data": (buffer.data if buffer.size else 0, False),
        "strides": None if dense else tuple(dtype.itemsize * step for step in buffer.strides),
        "stream": None,
    }


def _descends(strides: tuple[int, ...]) -> bool:
    return 0 not in strides and list(strides) == sorted(strides, reverse=True)


def as_numpy(buffer: Any, dtype: Any, copy: bool | None) -> Any:
    if buffer.dtype.name == "bfloat16" and buffer.device.is_cpu:
        array = np.asarray(buffer.reinterpret("uint16")).view(numpy_dtype(buffer.dtype))
        array = array.reshape(buffer.shape)
    else:
        try:
            array = np.asarray(memoryview(buffer))
        except BufferError as error:
            raise TypeError(f"NumPy cannot use this buffer: {error}") from None
    return np.array(array, dtype) if copy else np.asarray(array, dtype)


def array_like(buffer: Buffer, like: type | None) -> Any:
    """`buffer` as an array of the library of the class `like`, if that has arrays on its device."""
    package = _package_of(like) if like else "numpy"
    on_host = buffer.device.is_cpu
    if package == "torch" or (package == "cupy" and not on_host):
        return sys.modules[package].from_dlpack(buffer)
    if package == "jax":
        return sys.modules["jax"].numpy.from_dlpack(buffer)
    return np.asarray(buffer) if on_host and package != "cistern" else buffer


def as_coordinates(points: Any) -> Any:
    """A copy in float64, by the array's own library, of points that cannot be read in place."""
    package = _package_of(type(points))
    if package not in ("torch", "cupy", "jax"):
        points = np.asanyarray(points)
        if points.dtype.names is not None:
            points = _join_fields(points)
        if points.dtype.kind not in "iuf" and points.dtype.name != "bfloat16":
            raise TypeError(f"expected points as an array of numbers or a path, not {points.dtype}")
    elif "complex" in str(points.dtype) or "bool" in str(points.dtype):
        raise TypeError(f"expected points as an array of numbers or a path, not {points.dtype}")
    if points.ndim != 2:
        raise InvalidArgument(
            f"points: their shape is {tuple(points.shape)}; reshape them to N x 3 or wider"
        )
    if package == "torch":
        return points.detach().resolve_neg().double().contiguous()
    if package == "jax":
        return points.astype(float)
    plain = points.astype(np.float64, order="C")
    return plain.filled(np.nan) if hasattr(plain, "filled") else plain


def _join_fields(records: Any) -> Any:
    for name in "xyz":
        if name not in records.dtype.names:
            raise InvalidArgument(f"points: they have no field named '{name}'")
    stack: Any = np.ma.stack if hasattr(records, "filled") else np.stack
    return stack([records[name].ravel() for name in "xyz"], axis=1)


def matrix_terms(matrix: Any) -> list[float]:
    values = np.asarray(matrix.tolist() if hasattr(matrix, "tolist") else matrix, np.float64)
    if values.shape != (4, 4):
        raise InvalidArgument(f"pose: a matrix is 4 x 4, not {values.shape}")
    return [float(term) for term in values.flat]
