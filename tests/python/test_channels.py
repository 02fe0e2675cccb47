import gc
import signal
import subprocess
import sys

import numpy as np
import pytest
from libraries import OnlyInterface
from support import PATIENCE, SlowWriter, finish, run_python, start_python

import cistern

VALUES = np.arange(12, dtype=np.float32).reshape(3, 4)

SEND_THREE = """
    import sys, numpy, cistern
    sender = cistern.Sender(sys.argv[1], sys.argv[2])
    sender.wait_for_receivers(1)
    for number in range(3):
        sender.send(numpy.full(4, number))
    sender.flush()
"""


def test_frame_brings_arrays_metadata_and_times(any_device, channel):
    layout = cistern.FrameLayout().add("y", "uint8", (2, 3), strides=(8, 1)).add("v", "f4", (3, 4))
    notes = {"count": 3, "gain": 0.5, "name": "café", "blob": b"\0\1"}
    with (
        cistern.Receiver(channel, any_device) as receiver,
        cistern.Sender(channel, any_device) as sender,
    ):
        loan = sender.loan(layout)
        cistern.copy(np.ones((2, 3), np.uint8), loan["y"])
        cistern.copy(VALUES, loan["v"])
        loan.set_metadata(notes)
        loan.set_capture_ns(42)
        sender.publish(loan)
        frame = receiver.receive(timeout=PATIENCE)
        assert not receiver.route().copies
        assert [info.receivers for info in cistern.list_channels() if info.name == channel] == [1]
    assert (frame.array_names, frame["y"].strides, "v" in frame) == (["y", "v"], (8, 1), True)
    assert (frame.sequence, frame.capture_ns, frame.metadata_map()) == (0, 42, notes)
    assert cistern.download(frame["y"]).tolist() == [[1, 1, 1]] * 2
    np.testing.assert_array_equal(cistern.download(frame["v"]), VALUES)


def test_every_library_reads_a_frame_in_place(library, channel):
    with cistern.Receiver(channel, library.device) as receiver:
        with cistern.Sender(channel, library.device) as sender:
            sender.send(library.array(VALUES))
            frame = receiver.receive(timeout=PATIENCE)
        array = library.adopt(frame)
        assert library.address(array) == frame.array().data
        assert receiver.stats().bytes_copied == 0
        frame.release()
    np.testing.assert_array_equal(library.values(array + 1), VALUES + 1)


def test_frame_passes_by_the_cuda_array_interface(streamed_library, channel):
    library = streamed_library
    with cistern.Receiver(channel, "cuda") as receiver, cistern.Sender(channel, "cuda") as sender:
        sender.send(VALUES)
        array = library.adopt_by_interface(OnlyInterface(receiver.receive()))
        np.testing.assert_array_equal(library.values(array), VALUES)


def test_loan_is_filled_in_place_and_shown_after_the_work(mutable_library, channel):
    library, device = mutable_library, mutable_library.device
    with cistern.Receiver(channel, device) as receiver, cistern.Sender(channel, device) as sender:
        for number in range(1, 3):
            loan = sender.loan(4, "float32")
            array = library.adopt(loan.array())
            if not device.is_cpu:
                library.dawdle()
            array[:] = number
            sender.publish(loan)
            assert cistern.download(receiver.receive(timeout=PATIENCE)).tolist() == [number] * 4


def test_array_holds_its_frame(library, channel):
    with cistern.Receiver(channel, library.device, max_held=1) as receiver:
        with cistern.Sender(channel, library.device) as sender:
            sender.send(VALUES)
            sender.send(-VALUES)
        array = library.adopt(receiver.receive())
        with pytest.raises(cistern.InvalidState, match="max_held"):
            receiver.receive()
        del array
        gc.collect()
        np.testing.assert_array_equal(cistern.download(receiver.receive()), -VALUES)


def test_queued_work_that_holds_a_frame_makes_receive_wait(mutable_library, channel):
    device = mutable_library.device
    slow, target = SlowWriter(device), cistern.Buffer(device, 12, "float32")
    with cistern.Receiver(channel, device, max_held=1) as receiver:
        with cistern.Sender(channel, device) as sender:
            sender.send(VALUES)
            sender.send(-VALUES)
        slow.copy(mutable_library.adopt(receiver.receive()), target)
        assert receiver.receive().sequence == 1
    np.testing.assert_array_equal(cistern.download(target), VALUES.ravel())


def test_frame_is_read_only(device, channel):
    with cistern.Receiver(channel, device) as receiver, cistern.Sender(channel, device) as sender:
        sender.send(VALUES)
        frame = receiver.receive()
    with pytest.raises(ValueError, match="read-only"):
        cistern.fill(frame.array())
    if device.is_cpu:
        with pytest.raises(ValueError, match="read-only"):
            np.asarray(frame)[0] = 1


def test_write_of_torch_to_a_host_frame_is_a_segmentation_fault(channel):
    pytest.importorskip("torch")
    code = """
        import resource, sys, torch, cistern
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        receiver, sender = cistern.Receiver(sys.argv[1]), cistern.Sender(sys.argv[1])
        sender.send(torch.zeros(4))
        torch.from_dlpack(receiver.receive())[0] = 1
    """
    run_python(code, channel, status=-signal.SIGSEGV)


def test_write_to_a_gpu_frame_reaches_the_other_receivers(streamed_library, channel):
    with cistern.Receiver(channel, "cuda") as one, cistern.Receiver(channel, "cuda") as other:
        with cistern.Sender(channel, "cuda") as sender:
            sender.send(VALUES)
        array = streamed_library.adopt(one.receive())
        array[:] = 7
        streamed_library.values(array)
        assert (cistern.download(other.receive()) == 7).all()


def test_array_keeps_a_dropped_loan_from_other_frames(channel):
    with cistern.Receiver(channel) as receiver, cistern.Sender(channel) as sender:
        array = np.asarray(sender.loan((3, 4), "float32").array())
        sender.send(VALUES)
        array[:] = 9
        np.testing.assert_array_equal(receiver.receive(), VALUES)
        free = sender.stats().free_slots
        del array
        assert sender.stats().free_slots == free + 1


def test_frame_follows_queued_work_on_an_array_over_its_loan(mutable_library, channel):
    library, device = mutable_library, mutable_library.device
    slow = SlowWriter(device)
    with cistern.Receiver(channel, device) as receiver, cistern.Sender(channel, device) as sender:
        loan = sender.loan((3, 4), "float32")
        slow.copy(library.array(VALUES), library.adopt(loan.array()))
        sender.publish(loan)
        np.testing.assert_array_equal(cistern.download(receiver.receive()), VALUES)


def test_frame_of_records_passes_for_its_array(device, channel):
    records = np.array([(1, 2.5), (3, 4.5)], [("ring", "u2"), ("range", "f4")])
    with cistern.Receiver(channel, device) as receiver, cistern.Sender(channel, device) as sender:
        sender.send(records)
        sender.send(receiver.receive())
        with receiver.receive() as frame:
            np.testing.assert_array_equal(cistern.download(frame), records, strict=True)
            view = memoryview(frame) if device.is_cpu else cistern.as_buffer(OnlyInterface(frame))
    np.testing.assert_array_equal(cistern.download(view), records, strict=True)


def test_published_loan_and_released_frame_refuse_use(channel):
    with cistern.Receiver(channel) as receiver, cistern.Sender(channel) as sender:
        loan = sender.loan(100)
        buffer = loan.array()
        loan.resize((2, 3))
        sender.publish(loan)
        for use in [loan.array, lambda: sender.publish(loan), lambda: np.asarray(buffer)]:
            with pytest.raises(cistern.InvalidState, match="published"):
                use()
        with receiver.receive() as frame:
            assert frame.array().shape == (2, 3)
        with pytest.raises(cistern.InvalidState, match="released"):
            frame.array()
    with pytest.raises(cistern.InvalidState, match="ended"):
        sender.loan(1)
    with pytest.raises(cistern.InvalidState, match="closed"):
        receiver.receive()


def test_waits_end_in_timeouts_and_cancellations(channel):
    with cistern.Receiver(channel) as receiver, cistern.Sender(channel, queue_frames=1) as sender:
        assert receiver.try_receive() is None
        with pytest.raises(TimeoutError):
            receiver.receive(timeout=0.12)
        with pytest.raises(TimeoutError):
            sender.wait_for_receivers(2, timeout=0.01)
        receiver.cancel()
        with pytest.raises(cistern.Cancelled):
            receiver.receive()
        sender.send(VALUES)
        assert sender.try_loan(1) is None
        with pytest.raises(TimeoutError):
            sender.send(VALUES, timeout=0)


def test_lagging_receiver_drops_its_oldest(channel):
    with cistern.Receiver(channel, lag=cistern.LagPolicy.DropOldest) as receiver:
        with cistern.Sender(channel, queue_frames=2) as sender:
            for _ in range(5):
                sender.send(VALUES)
        assert [frame.sequence for frame in receiver] == [3, 4]
        assert receiver.stats().dropped == 3


def test_iteration_ends_with_another_process(device, channel):
    with cistern.Receiver(channel, device) as receiver:
        child = start_python(SEND_THREE, channel, device)
        assert [cistern.download(frame)[0] for frame in receiver] == [0, 1, 2]
    finish(child)


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("raise RuntimeError", 1),
        ("with sender: raise SystemExit(3)", 3),
        ("import os; os.kill(os.getpid(), 9)", -9),
    ],
)
def test_iteration_raises_if_the_sender_fails(channel, ending, status):
    sequences = []
    with cistern.Receiver(channel) as receiver:
        child = start_python(f"{SEND_THREE}    {ending}", channel, "cpu")
        with pytest.raises(ConnectionError):
            for frame in receiver:
                sequences.append(frame.sequence)
    assert sequences == [0, 1, 2]
    finish(child, status)


def command(*arguments):
    words = [sys.executable, "-m", "cistern", *map(str, arguments)]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_python_receives_from_cpp(device, channel, street, street_points):
    with cistern.Receiver(channel, device) as receiver:
        child = command("publish", channel, street, "--device", device)
        points = cistern.download(receiver.receive(timeout=PATIENCE)["points"])
    np.testing.assert_array_equal(points, street_points)
    finish(child)


def test_cpp_receives_from_python(device, channel, street_points, tmp_path):
    child = command("voxelize", f"channel:{channel}", "--frames", 1, "-o", tmp_path / "cpp.csv")
    with cistern.Sender(channel, device) as sender:
        sender.wait_for_receivers(1, timeout=PATIENCE)
        sender.send(street_points, name="points")
        finish(child)
    cistern.voxelize(street_points).write(tmp_path / "python.csv")
    assert (tmp_path / "cpp.csv").read_text() == (tmp_path / "python.csv").read_text()
