import pickle

import numpy as np
import pytest

import cistern

COLUMNS = ["index", "count", "mean", "covariance", "inverse"]


def host(voxels):
    return {name: cistern.download(getattr(voxels, name)) for name in COLUMNS}


def assert_same(voxels, expected):
    found, wanted = host(voxels), host(expected)
    assert len(wanted["count"]) > 0
    for name in COLUMNS:
        np.testing.assert_array_equal(found[name], wanted[name], name, strict=True)


def test_grid_agrees_with_two_passes_in_numpy(device):
    points = np.random.default_rng(1).normal(0, 2, (5000, 3))
    found = host(cistern.voxelize(cistern.upload(points, device), 2.0, min_eigenvalue_ratio=1e-4))
    cells, members, counts = np.unique(
        np.floor(points / 2), axis=0, return_inverse=True, return_counts=True
    )
    kept = np.flatnonzero(counts >= 6)
    np.testing.assert_array_equal(found["index"], cells[kept])
    np.testing.assert_array_equal(found["count"], counts[kept])
    groups = [points[members.ravel() == cell] for cell in kept]
    np.testing.assert_allclose(found["mean"], [group.mean(axis=0) for group in groups], atol=4e-6)
    np.testing.assert_allclose(
        found["covariance"], [np.cov(group.T) for group in groups], atol=1e-5
    )
    assert np.abs(found["inverse"] @ found["covariance"] - np.eye(3)).max() < 1e-3


@pytest.mark.parametrize(("scan", "leaf"), [("pair_target.ply", "1"), ("vls128.pcd", "1")])
def test_real_scan_gives_the_expected_grid(device, real_data, scan, leaf):
    found = host(cistern.voxelize(real_data / "scans" / scan, float(leaf), device=device))
    name = f"{scan.partition('.')[0]}.leaf{leaf}.csv"
    expected = np.loadtxt(real_data / "expected" / name, delimiter=",", skiprows=1)
    np.testing.assert_array_equal(found["index"], expected[:, :3])
    np.testing.assert_array_equal(found["count"], expected[:, 3])
    np.testing.assert_allclose(found["mean"], expected[:, 4:7], rtol=0, atol=2e-6)


def test_result_is_of_the_inputs_library_and_device(library, street_points):
    points = library.array(street_points)
    cistern.voxelize(points)
    before = cistern.counters()
    voxels = cistern.voxelize(points)
    moved = cistern.counters() - before
    assert (voxels.device, moved.bytes_uploaded) == (library.device, 0)
    assert moved.bytes_downloaded < 256
    expected = cistern.voxelize(street_points)
    for name in COLUMNS:
        column = getattr(voxels, name)
        assert library.owns(column)
        assert cistern.as_buffer(column).device == library.device
        values = library.values(column)  # JAX narrows 64 bits, unless it is told not to.
        np.testing.assert_array_equal(values, getattr(expected, name).astype(values.dtype))


def test_result_outlives_later_calls(device, street_points):
    first = cistern.voxelize(street_points, device=device)
    for leaf in [1, 2, 3, 4, 5, 6, 1]:
        cistern.voxelize(street_points[::2], leaf, device=device)
    assert_same(first, cistern.voxelize(street_points))


def test_result_can_go_to_another_process(device, street_points):
    voxels = cistern.voxelize(street_points, 2.0, device=device)
    restored = pickle.loads(pickle.dumps(voxels))
    assert_same(restored, voxels)
    assert (restored.leaf, repr(restored.summary)) == (2, repr(voxels.summary))


def test_strided_and_wider_arrays_are_read_in_place(mutable_library, street_points):
    wide = np.ones((2 * len(street_points), 7), np.float32)
    wide[::2, 1:7:2] = street_points
    expected = cistern.voxelize(street_points)
    assert_same(cistern.voxelize(mutable_library.array(wide)[::2, 1::2]), expected)
    assert_same(cistern.voxelize(mutable_library.array(street_points.T.copy()).T), expected)
    assert_same(cistern.voxelize(mutable_library.array(np.hstack([street_points] * 2))), expected)


@pytest.mark.parametrize("dtype", ["int32", "float16"])
def test_other_numbers_are_converted(library, street_points, dtype):
    points = (street_points * 10).astype(dtype)
    found = cistern.voxelize(library.array(points), 10)
    np.testing.assert_array_equal(
        library.values(found.count), cistern.voxelize(points.astype(float), 10).count
    )


def packed(points, order="<"):
    records = np.zeros(len(points), [("ring", "u1"), *((axis, order + "f4") for axis in "zyx")])
    records["x"], records["y"], records["z"] = points.T
    return records


def nested(points):
    records = np.zeros(len(points), [("ring", "u1"), ("xyz", "f4", 3)])
    records["xyz"] = points
    return records["xyz"]


def masked(points):
    doubled = np.vstack([points, points + 1])
    return np.ma.array(doubled, mask=np.repeat([[False] * 3, [True] * 3], len(points), axis=0))


@pytest.mark.parametrize(
    "form",
    [
        lambda points: points[::-1],
        lambda points: points[:, ::-1].copy()[:, ::-1],
        lambda points: points.astype(">f4"),
        lambda points: points.tolist(),
        lambda points: packed(points, ">"),
        lambda points: packed(points).astype([("i", "u1"), ("z", "f8"), ("y", "f4"), ("x", "f4")]),
        packed,
        nested,
        masked,
    ],
)
def test_any_form_of_numpy_gives_the_same_grid(street_points, form):
    assert_same(cistern.voxelize(form(street_points)), cistern.voxelize(street_points))


def test_tensor_that_needs_gradients_is_read(device, street_points):
    torch = pytest.importorskip("torch")
    points = torch.tensor(street_points, device=device.name, requires_grad=True)
    assert_same(cistern.voxelize(points), cistern.voxelize(street_points))


def test_large_grid_is_sorted_too(device):
    points = np.random.default_rng(2).uniform(0, 30, (300_000, 3))
    expected = cistern.voxelize(points)
    assert len(expected) > 20_000
    assert_same(cistern.voxelize(points, device=device), expected)


def test_no_points_give_no_voxels(library):
    voxels = cistern.voxelize(library.array(np.zeros((0, 3), np.float32)))
    assert (len(voxels), tuple(voxels.covariance.shape)) == (0, (0, 3, 3))


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((9,), "reshape"),
        ((9, 2), "three or more"),
        ((3, 500), "transposed"),
        ((2, 2, 3), "reshape"),
    ],
)
def test_wrong_shape_is_refused(shape, words):
    with pytest.raises(ValueError, match=words):
        cistern.voxelize(np.zeros(shape))


def test_builder_map_and_file_give_the_same_grid(device, street, street_points, tmp_path):
    expected = cistern.voxelize(street, 2.0, min_points=9)
    assert expected.summary.points == len(street_points)
    grid = cistern.VoxelGrid()
    cistern.VoxelGridBuilder(device, 2.0, min_points=9).build(street_points, grid)
    assert_same(grid.download(), expected)
    assert_same(grid.to_columns(), expected)

    builder, progress = cistern.VoxelMapBuilder(device, 2.0), []
    builder.add(street_points[:1000])
    builder.add(cistern.upload(street_points[1000:], device))
    builder.finish().write(tmp_path / "street.cgrid")
    stored = cistern.VoxelMap.read(tmp_path / "street.cgrid")
    assert_same(stored.upload(device).download(), cistern.voxelize(street, 2.0))
    builder.add_files([street], lambda step: progress.append(step.fraction))
    assert_same(builder.finish().grid(), stored.grid())
    assert progress[-1] == 1
    with pytest.raises(ValueError, match="VoxelMap"):
        expected.write(tmp_path / "street.cgrid")


def test_scan_is_found_where_it_was_moved(library, street_points):
    truth = cistern.Pose.from_xyz_rpy((0.6, -0.3, 0.05), (0, 0, 0.05))
    back = truth.inverse().matrix
    scan = (street_points @ back[:3, :3].T + back[:3, 3]).astype(np.float32)
    result = cistern.align(library.array(street_points), library.array(scan))
    assert result.converged, cistern.explain(result.status)
    np.testing.assert_allclose(result.pose.matrix, truth.matrix, atol=0.02)
    np.testing.assert_allclose(
        (pickle.loads(pickle.dumps(truth)) @ truth.inverse()).matrix, np.eye(4), atol=1e-12
    )


def test_aligner_takes_maps_grids_and_guesses(device, street, tmp_path):
    builder, grid = cistern.VoxelMapBuilder(device), cistern.VoxelGrid()
    builder.add(street)
    builder.finish().write(tmp_path / "map.cgrid")
    cistern.VoxelGridBuilder(device).build(street, grid)
    assert cistern.align(tmp_path / "map.cgrid", street, np.eye(4), device=device).converged
    far = cistern.Pose.from_xyz_rpy((1000, 0, 0))
    assert cistern.Aligner(device, grid).align(street, far).status == cistern.AlignStatus.NoOverlap
    with pytest.raises(ValueError, match="rigid"):
        cistern.Aligner(device, grid).align(street, 2 * np.eye(4))
    with pytest.raises(ValueError, match="leaf"):
        cistern.align(tmp_path / "map.cgrid", street, leaf=2)
