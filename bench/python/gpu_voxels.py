"""`cistern.voxelize` of a resident tensor, beside `torch.unique` with `index_add_`."""

from collections.abc import Callable

import torch
from timing import print_table, race, scan_path

import cistern


def torch_voxels(points: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Counts, means and covariances at a leaf of 1, in float32 and with no inverse.

    It sorts one packed key a point, which is many times faster than `unique(dim=0)`.
    """
    cells = points.floor()
    index = cells.long() + (1 << 20)
    keys = index[:, 0] << 42 | index[:, 1] << 21 | index[:, 2]
    _, members, counts = torch.unique(keys, return_inverse=True, return_counts=True)
    means = points.new_zeros(len(counts), 3).index_add_(0, members, points) / counts[:, None]
    offsets = points - means[members]
    scatter = points.new_zeros(len(counts), 3, 3)
    scatter.index_add_(0, members, offsets[:, :, None] * offsets[:, None, :])
    return counts, means, scatter / (counts[:, None, None] - 1)


def finished(call: Callable[[], object]) -> Callable[[], None]:
    def wait() -> None:
        call()
        torch.cuda.synchronize()

    return wait


def row(scan: str) -> list[object]:
    points = torch.from_dlpack(cistern.read_points(scan_path(scan))).cuda()
    if cistern.voxelize(points).summary.occupied != len(torch_voxels(points)[0]):
        raise RuntimeError(f"the two find other voxels in {scan}")

    def with_tensors() -> object:
        voxels = cistern.voxelize(points)
        return voxels.index, voxels.count, voxels.mean, voxels.covariance, voxels.inverse

    calls = [finished(with_tensors), finished(lambda: torch_voxels(points))]
    own, other = race(calls, rounds=10, calls=100)
    return [f"`{scan}`", own, other, f"{other.median / own.median:.1f}"]


def run() -> None:
    print_table(
        f"Voxels of a resident tensor, on {torch.cuda.get_device_name()}",
        ["Scan", "Cistern, µs", "PyTorch, µs", "Speed-up"],
        map(row, ["pair_target.ply", "vls128.pcd"]),
    )
