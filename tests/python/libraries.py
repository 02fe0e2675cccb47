"""NumPy, PyTorch, CuPy and JAX behind one interface. An absent one is a skip."""

import functools

import numpy as np
import pytest
from support import require_device


class Numpy:
    name = "numpy"

    def __init__(self, device):
        self.device = require_device(device)
        self.module = pytest.importorskip(self.name)

    def array(self, values):
        return np.array(values)

    def adopt(self, exporter):
        return self.module.from_dlpack(exporter)

    def values(self, array):
        return np.array(array)

    def address(self, array):
        return array.ctypes.data

    def owns(self, array):
        return isinstance(array, type(self.array(np.zeros(1, np.float32))))


class Torch(Numpy):
    name = "torch"

    def array(self, values):
        return self.module.tensor(values, device=self.device.name)

    def values(self, array):
        return array.cpu().numpy().copy()

    def address(self, array):
        return array.data_ptr()

    def side_stream(self):
        return self.module.cuda.Stream()

    def use(self, stream):
        return self.module.cuda.stream(stream)

    def dawdle(self):
        self.module.cuda._sleep(300_000_000)

    def adopt_by_interface(self, exporter):
        return self.module.as_tensor(exporter, device="cuda")


class Cupy(Numpy):
    name = "cupy"

    def array(self, values):
        return self.module.array(values)

    def values(self, array):
        return array.get()

    def address(self, array):
        return array.data.ptr

    def side_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def use(self, stream):
        return stream

    def dawdle(self):
        code = """extern "C" __global__ void spin() {
          for (const long long end = clock64() + 300000000; clock64() < end;) {} }"""
        self.module.RawKernel(code, "spin")((1,), (1,), ())

    def adopt_by_interface(self, exporter):
        return self.module.asarray(exporter)


class Jax(Numpy):
    name = "jax"

    def array(self, values):
        return self.module.device_put(values, self.module.devices(self.device.name[:4])[0])

    def adopt(self, exporter):
        return self.module.numpy.from_dlpack(exporter)

    def address(self, array):
        return array.unsafe_buffer_pointer()


LIBRARIES = {
    f"{kind.name}-{device}": functools.partial(kind, device)
    for kind, devices in [
        (Numpy, ["cpu"]),
        (Torch, ["cpu", "cuda"]),
        (Cupy, ["cuda"]),
        (Jax, ["cpu", "cuda"]),
    ]
    for device in devices
}


class OnlyInterface:
    """Hides all of an array but its `__cuda_array_interface__`."""

    def __init__(self, array):
        self.array = array

    @property
    def __cuda_array_interface__(self):
        return self.array.__cuda_array_interface__


class OnlyDlpack:
    """Hides all of an array but its `__dlpack__`."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__
