"""Pipelines that do not copy: pools, channels, graphs, kernels and voxel grids.

A call that takes a `stream` queues its work there and returns. Without one, it blocks until the
work has run. Arrays of NumPy, PyTorch, CuPy and JAX are used in place.
"""

from . import _process
from . import bandwidth as bandwidth
from ._align import align as align
from ._allocators import set_cupy_allocator as set_cupy_allocator
from ._allocators import set_torch_allocator as set_torch_allocator
from ._core import *  # noqa: F403
from ._core import _version
from ._errors import *  # noqa: F403
from ._receiver import Receiver as Receiver

__version__ = _version

_process.install_hooks()
