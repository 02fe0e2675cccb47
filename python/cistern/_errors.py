"""The exceptions. Each is a `cistern.Error`, and the built-in exception that fits it."""

import errno
import os

__all__ = [
    "Cancelled",
    "CapacityExceeded",
    "CompileError",
    "CpuOutOfMemory",
    "DeviceError",
    "Ended",
    "Error",
    "FileNotFound",
    "FormatError",
    "GpuDeviceNotFound",
    "GpuOutOfMemory",
    "GraphError",
    "InvalidArgument",
    "InvalidData",
    "InvalidState",
    "IoError",
    "OutOfMemory",
    "PoolLimitExceeded",
    "SenderLost",
    "Timeout",
    "Unavailable",
]


class Error(Exception):
    """The root of them all. A message names the operation, the numbers and the way out."""


class InvalidArgument(Error, ValueError):
    """An argument is out of range or does not fit the others. Nothing was queued."""


class InvalidState(Error, RuntimeError):
    """The call is not allowed now."""


class Unavailable(Error, RuntimeError):
    """A device, a backend or a feature is absent from this machine or this build."""


class GpuDeviceNotFound(Unavailable):
    """The GPU that was asked for is not there."""


class OutOfMemory(Error, MemoryError):
    """The machine, the device or a pool's limit has no room."""

    requested_bytes: int | None = None


class CpuOutOfMemory(OutOfMemory):
    """The host has no room."""


class GpuOutOfMemory(OutOfMemory):
    """A GPU has no room."""

    available_bytes: int


class PoolLimitExceeded(OutOfMemory):
    """A pool would grow past its limit."""

    used_bytes: int
    limit_bytes: int


class CapacityExceeded(Error, OverflowError):
    """Queued work met more data than it had room for. It wrote nothing out of bounds."""


class InvalidData(Error, ValueError):
    """Queued work met data that breaks the rules of its call."""


class DeviceError(Error, RuntimeError):
    """A driver reported a failure."""


class CompileError(Error, RuntimeError):
    """A kernel does not compile or load. The message holds the compiler's."""


class GraphError(Error, RuntimeError):
    """Edits to a graph could not be applied. `block` and `port` are those of the first fault."""

    block: str
    port: str


class IoError(Error, OSError):
    """A file cannot be opened, read or written."""


class FileNotFound(IoError, FileNotFoundError):
    """A file or its folder does not exist."""


class FormatError(Error, ValueError):
    """A file's content is truncated, inconsistent or of an unknown format."""


class Timeout(Error, TimeoutError):
    """A channel's call has waited as long as it was allowed to."""


class Cancelled(Error):
    """A channel's call was ended by `cancel`, or by the closing of its end."""


class Ended(Error, EOFError):
    """The sender has ended the stream, and its last frame has been received."""


class SenderLost(Error, ConnectionError):
    """The sender has died, and the last frame that it completed has been received."""


def make(name: str, message: str, **attributes: object) -> Error:
    """The exception for one that C++ has thrown."""
    missing = name == "IoError" and message.endswith(os.strerror(errno.ENOENT))
    error: Error = FileNotFound(message) if missing else globals()[name](message)
    vars(error).update(attributes)
    return error


for _name in __all__:
    globals()[_name].__module__ = "cistern"
