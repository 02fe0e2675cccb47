"""Single kernels, the partitioned runner and bandwidth."""

import numpy as np
import pytest

import cistern
from cistern import Param, bandwidth

TURN = """
@kernel void turn(KERNEL_PARAMETERS) {
  for (int part = 0; part < NPART; ++part; @outer) {
    real_t* w = W_PART(part);
    MATMUL_D(U_PART(part), w, K[part]);
    for (int i = 0; i < 2 * K[part]; ++i; @inner) w[i] *= alpha;
  }
}"""
D = np.array([[0.0, 1], [-1, 0]])

ADD = """
@kernel void add(const int n, const float step, float* values) {
  for (int i = 0; i < n; ++i; @tile(16, @outer, @inner)) values[i] += step;
}"""


def turn(runner, u, w):
    matrix = Param.input("D").bind(D).to_matrix().as_static()
    return runner.define("turn", [u, w, matrix, Param.scalar("alpha").bind(10.0)]).build(TURN)


def test_launch_checks_its_arguments(mutable_library):
    library = mutable_library
    kernel = cistern.OklKernel(
        cistern.ModuleCache(library.device), cistern.KernelSource(ADD, "add")
    )
    values = library.array(np.zeros(40, np.float32))
    kernel.launch([np.int64(40), 2, values])
    assert library.values(values).tolist() == [2] * 40
    with pytest.raises(ValueError, match="float64"):
        kernel.launch([40, 2, library.array(np.zeros(40))])
    with pytest.raises(ValueError, match="strides"):
        kernel.launch([20, 2, values[::2]])


def test_compile_error_names_the_line(device):
    source = cistern.KernelSource("\nCISTERN_KERNEL void f() { nonsense; }", "f", file="mine.cpp")
    with pytest.raises(cistern.CompileError, match=r"mine\.cpp.2"):
        cistern.ModuleCache(device).compile(source)


def test_runner_copies_matrices_of_each_partition(device):
    u = [np.arange(6.0).reshape(2, 3), np.arange(2.0).reshape(2, 1)]
    w = [np.zeros_like(part) for part in u]
    runner = cistern.Runner(device, [3, 1])
    kernel = turn(runner, Param.input("U").bind(u).copy_to(), Param.output("W").bind(w).copy_back())
    kernel.set("alpha", 2)
    kernel.run()
    for given, found in zip(u, w, strict=True):
        np.testing.assert_array_equal(found, 2 * D @ given)
    assert (runner.offsets("W"), runner.elements) == ([0, 6, 8], (3, 1))
    np.testing.assert_array_equal(cistern.download(runner.view("W", "float64", 1)), w[1].ravel())
    with pytest.raises(ValueError, match="partition"):
        runner.define("other", [Param.input("V").bind(u[::-1])])


def test_runner_works_in_place_on_a_librarys_arrays(mutable_library):
    library = mutable_library
    runner, w = cistern.Runner(library.device, [2, 1]), library.array(np.zeros(6))
    kernel = turn(
        runner, Param.input("U").bind(library.array(np.arange(6.0))), Param.output("W").bind(w)
    )
    before = cistern.counters()
    kernel.run()
    moved = cistern.counters() - before
    assert (moved.uploads, moved.downloads) == (0, 0)
    assert library.values(w).tolist() == [10, 0, 30, -20, 50, -40]
    runner.rebind("U", library.array(np.ones(6)))
    kernel.run()
    assert library.values(w).tolist() == [10, -10] * 3


def test_copies_and_latency_are_measured_and_verified(device):
    benchmark = bandwidth.Benchmark(cistern.Cluster.world(), device=device)
    kind = bandwidth.MemoryKind.Host if device.is_cpu else bandwidth.MemoryKind.Device
    one, other = (benchmark.allocate(bandwidth.Place(0, kind), 1 << 20) for _ in range(2))
    [result] = benchmark.run([bandwidth.Copy(source=one, destination=other)], samples=3)
    assert (result.verified, len(result.samples), result.runner.kind) == (True, 3, device.kind)
    assert result.bytes_per_second == sorted(result.samples)[1] > 0
    latency = benchmark.latency(one, bandwidth.Place(0, kind), samples=1)
    assert latency.verified
    assert latency.seconds > 0
