"""PyTorch takes one allocator for life, so each of its tests is a process."""

import numpy as np
import pytest
from support import run_python

import cistern

TRAIN = """
    import os, sys
    os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
    import torch, cistern
    pool = cistern.Pool("cuda")
    if sys.argv[1] == "cistern":
        cistern.set_torch_allocator(pool)
    torch.use_deterministic_algorithms(True)
    torch.manual_seed(0)
    nn = torch.nn
    layers = [nn.Conv2d(1, 8, 3), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 14 * 14, 10)]
    model = nn.Sequential(*layers).cuda()
    images, labels = torch.randn(64, 1, 16, 16).cuda(), torch.randint(10, (64,)).cuda()
    optimiser = torch.optim.Adam(model.parameters())
    for step in range(30):
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimiser.step()
        print(loss.item(), pool.stats().upstream_allocations)
"""

START = """
    import pytest, torch, cistern
    pool = cistern.Pool("cuda", limit_bytes=1 << 28)
    cistern.set_torch_allocator(pool)
"""


@pytest.fixture
def torch(gpu):
    return pytest.importorskip("torch")


def test_model_trains_with_the_same_losses(torch):
    own, pooled = (
        np.loadtxt(run_python(TRAIN, which).splitlines()) for which in ("own", "cistern")
    )
    np.testing.assert_array_equal(pooled[:, 0], own[:, 0])
    assert pooled[-1, 0] < pooled[0, 0] / 2
    assert own[-1, 1] == 0
    assert pooled[-1, 1] == pooled[5, 1] > 0, "a warm step took memory from the driver"


def test_record_stream_keeps_a_tensor_from_reuse(torch):
    code = """
    side = torch.cuda.Stream()
    for _ in range(2):
        ones = torch.ones(1000, device="cuda")
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            torch.cuda._sleep(300_000_000)
            twos = ones + 1
        ones.record_stream(side)
        del ones
        zeros = [torch.zeros(1000, device="cuda") for _ in range(4)]
        torch.cuda.synchronize()
        del zeros
    print(twos.sum().item())
    """
    assert run_python(START + code) == "2000.0\n"


def test_torch_hears_of_limits_captures_and_late_calls(torch):
    code = """
    with pytest.raises(RuntimeError, match="CUDA out of memory.*limit"):
        torch.empty(1 << 30, device="cuda")
    assert torch.empty(0, device="cuda").sum().item() == 0
    with pytest.raises(cistern.InvalidState, match="before the first"):
        cistern.set_torch_allocator(pool)
    with pytest.raises(RuntimeError, match="cannot capture"):
        with torch.cuda.graph(torch.cuda.CUDAGraph()):
            pass
    print("done")
    """
    assert run_python(START + code) == "done\n"


@pytest.mark.parametrize("library", ["cupy-cuda"], indirect=True)
def test_cupy_takes_its_memory_from_the_pool(library):
    cupy, pool = library.module, cistern.Pool("cuda", limit_bytes=1 << 26)
    cistern.set_cupy_allocator(pool)
    try:
        with library.side_stream():
            for _ in range(2):
                ones = cupy.ones(1000)
                library.dawdle()
                twos = ones + 1
                del ones
                with library.side_stream():
                    zeros = [cupy.zeros(1000) for _ in range(4)]
                assert twos.sum().get() == 2000
                del zeros
        assert (pool.stats().buffers, cupy.empty(0).size) == (1, 0)
        assert pool.stats().reuses > 0
        with pytest.raises(MemoryError, match="limit"):
            cupy.empty(1 << 30)
    finally:
        cupy.cuda.set_allocator(cupy.get_default_memory_pool().malloc)
