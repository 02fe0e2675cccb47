import pickle

import numpy as np
import pytest

import cistern

FOUR = np.zeros(4, np.float32)
FROZEN = np.frombuffer(bytes(16), np.float32)


@pytest.mark.parametrize(
    ("call", "built_in", "words"),
    [
        (lambda: cistern.Device("gpu"), ValueError, "gpu"),
        (lambda: cistern.Device("cuda:99"), RuntimeError, "cuda:99|CUDA"),
        (lambda: cistern.Buffer("cpu", -1), ValueError, "negative"),
        (lambda: cistern.Buffer("cpu", (1,) * 9), ValueError, "more than 8 axes"),
        (lambda: cistern.Buffer("cpu", 2**62, "float64"), ValueError, "more than a size"),
        (lambda: cistern.Buffer("cpu", 2**60), MemoryError, "bytes"),
        (lambda: cistern.Buffer("cpu", 1, bool), ValueError, "bool"),
        (lambda: cistern.as_buffer(FOUR.astype(">f4")), ValueError, "byte order"),
        (lambda: cistern.as_buffer(FOUR[::-1]), ValueError, "negative"),
        (lambda: cistern.copy(FOUR, np.zeros(4)), ValueError, "float32.*float64"),
        (lambda: cistern.copy(FOUR, FOUR[:3].copy()), ValueError, r"\[4\].*\[3\]"),
        (lambda: cistern.copy(FOUR, FOUR), ValueError, "overlap"),
        (lambda: cistern.copy(FOUR, FROZEN), ValueError, "read-only"),
        (lambda: cistern.read_points("no such.pcd"), FileNotFoundError, "no such.pcd"),
        (lambda: cistern.read_points(b"\xff.pcd"), FileNotFoundError, "pcd"),
        (lambda: cistern.VoxelMap.read(__file__), ValueError, "test_errors.py"),
        (lambda: cistern.VoxelGrid().download(), RuntimeError, "not built"),
        (lambda: cistern.Sender("a b"), ValueError, "name"),
        (lambda: cistern.set_torch_allocator(cistern.Pool("cpu")), ValueError, "CUDA memory"),
    ],
)
def test_error_is_cisterns_and_the_built_in_that_fits(call, built_in, words):
    with pytest.raises(built_in, match=words) as caught:
        call()
    assert isinstance(caught.value, cistern.Error)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cistern.copy([1, 2], FOUR), "array.*not list"),
        (lambda: cistern.Stream(0), "Device.*not int"),
        (lambda: cistern.fill(FOUR, 0, "stream"), "Stream.*not str"),
        (lambda: cistern.voxelize(np.zeros((1, 3)), minpoints=3), "minpoints.*min_points"),
        (lambda: cistern.voxelize(np.zeros((1, 3)), min_points=-1), "min_points cannot be -1"),
        (lambda: cistern.voxelize({}), "array of numbers or a path"),
    ],
)
def test_wrong_type_names_what_was_wanted(call, words):
    with pytest.raises(TypeError, match=words):
        call()


def test_pool_limit_carries_its_figures_also_to_another_process(any_device):
    pool = cistern.Pool(any_device, limit_bytes=1024)
    with pytest.raises(cistern.PoolLimitExceeded) as caught:
        pool.allocate(4096)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.requested_bytes, error.used_bytes, error.limit_bytes) == (4096, 0, 1024)


def test_fault_of_queued_work_is_raised_by_the_wait(device, street_points):
    stream, grid = cistern.Stream(device), cistern.VoxelGrid()
    cistern.VoxelGridBuilder(device, max_voxels=2).build(street_points, grid, stream)
    with pytest.raises(cistern.CapacityExceeded, match="max_voxels"):
        stream.wait()
