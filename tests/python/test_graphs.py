import gc

import numpy as np
import pytest
from support import SlowWriter

import cistern
from cistern import Expression, Port, Tier

X = Expression.input("x", "float32")
ONE_TO_THREE = np.array([1, 2, 3], np.float32)
SCALE = cistern.elementwise_block({"y": X * Expression.parameter("gain", "float32", 1)})
KEEP_LARGE = """
CISTERN_KERNEL void keep(cistern::Span<const float> in, cistern::Appender<float> out, float least) {
  for (auto i : cistern::items(in.size())) if (in[i] >= least) out.push(in[i]);
}"""


def test_graph_works_in_place_on_a_librarys_arrays(mutable_library):
    library = mutable_library
    graph, stream = cistern.GraphContext(library.device), cistern.Stream(library.device)
    block = graph.add("scale", SCALE)
    result = library.array(np.zeros(3, np.float32))
    block["x"].bind(library.array(ONE_TO_THREE))
    block["y"].bind(result)
    gc.collect()
    for gain, tier in [(2, Tier.ColdRebuild), (10.0, Tier.HotUpdate), (10, Tier.Unchanged)]:
        block["gain"].set(gain)
        assert graph.update(stream).tier == tier
        stream.wait()
        np.testing.assert_array_equal(library.values(result), gain * ONE_TO_THREE)


def test_frame_follows_the_work_on_what_is_bound(device, slow):
    graph, source = cistern.GraphContext(device), cistern.upload(0 * ONE_TO_THREE, device)
    block = graph.add("scale", SCALE)
    block["x"].bind(source)
    graph.compile()
    slow.copy(cistern.upload(ONE_TO_THREE, device), source, ms=500)
    assert not slow.stream.done()
    stream = cistern.Stream(device)
    graph.update(stream)
    np.testing.assert_array_equal(cistern.download(block["y"].view()), ONE_TO_THREE)


def test_kernel_block_makes_a_list(device):
    graph = cistern.GraphContext(device)
    ports = [Port.input("in", "f4"), Port.append("out", "f4"), Port.parameter("least", "f4", 2)]
    scale = graph.add("scale", SCALE)
    keep = graph.add("keep", cistern.kernel_block(cistern.KernelSource(KEEP_LARGE, "keep"), ports))
    graph.connect(scale["y"], keep["in"])
    scale["x"].bind(cistern.upload(ONE_TO_THREE, device))
    graph.set_profiling(cistern.Profiling.PerBlock)
    graph.update()
    assert sorted(keep["out"].download()) == [2, 3]
    assert (keep["out"].count().kept, keep["out"].dtype) == (2, np.float32)
    assert graph["keep"].time() > 0
    assert "keep" in graph.to_dot()


def test_failed_edit_leaves_the_last_good_graph_and_its_arrays(mutable_library):
    library = mutable_library
    graph = cistern.GraphContext(library.device)
    block = graph.add("scale", SCALE)
    block["x"].bind(library.array(ONE_TO_THREE))
    graph.update()
    block["x"].bind(library.array(np.zeros(3, np.int32)))
    with pytest.raises(cistern.GraphError, match="int32") as caught:
        graph.update()
    assert (caught.value.block, caught.value.port) == ("scale", "x")
    others = [library.array(0 * ONE_TO_THREE) for _ in range(8)]
    assert graph.update().stale
    np.testing.assert_array_equal(block["y"].download(), ONE_TO_THREE)
    graph.remove(block)
    with pytest.raises(cistern.InvalidState):
        block["x"]
    del others


def test_expressions_agree_with_numpy(device):
    formulas = {
        "a": (1 - X / 2) ** 2 + abs(-X).sqrt() - np.float32(3) * X.exp().log(),
        "b": Expression.where((X > 1) & ~(X == 3), X.min(1.5), X.max(2) + X.sin().tanh()),
        "c": (Expression.index().cast("float32") >= X - 1) | (X != X),
    }
    graph, x = cistern.GraphContext(device), ONE_TO_THREE
    block = graph.add("all", cistern.elementwise_block(formulas))
    block["x"].bind(cistern.upload(x, device))
    graph.update()
    np.testing.assert_allclose(block["a"].download(), (1 - x / 2) ** 2 + x**0.5 - 3 * x, 1e-5)
    otherwise = np.maximum(x, 2) + np.tanh(np.sin(x))
    np.testing.assert_allclose(block["b"].download(), np.where(x == 2, 1.5, otherwise), 1e-5)
    assert block["c"].download().tolist() == [1, 1, 1]
    whole = X.cast("int32")
    for misuse in [lambda: bool(X > 1), lambda: whole & 1, lambda: ~whole, lambda: whole / 2]:
        with pytest.raises(TypeError):
            misuse()
    with pytest.raises(ValueError, match="does not fit"):
        Expression.parameter("n", "uint8", 256)


def test_gemm_and_fft_agree_with_numpy(device):
    a, b = np.arange(6.0).reshape(2, 3), np.arange(12.0).reshape(3, 4)
    graph = cistern.GraphContext(device)
    gemm = graph.add("gemm", cistern.gemm_block(2, 4, 3, dtype="float64"))
    fft = graph.add("fft", cistern.fft_block(4, cistern.FftKind.RealForward, "float64"))
    gemm["a"].bind(cistern.upload(a, device))
    gemm["b"].bind(cistern.upload(b, device))
    graph.connect(gemm["c"], fft["in"])
    graph.update()
    np.testing.assert_allclose(fft["out"].download(), np.fft.rfft(a @ b).ravel(), atol=1e-9)


def test_loop_and_delay_carry_state(device):
    graph = cistern.GraphContext(device)
    last = graph.add("last", cistern.delay_block("float32", 2))
    start = graph.add("start", SCALE)
    loop = graph.add("loop", cistern.for_region(3))
    step = graph.add("step", cistern.elementwise_block({"x": X + 1}), loop)
    graph.connect(last["out"], start["x"])
    graph.connect(start["y"], step["x"])
    graph.connect(step["x"], last["in"])
    step["x"].keep()
    for expected in (3, 6):
        graph.update()
        assert step["x"].download().tolist() == [expected] * 2


def test_call_block_records_python_calls(mutable_library):
    library, calls = mutable_library, []
    slow, tail = SlowWriter(library.device), cistern.upload(0 * ONE_TO_THREE, library.device)

    def record(call):
        calls.append(call)
        count = call.parameter("count")
        cistern.copy(call.input("in", "f4")[:count], call.output("out", "f4")[:count], call.stream)
        cistern.copy(tail, call.output("out", "f4")[count:], call.stream)

    size = lambda values: values.parameter("count") + 3  # noqa: E731
    ports = [
        Port.input("in", "f4"),
        Port.parameter("count", "int32", 1),
        Port.output("out", "f4", size),
    ]
    graph = cistern.GraphContext(library.device)
    block = graph.add("join", cistern.call_block(ports, record))
    block["in"].bind(library.array(-ONE_TO_THREE))
    slow.copy(cistern.upload(ONE_TO_THREE, library.device), tail, ms=500)
    assert not slow.stream.done()
    graph.update()
    assert block["out"].download().tolist() == [-1, 1, 2, 3]
    block["count"].set(2)
    graph.update()
    assert block["out"].download().tolist() == [-1, -2, 1, 2, 3]
    with pytest.raises(cistern.InvalidState, match="returned"):
        calls[0].size("in")


def test_exception_in_a_call_block_is_reported(device):
    graph = cistern.GraphContext(device)
    graph.add("bad", cistern.call_block([Port.output("out", "f4", 1)], lambda call: 1 / 0))
    with pytest.raises(cistern.GraphError, match="ZeroDivisionError"):
        graph.update()


def test_work_that_would_not_be_recorded_is_refused(mutable_library):
    library = mutable_library
    for record in [
        lambda call: library.adopt(call.output("out", "f4")),
        lambda call: cistern.fill(call.output("out", "f4")),
    ]:
        graph = cistern.GraphContext(library.device)
        graph.add("once", cistern.call_block([Port.output("out", "f4", 1)], record))
        with pytest.raises(cistern.GraphError, match=r"call\.stream"):
            graph.update()


@pytest.mark.parametrize("library", ["cupy-cuda"], indirect=True)
def test_kernel_of_cupy_is_recorded_on_the_calls_stream(library):
    cupy = library.module
    source = library.array(ONE_TO_THREE)
    cupy.negative(source, out=library.array(ONE_TO_THREE))  # Compiles it.
    shared = cistern.as_buffer(source)  # While the stream that will change it is current.

    def record(call):
        with cupy.cuda.Stream.from_external(call.stream):
            result = cupy.from_dlpack(call.output("out", "f4"))
            cistern.copy(shared, call.output("out", "f4"), call.stream)
            cupy.negative(result, out=result)

    graph = cistern.GraphContext(library.device)
    block = graph.add("negate", cistern.call_block([Port.output("out", "f4", 3)], record))
    for factor in (1, 2):
        source *= factor
        graph.update()
        np.testing.assert_array_equal(block["out"].download(), -factor * ONE_TO_THREE)


def test_buffer_outlives_a_stream_that_was_lent(device):
    buffer, graph = cistern.upload(ONE_TO_THREE, device), cistern.GraphContext(device)
    definition = cistern.call_block(
        [Port.output("out", "f4", 3)],
        lambda call: cistern.copy(buffer, call.output("out", "f4"), call.stream),
        lambda call: buffer.used_on(call.stream),
    )
    block = graph.add("copy", definition)
    graph.update()
    np.testing.assert_array_equal(block["out"].download(), cistern.download(buffer))
