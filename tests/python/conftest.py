"""Each behaviour is written once, and runs on each device and with each array library."""

import os
import uuid
from pathlib import Path

import pytest
from libraries import LIBRARIES
from support import SlowWriter, require_device

import cistern

# JAX would take most of the GPU's memory for itself.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

ALL_SKIPPED = 77  # The status that CTest shows as a skip.


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_itemcollected(item):
    values = item.callspec.params.values() if hasattr(item, "callspec") else []
    if any(isinstance(value, str) and value.split("-")[-1] == "cuda" for value in values):
        item.add_marker("cuda")
    if "real_data" in item.fixturenames:
        item.add_marker("real_data")


def pytest_sessionfinish(session):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if session.exitstatus == 0 and "skipped" in outcomes:
        if session.config.getoption("--no-skips"):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        elif "passed" not in outcomes:
            session.exitstatus = ALL_SKIPPED


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    return require_device(request.param)


@pytest.fixture(params=["cpu", "cuda", "vulkan"])
def any_device(request):
    """For what needs no kernel."""
    return require_device(request.param)


@pytest.fixture(params=["cuda"])
def gpu(request):
    return require_device(request.param)


@pytest.fixture(params=LIBRARIES)
def library(request):
    return LIBRARIES[request.param]()


@pytest.fixture(params=[name for name in LIBRARIES if not name.startswith("jax")])
def mutable_library(request):
    return LIBRARIES[request.param]()


@pytest.fixture(params=["torch-cuda", "cupy-cuda"])
def streamed_library(request):
    """One whose streams a program can choose."""
    return LIBRARIES[request.param]()


@pytest.fixture
def slow(device):
    return SlowWriter(device)


@pytest.fixture
def channel():
    return f"test/{uuid.uuid4().hex}"


@pytest.fixture(scope="session")
def street():
    return Path(__file__).parents[2] / "examples/data/street.pcd"


@pytest.fixture(scope="session")
def street_points(street):
    return cistern.download(cistern.read_points(street))


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("CISTERN_DATA", Path(__file__).parents[3] / "shared/data"))
    if not (folder / "scans").is_dir():
        pytest.skip("CISTERN_DATA does not name the folder of real scans")
    return folder
