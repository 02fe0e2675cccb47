import pickle

import numpy as np
import pytest

import cistern

POINT = np.dtype(
    {"names": ["x", "ring"], "formats": ["f4", "u2"], "offsets": [0, 8], "itemsize": 12}
)
SCALARS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
SCALARS += ["float16", "float32", "float64", "complex64", "complex128"]


def test_device_is_a_value(any_device):
    assert cistern.Device(any_device.name) == any_device
    assert pickle.loads(pickle.dumps(any_device)) == any_device
    assert any_device in set(cistern.Device.all())
    assert any_device.properties().memory_bytes > 0


@pytest.mark.parametrize("dtype", SCALARS)
def test_values_come_back_from_every_location(any_device, dtype):
    values = np.arange(24).reshape(2, 3, 4).astype(dtype)
    buffer = cistern.upload(values, cistern.Pool(any_device))
    assert (buffer.shape, buffer.dtype, buffer.device) == (values.shape, values.dtype, any_device)
    np.testing.assert_array_equal(cistern.download(buffer), values, strict=True)


@pytest.mark.parametrize("shape", [(), (0,), (0, 3), (1,) * 8])
def test_odd_shapes_come_back(device, shape):
    values = np.full(shape, 7, np.int32)
    np.testing.assert_array_equal(
        cistern.download(cistern.upload(values, device)), values, strict=True
    )


def test_parts_are_those_of_numpy(device):
    values = np.arange(60, dtype=np.float32).reshape(3, 4, 5)
    buffer = cistern.upload(values, device)
    for index in np.s_[1, -1, 1:, 5:, (2, 3, 4), (..., 0), np.s_[:, 2], np.s_[::2, 1:3, ::3]]:
        np.testing.assert_array_equal(cistern.download(buffer[index]), values[index], strict=True)
    np.testing.assert_array_equal(
        cistern.download(buffer.transpose([2, 0, 1])), values.transpose(2, 0, 1)
    )
    np.testing.assert_array_equal(cistern.download(buffer.reshape((6, -1))), values.reshape(6, 10))
    np.testing.assert_array_equal(
        cistern.download(buffer.reinterpret("int32")), values.view("i4").ravel()
    )
    with pytest.raises(IndexError):
        buffer[3]
    with pytest.raises(ValueError, match="positive"):
        buffer[::-1]


def test_strided_copy_leaves_the_gaps(device):
    buffer = cistern.Buffer(device, (4, 4), "int16")
    cistern.fill(buffer, 0)
    cistern.copy(np.ones((2, 4), np.int16).T, buffer[:, ::2])
    np.testing.assert_array_equal(cistern.download(buffer), [[1, 0, 1, 0]] * 4)


def test_records_keep_their_fields(device):
    records = np.zeros(5, POINT)
    records["x"], records["ring"] = np.arange(5) / 2, np.arange(5)
    buffer = cistern.upload(records, device)
    assert buffer.dtype == POINT
    assert buffer.dtype.fields == [("x", "float32", 0), ("ring", "uint16", 8)]
    np.testing.assert_array_equal(cistern.download(buffer), records, strict=True)
    np.testing.assert_array_equal(cistern.download(buffer.field("ring")), records["ring"])
    assert np.asarray(cistern.as_buffer(records)).dtype == POINT


def test_warm_pool_takes_nothing_from_the_driver(any_device):
    pool, stream = cistern.Pool(any_device), cistern.Stream(any_device)
    cistern.fill(pool.allocate(1000, "float32", stream), 1, stream)
    before = cistern.counters()
    for _ in range(10):
        cistern.fill(pool.allocate(1000, "float32", stream), 1, stream)
    assert (cistern.counters() - before).driver_allocations == 0
    assert (pool.stats().reuses, pool.stats().buffers) == (10, 0)


def test_recording_replays_on_arrays_that_only_it_holds(device):
    stream = cistern.Stream(device)
    source = cistern.upload(np.arange(4.0), device)
    target = cistern.upload(np.zeros(4), device)
    recording = cistern.record(stream, lambda array=source: cistern.copy(array, target, stream))
    del source
    assert cistern.download(target).tolist() == [0, 0, 0, 0]
    recording.replay(stream)
    assert cistern.download(target).tolist() == [0, 1, 2, 3]
    with pytest.raises(cistern.InvalidState, match="record"):
        cistern.record(stream, lambda: cistern.download(target, stream))
    assert not stream.recording
