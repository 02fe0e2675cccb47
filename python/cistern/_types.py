"""What the functions of the package accept, for the stubs."""

import os
from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import Any, Protocol, SupportsIndex, TypeAlias

from ._core import Device, Location, Pool, Stream


class CudaStream(Protocol):
    def __cuda_stream__(self) -> tuple[int, int]: ...


class NamedDevice(Protocol):
    """Such as `torch.device`."""

    @property
    def type(self) -> str: ...


# NumPy, PyTorch, CuPy and JAX share no type that a checker knows, for arrays or for dtypes.
ArrayLike: TypeAlias = Any
DTypeLike: TypeAlias = Any
PointsLike: TypeAlias = Any

DeviceLike: TypeAlias = Device | NamedDevice | str
LocationLike: TypeAlias = Location | DeviceLike
PoolLike: TypeAlias = Pool | LocationLike
StreamLike: TypeAlias = Stream | CudaStream
ShapeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Index: TypeAlias = int | slice | EllipsisType | tuple[int | slice | EllipsisType, ...]
PathLike: TypeAlias = str | bytes | os.PathLike[str]
Metadata: TypeAlias = Mapping[str, int | float | str | bytes]
