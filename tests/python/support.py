import contextlib
import os
import signal
import subprocess
import sys
import textwrap
import threading

import pytest

import cistern

PATIENCE = 120  # Seconds, after which a test that would hang fails.

_SLOW_KERNEL = r"""
#ifndef __CUDACC_RTC__
extern "C" int usleep(unsigned);
#endif
CISTERN_KERNEL void slow(cistern::Span<const float> in, cistern::Span<float> out, int ms) {
#ifdef __CUDACC_RTC__
  for (const long long end = clock64() + ms * 2000000LL; clock64() < end;) {}
#else
  usleep(ms * 1000);
#endif
  for (auto i : cistern::items(out.size())) out[i] = in[i];
}
"""


def require_device(name):
    try:
        return cistern.Device(name)
    except cistern.GpuDeviceNotFound as error:
        pytest.skip(str(error))


class SlowWriter:
    """Copies float32 after a delay, so that whatever does not wait for it sees the old values."""

    def __init__(self, device):
        source = cistern.KernelSource(_SLOW_KERNEL, "slow")
        self.kernel = cistern.ModuleCache(device).compile(source)
        self.stream = cistern.Stream(device)

    def copy(self, source, destination, stream=None, ms=150):
        arguments = [source, destination, ms]
        self.kernel.launch(cistern.Grid(1, 32), arguments, stream or self.stream)


def start_python(code, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process, status=0):
    """What the process has printed."""
    try:
        output, errors = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode == status, errors
    return output


def run_python(code, *arguments, status=0):
    return finish(start_python(code, *arguments), status)


@contextlib.contextmanager
def ends_with_ctrl_c():
    """Another thread presses it, which that can do only if the call has released the GIL."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, usual)
