"""`cistern.voxelize` of a NumPy array, beside the downsampling of small_gicp and Open3D.

Those two compute centroids alone, and get their own kinds of cloud ready-made.
"""

import os

import numpy as np
import open3d
import small_gicp
from timing import print_table, race, scan_path

import cistern


def row(scan: str, threads: int) -> list[object]:
    points = cistern.download(cistern.read_points(scan_path(scan)))
    doubles = points.astype(np.float64)
    small = small_gicp.PointCloud(doubles)
    legacy = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(doubles))
    tensor = open3d.t.geometry.PointCloud(open3d.core.Tensor(points))
    open3d.utility.set_max_threads(threads)
    if (
        cistern.voxelize(points).summary.occupied
        != small_gicp.voxelgrid_sampling(small, 1.0).size()
    ):
        raise RuntimeError(f"Cistern and small_gicp find other voxels in {scan}")

    def with_arrays() -> object:
        voxels = cistern.voxelize(points, threads=threads)
        return voxels.index, voxels.count, voxels.mean, voxels.covariance, voxels.inverse

    calls = [
        with_arrays,
        lambda: small_gicp.voxelgrid_sampling(small, 1.0, threads),
        lambda: legacy.voxel_down_sample(1.0),
        lambda: tensor.voxel_down_sample(1.0),
    ]
    own, *others = race(calls, rounds=5, calls=20)
    best = min(other.median for other in others)
    return [f"`{scan}`", threads, own, *others, f"{best / own.median:.1f}"]


def run() -> None:
    counts = sorted({1, min(4, len(os.sched_getaffinity(0)))})
    print_table(
        "Voxels on the CPU",
        [
            "Scan",
            "Threads",
            "Cistern, µs",
            "small_gicp, µs",
            "Open3D, µs",
            "Open3D's tensors, µs",
            "Over the best",
        ],
        (row(scan, threads) for scan in ["pair_target.ply", "vls128.pcd"] for threads in counts),
    )
