"""What must happen when the process forks or ends."""

import atexit
import os
import sys

from . import _core


def _tell_of_failure() -> None:
    """Makes the senders that an uncaught exception leaves behind count as lost, and not ended."""
    interactive = hasattr(sys, "ps1")
    if hasattr(sys, "last_value") and not interactive:
        _core._note_failure()


def install_hooks() -> None:
    atexit.register(_tell_of_failure)
    os.register_at_fork(before=_core._end_idle_threads)
