"""In each test one side is slow, so that the other would see old values if it did not wait."""

import gc

import numpy as np
import pytest
from libraries import OnlyDlpack, OnlyInterface
from support import SlowWriter

import cistern

ZEROS, ONES = np.zeros(256, np.float32), np.ones(256, np.float32)


def test_reader_on_another_stream_follows_the_writer(device, slow):
    source, middle, target = (cistern.upload(values, device) for values in (ONES, ZEROS, ZEROS))
    slow.copy(source, middle)
    cistern.copy(middle, target, cistern.Stream(device))
    np.testing.assert_array_equal(cistern.download(target), ONES)


def test_writer_on_another_stream_follows_the_reader(device, slow):
    source, middle, target = (cistern.upload(values, device) for values in (ONES, ONES, ZEROS))
    slow.copy(source, cistern.upload(ZEROS, device), ms=500)
    cistern.copy(middle, target, slow.stream)
    assert not slow.stream.done(), "the release of a buffer made the host wait"
    cistern.fill(middle, 0)
    np.testing.assert_array_equal(cistern.download(target), ONES)


def test_consumer_follows_a_slow_kernel(library):
    slow = SlowWriter(library.device)
    source, target = (cistern.upload(values, library.device) for values in (ONES, ZEROS))
    library.values(library.adopt(source) + 1)  # A first call may wait for the whole GPU.
    slow.copy(source, target)
    np.testing.assert_array_equal(library.values(library.adopt(target) + 1), ONES + 1)


def test_dropped_array_outlives_the_work_on_it(library):
    slow = SlowWriter(library.device)
    target = cistern.upload(ZEROS, library.device)
    slow.copy(library.array(ONES), target)
    others = [library.array(ZEROS) for _ in range(8)]
    np.testing.assert_array_equal(cistern.download(target), ONES)
    del others


def test_calls_on_another_librarys_array_follow_one_another(mutable_library):
    library, slow = mutable_library, SlowWriter(mutable_library.device)
    array = library.array(ZEROS)
    slow.copy(library.array(ONES), array)
    np.testing.assert_array_equal(cistern.download(array[100:]), ONES[100:])


def test_buffer_that_comes_back_as_an_array_is_known(mutable_library):
    library, slow = mutable_library, SlowWriter(mutable_library.device)
    buffer = cistern.upload(ZEROS, library.device)
    array = library.adopt(buffer)
    slow.copy(library.array(ONES), array[100:])
    np.testing.assert_array_equal(cistern.download(buffer[100:]), ONES[100:])


@pytest.mark.parametrize("way", ["adopt", "adopt_by_interface"])
def test_consumer_on_a_side_stream_follows_a_slow_kernel(streamed_library, way):
    library, slow = streamed_library, SlowWriter(streamed_library.device)
    source, target = (cistern.upload(values, library.device) for values in (ONES, ZEROS))
    with library.use(library.side_stream()):
        library.values(library.adopt(source) + 1)
        slow.copy(source, target, ms=500)
        array = getattr(library, way)(target if way == "adopt" else OnlyInterface(target))
        assert way != "adopt" or not slow.stream.done(), "DLPack made the host wait"
        np.testing.assert_array_equal(library.values(array + 1), ONES + 1)


def test_as_torch_follows_a_slow_kernel(device, slow):
    pytest.importorskip("torch")
    source, target = (cistern.upload(values, device) for values in (ONES, ZEROS))
    assert source.as_torch().sum().item() == len(ONES)
    slow.copy(source, target)
    assert target.as_torch().sum().item() == len(ONES)


@pytest.mark.parametrize("wrap", [lambda array: array, OnlyDlpack], ids=["itself", "dlpack"])
def test_call_follows_a_slow_producer_on_a_side_stream(streamed_library, wrap):
    library, stream = streamed_library, cistern.Stream(streamed_library.device)
    target = cistern.upload(ZEROS, library.device)
    with library.use(library.side_stream()):
        array = library.array(ZEROS)
        for _ in range(2):  # A first call may wait for the whole GPU.
            library.dawdle()
            array += 1
            cistern.copy(wrap(array), target, stream)
    np.testing.assert_array_equal(cistern.download(target), ONES + 1)


@pytest.mark.parametrize("library", ["cupy-cuda"], indirect=True)
def test_call_follows_the_stream_in_a_cuda_array_interface(library):
    with library.use(library.side_stream()):
        array = library.array(ZEROS)
        for expected in (ONES, ONES + 1):
            library.dawdle()
            array += 1
            np.testing.assert_array_equal(cistern.download(OnlyInterface(array)), expected)


def test_producer_follows_a_call_that_writes_its_array(streamed_library):
    library, slow = streamed_library, SlowWriter(streamed_library.device)
    source = cistern.upload(ONES, library.device)
    with library.use(library.side_stream()):
        array = library.array(ZEROS)
        library.values(array + 1)
        slow.copy(source, array)
        np.testing.assert_array_equal(library.values(array + 1), ONES + 1)


def test_block_is_not_reused_under_a_slow_consumer(streamed_library):
    library = streamed_library
    pool, stream = cistern.Pool(library.device), cistern.Stream(library.device)
    with library.use(library.side_stream()):
        for _ in range(2):
            array = library.adopt(cistern.upload(ONES, pool))
            library.dawdle()
            result = array + 1
            del array
            cistern.fill(pool.allocate(256, "float32", stream), 0, stream)
            np.testing.assert_array_equal(library.values(result), ONES + 1)


def test_array_outlives_the_stream_that_it_was_taken_on(streamed_library):
    library, pool = streamed_library, cistern.Pool(streamed_library.device)
    arrays = []
    for _ in range(100):
        with library.use(library.side_stream()):
            arrays = [*arrays[-3:], library.adopt(cistern.upload(ONES, pool))]
    gc.collect()
    np.testing.assert_array_equal(cistern.download(arrays[0]), ONES)
    arrays.clear()
    assert pool.stats().buffers == 0


def test_call_runs_on_another_librarys_stream(streamed_library):
    library, slow = streamed_library, SlowWriter(streamed_library.device)
    side = library.side_stream()
    source, target = (cistern.upload(values, library.device) for values in (ONES, ZEROS))
    slow.copy(source, target, side, ms=500)
    assert slow.stream.done()
    assert not cistern.Stream.wrap(library.device, side).done()
    np.testing.assert_array_equal(cistern.download(target), ONES)


@pytest.mark.parametrize("library", ["jax-cuda"], indirect=True)
def test_slow_jax_is_ordered_both_ways(library):
    jax, pool = library.module, cistern.Pool(library.device)
    busy = library.array(np.eye(4096, dtype=np.float32))
    add_one = jax.jit(lambda x, m: x + jax.lax.fori_loop(0, 200, lambda _, a: a @ m, m)[0, 0])
    for _ in range(2):
        result = add_one(library.adopt(cistern.upload(ONES, pool)), busy)
        cistern.fill(pool.allocate(256, "float32"), 0)
        pending = not result.is_ready()
        np.testing.assert_array_equal(cistern.download(result), ONES + 1)
    assert pending, "JAX was not slow enough to show anything"
