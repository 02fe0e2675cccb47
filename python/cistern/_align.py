"""Alignment in one call."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from ._core import Aligner, Alignment, Pose, VoxelMap, VoxelMapBuilder
from ._errors import InvalidArgument
from ._support import names_a_map

if TYPE_CHECKING:
    import numpy.typing

    from ._types import DeviceLike, PointsLike


def align(
    map: VoxelMap | PointsLike,
    scan: PointsLike,
    guess: Pose | numpy.typing.ArrayLike | None = None,
    *,
    leaf: float | None = None,
    device: DeviceLike | None = None,
    **options: Any,
) -> Alignment:
    """Where `scan` lies in `map`. Check `converged` before you use the pose.

    Both are arrays or paths, and `map` may be a `VoxelMap` or a `.cgrid` file, which bring their
    own leaf; otherwise that is 1. It runs on the GPU that holds either, unless `device` names
    another. The options are those of `Aligner`: for many scans, make one of those.
    """
    if device is None:
        device = _gpu_of(scan) or _gpu_of(map) or "cpu"
    if isinstance(map, (str, bytes, os.PathLike)) and names_a_map(map):
        map = VoxelMap.read(map)
    if not isinstance(map, VoxelMap):
        builder = VoxelMapBuilder(device, 1.0 if leaf is None else leaf)
        builder.add(map)
        map = builder.finish()
    elif leaf is not None and leaf != map.leaf:
        raise InvalidArgument(f"align: the map's leaf is {map.leaf}, not {leaf}; leave out leaf")
    return Aligner(device, map, **options).align(scan, guess)


def _gpu_of(points: Any) -> str | None:
    dlpack_cuda = 2
    kind, index = points.__dlpack_device__() if hasattr(points, "__dlpack_device__") else (0, 0)
    return f"cuda:{index}" if kind == dlpack_cuda else None
