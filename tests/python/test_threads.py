"""The GIL, Ctrl-C, threads, forks and exits."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import cistern
import numpy as np
import pytest
from cistern import bandwidth
from support import ends_with_ctrl_c, run_python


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


def test_closing_ends_another_threads_iteration(channel):
    receiver = cistern.Receiver(channel)
    threading.Timer(0.1, receiver.close).start()
    assert list(receiver) == []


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
