"""The `cistern` command, which is a program that lies in this package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = str(Path(__file__).with_name("cistern"))
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
