import gc
import io
import weakref

import numpy as np
import pytest
from libraries import OnlyDlpack, OnlyInterface

import cistern

VALUES = np.arange(12, dtype=np.float32).reshape(3, 4)


def test_library_uses_a_buffer_in_place(library):
    buffer = cistern.upload(VALUES, library.device)
    before = cistern.counters()
    array = library.adopt(buffer)
    moved = cistern.counters() - before
    assert (moved.uploads, moved.downloads, moved.driver_allocations) == (0, 0, 0)
    assert library.address(array) == buffer.data
    np.testing.assert_array_equal(library.values(array), VALUES, strict=True)


@pytest.mark.parametrize("wrap", [lambda array: array, OnlyDlpack], ids=["itself", "dlpack"])
def test_buffer_uses_an_array_in_place(library, wrap):
    array = library.array(VALUES)
    buffer = cistern.as_buffer(wrap(array))
    assert (buffer.data, buffer.device) == (library.address(array), library.device)
    np.testing.assert_array_equal(cistern.download(buffer), VALUES, strict=True)


def test_writes_and_strides_pass_both_ways(mutable_library):
    library = mutable_library
    buffer = cistern.upload(VALUES, library.device)
    library.adopt(buffer[1:, ::2])[:] = -1
    array = library.array(np.zeros((4, 3), np.float32))
    cistern.copy(buffer, array.T)
    expected = VALUES.copy()
    expected[1:, ::2] = -1
    np.testing.assert_array_equal(library.values(array).T, expected)


def test_array_keeps_its_block_from_the_pool(library):
    pool = cistern.Pool(library.device)
    array = library.adopt(cistern.upload(VALUES, pool))
    cistern.fill(pool.allocate(VALUES.shape, "float32"), 0)
    assert pool.stats().buffers == 1
    np.testing.assert_array_equal(library.values(array), VALUES)
    del array
    gc.collect()
    assert pool.stats().buffers == 0


def test_capsule_that_nobody_takes_gives_the_block_back(device):
    pool = cistern.Pool(device)
    for version in [None, (1, 0)]:
        capsule = pool.allocate(4).__dlpack__(max_version=version)
        assert pool.stats().buffers == 1
        del capsule
        assert pool.stats().buffers == 0


def test_buffer_keeps_an_array_alive(mutable_library):
    buffer = cistern.as_buffer(mutable_library.array(VALUES))
    others = [mutable_library.array(-VALUES) for _ in range(8)]
    assert buffer.data not in map(mutable_library.address, others)
    np.testing.assert_array_equal(cistern.download(buffer), VALUES)


def test_array_is_let_go_when_its_work_has_run():
    array, stream = np.zeros(4), cistern.Stream("cpu")
    alive = weakref.ref(array)
    cistern.fill(array, 1, stream)
    del array
    stream.wait()
    assert alive() is None


def test_consumer_may_ask_for_a_copy_or_for_the_host(device):
    buffer = cistern.upload(VALUES, device)
    copied = np.from_dlpack(buffer, device="cpu", copy=True)
    assert copied.ctypes.data != buffer.data
    np.testing.assert_array_equal(copied, VALUES)
    with pytest.raises(BufferError, match="not on that device"):
        buffer.__dlpack__(dl_device=(2, 0) if device.is_cpu else (1, 0), copy=False)


def test_buffer_protocol_tells_of_shape_order_and_constness():
    buffer = cistern.upload(VALUES, "cpu")
    assert memoryview(buffer).tolist() == VALUES.tolist()
    assert bytes(buffer.transpose()) == VALUES.T.tobytes()
    with pytest.raises(BufferError, match="reinterpret"):
        io.BytesIO().write(buffer)
    assert io.BytesIO().write(buffer.reinterpret("uint8")) == VALUES.nbytes
    with pytest.raises(BufferError, match="contiguous"):
        io.BytesIO().write(buffer.reinterpret("uint8")[::2])
    frozen = cistern.as_buffer(b"abc")
    assert not frozen.writable
    assert memoryview(frozen).readonly
    assert not np.from_dlpack(frozen).flags.writeable


def test_torch_is_not_left_to_guess_the_type():
    torch = pytest.importorskip("torch")
    with pytest.raises(RuntimeError, match="buffer"):
        torch.asarray(cistern.upload(np.ones((2, 3)), "cpu"))


def test_numpy_is_told_why_it_cannot_read_a_gpu(gpu):
    with pytest.raises(TypeError, match=r"cistern\.download"):
        np.asarray(cistern.Buffer(gpu, 4))


def test_cuda_array_interface_passes_both_ways(streamed_library):
    library = streamed_library
    buffer = cistern.upload(VALUES, library.device)
    assert buffer.__cuda_array_interface__["version"] == 3
    array = library.adopt_by_interface(OnlyInterface(buffer.transpose()))
    assert library.address(array) == buffer.data
    np.testing.assert_array_equal(library.values(array), VALUES.T)
    back = cistern.as_buffer(OnlyInterface(array))
    assert (back.data, back.strides, back.device) == (buffer.data, (1, 4), library.device)


def test_host_buffer_has_no_cuda_array_interface():
    assert not hasattr(cistern.Buffer("cpu", 4), "__cuda_array_interface__")


@pytest.mark.parametrize("library", ["jax-cpu", "jax-cuda"], indirect=True)
def test_array_of_jax_is_never_written(library):
    with pytest.raises(ValueError, match="read-only"):
        cistern.fill(library.array(VALUES))


def test_bfloat16_and_lazy_tensors_of_torch(device):
    torch = pytest.importorskip("torch")
    tensor = torch.arange(4, dtype=torch.bfloat16, device=device.name)
    buffer = cistern.upload(tensor, tensor.device)
    assert buffer.dtype == torch.bfloat16
    assert torch.equal(torch.from_dlpack(buffer), tensor)
    assert torch.equal(buffer[::2].as_torch(), tensor[::2])
    assert buffer.as_torch().data_ptr() == buffer.data
    with pytest.raises(ValueError, match="resolve_conj"):
        cistern.as_buffer(torch.ones(2, dtype=torch.complex64, device=device.name).conj())
