"""The GIL, Ctrl-C, threads, forks and exits."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import ends_with_ctrl_c, run_python

import cistern
from cistern import bandwidth


def test_ctrl_c_ends_the_waits_of_a_channel(channel):
    with cistern.Receiver(channel) as receiver, cistern.Sender(channel, queue_frames=1) as sender:
        with ends_with_ctrl_c():
            next(receiver)
        with ends_with_ctrl_c():
            sender.wait_for_receivers(2)
        sender.send(b"first")
        with ends_with_ctrl_c():
            sender.send(b"second")
        assert bytes(receiver.receive().array()) == b"first"


def test_ctrl_c_ends_the_waits_for_a_stream(device, slow):
    source, target = (cistern.upload(np.full(4, value, np.float32), device) for value in (1, 0))
    slow.copy(source, target, ms=4000)
    for wait in [slow.stream.wait, slow.stream.mark().wait, lambda: cistern.download(target)]:
        with ends_with_ctrl_c():
            wait()
    assert not slow.stream.done()
    assert cistern.download(target).tolist() == [1] * 4


def test_ctrl_c_ends_the_wait_for_a_file(tmp_path):
    pipe = tmp_path / "scan.xyz"
    os.mkfifo(pipe)
    with ends_with_ctrl_c():
        cistern.voxelize(pipe)
    pipe.write_text("")


def test_ctrl_c_ends_a_measurement_and_leaves_the_benchmark_usable():
    benchmark = bandwidth.Benchmark(device="cpu")
    one, other = (benchmark.allocate(bandwidth.Place(), 1 << 16) for _ in range(2))
    copies = [bandwidth.Copy(source=one, destination=other)]
    with ends_with_ctrl_c():
        benchmark.run(copies, samples=10_000, sample_time=0.1)
    assert benchmark.run(copies, samples=1)[0].verified


def test_closing_ends_the_waits_of_all_other_threads(channel):
    receiver = cistern.Receiver(channel)
    with (
        ThreadPoolExecutor(4) as threads,
        pytest.raises(ZeroDivisionError),
        cistern.Sender(f"{channel}/other") as sender,
    ):
        loops = [threads.submit(list, receiver) for _ in range(2)]
        waits = [threads.submit(sender.wait_for_receivers) for _ in range(2)]
        time.sleep(0.2)
        assert receiver.try_receive() is None
        receiver.close()
        raise ZeroDivisionError
    assert [loop.result() for loop in loops] == [[], []]
    assert all(isinstance(wait.exception(), cistern.Error) for wait in waits)


def test_wait_returns_while_another_thread_keeps_the_stream_busy(device, slow):
    source, target = (cistern.upload(np.ones(4, np.float32), device) for _ in range(2))
    stop = threading.Event()

    def feed():
        ends = []
        for _ in range(1000):
            slow.copy(source, target, ms=20)
            ends.append(slow.stream.mark())
            if len(ends) > 3:
                ends.pop(0).wait()
            if stop.is_set():
                return True
        return False

    with ThreadPoolExecutor(1) as threads:
        feeder = threads.submit(feed)
        time.sleep(0.1)
        slow.stream.wait()
        cistern.download(target, slow.stream)
        stop.set()
    assert feeder.result()


def test_recording_and_another_thread_share_a_builder_and_a_stream(street_points):
    builder, grid = cistern.VoxelGridBuilder("cpu"), cistern.VoxelGrid()
    stream = cistern.Stream("cpu")
    builder.build(street_points, grid, stream)
    with ThreadPoolExecutor(1) as threads:

        def calls():
            threads.submit(builder.build, street_points, grid, stream)
            time.sleep(0.1)
            builder.build(street_points, grid, stream)

        cistern.record(stream, calls).replay()
    assert len(grid.download()) == len(cistern.voxelize(street_points))


def test_threads_share_a_builder_a_stream_and_voxelize(device, street_points):
    builder, stream = cistern.VoxelGridBuilder(device), cistern.Stream(device)

    def means(step):
        grid = cistern.VoxelGrid()
        builder.build(street_points[::step], grid, stream)
        alone = cistern.voxelize(street_points[::step], device=device)
        return grid.download(stream).mean, cistern.download(alone.mean)

    steps = [1, 2, 3, 4] * 5
    with ThreadPoolExecutor(4) as threads:
        for step, results in zip(steps, threads.map(means, steps), strict=True):
            for result in results:
                np.testing.assert_array_equal(result, cistern.voxelize(street_points[::step]).mean)


def test_forked_child_can_use_threads_after_its_parent():
    code = """
        import multiprocessing, numpy, cistern
        points = numpy.random.default_rng(0).uniform(0, 10, (200_000, 3))
        def count(_):
            return len(cistern.voxelize(points, threads=2))
        print(count(0), *multiprocessing.get_context("fork").Pool(1).map(count, [0]))
    """
    assert run_python(code).split() == ["1000", "1000"]


def test_forked_child_is_refused_its_parents_work_and_exits():
    code = """
        import os, sys, numpy, pytest, cistern
        sys.path.append(sys.argv[1])
        import support
        slow, ones = support.SlowWriter("cpu"), numpy.ones(4, "float32")
        idle, target = cistern.Stream("cpu"), cistern.Pool("cpu").allocate(4, "float32")
        slow.copy(ones, target, ms=1000)
        if os.fork() == 0:
            for use in [lambda: numpy.asarray(target), lambda: cistern.fill(bytearray(1), 0, idle)]:
                with pytest.raises(cistern.InvalidState, match="forked"):
                    use()
            print(cistern.download(cistern.upload(numpy.arange(2), "cpu")))
            sys.exit(0)
        print(os.wait()[1], numpy.asarray(target)[0])
    """
    assert run_python(code, Path(__file__).parent) == "[0 1]\n0 1.0\n"


def test_program_exits_cleanly_under_a_daemon_thread_that_reads(street):
    code = """
        import sys, threading, time, cistern
        class Dawdler:
            def __del__(self, sleep=time.sleep):
                sleep(0.5)
        sys.dawdler = Dawdler()
        paths = [sys.argv[1]] * 10_000
        add_files = cistern.VoxelMapBuilder().add_files
        threading.Thread(target=add_files, args=[paths], daemon=True).start()
        time.sleep(0.2)
        print("done")
    """
    assert run_python(code, street) == "done\n"


@pytest.mark.parametrize("wait", ["Sleep", "Spin"])
def test_program_exits_cleanly_under_a_daemon_thread_that_waits(channel, wait):
    code = """
        import sys, threading, time, cistern
        class Dawdler:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)
        sys.dawdler = Dawdler()
        receiver = cistern.Receiver(sys.argv[1], wait=cistern.WaitMode[sys.argv[2]])
        threading.Thread(target=receiver.receive, daemon=True).start()
        print("done")
    """
    assert run_python(code, channel, wait) == "done\n"


def test_program_exits_cleanly_with_work_queued_and_objects_alive(device, channel):
    code = """
        import sys, numpy, cistern
        name, device = sys.argv[1:]
        stream, pool = cistern.Stream(device), cistern.Pool(device)
        receiver, sender = cistern.Receiver(name, pool), cistern.Sender(name, device)
        sender.send(numpy.ones((100, 3)), stream)
        frame, loan = receiver.receive(stream), sender.loan(4)
        voxels, capsule = cistern.voxelize(frame, stream=stream), frame.__dlpack__()
        copy = cistern.upload(numpy.ones(1 << 20), pool, stream)
        print("done")
    """
    assert run_python(code, channel, device) == "done\n"
