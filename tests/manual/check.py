"""Checks the manual's blocks of one kind, or with `coverage` that each block has a kind."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cpp
import files
import shell
from blocks import Absent, Block, Kind, Mismatch, kind_of, read_manual
from sandbox import Build, Sandbox

SKIPPED = 77

ONE_BY_ONE: dict[Kind, Callable[[Block, Sandbox], None]] = {
    Kind.PROGRAM: cpp.check_program,
    Kind.OKL: files.check_okl,
    Kind.COMMANDS: shell.check_commands,
    Kind.TRANSCRIPT: shell.check_transcript,
    Kind.SETTINGS: files.check_settings,
    Kind.FOLDERS: files.check_folders,
}
# Headers take most of the time to compile.
TOGETHER: dict[Kind, Callable[[list[Block], Sandbox], None]] = {
    Kind.FRAGMENT: cpp.check_fragments,
    Kind.CUDA_FRAGMENT: cpp.check_cuda_fragments,
    Kind.VULKAN_FRAGMENT: cpp.check_vulkan_fragments,
}


def outcome(title: str, step: Callable[[Sandbox], None], build: Build) -> int:
    with tempfile.TemporaryDirectory(prefix="cistern-manual-") as folder:
        try:
            step(Sandbox(build, Path(folder)))
        except Absent as reason:
            print(f"SKIPPED {title}: {reason}")
            return SKIPPED
        except Mismatch as fault:
            print(f"FAILED {title}: {fault}")
            return 1
    print(f"ok {title}")
    return 0


def check_kind(kind: Kind, manual: list[Block], build: Build) -> int:
    blocks = [block for block in manual if kind_of(block) == kind]
    if not blocks:
        print(f"FAILED: the manual has no block of the kind '{kind.value}'")
        return 1
    if kind in TOGETHER:
        return outcome(", ".join(map(str, blocks)), partial(TOGETHER[kind], blocks), build)
    statuses = [outcome(str(block), partial(ONE_BY_ONE[kind], block), build) for block in blocks]
    return 1 if 1 in statuses else max(statuses)


def check_coverage(manual: list[Block]) -> int:
    uncovered = [block for block in manual if kind_of(block) is None]
    for block in uncovered:
        print(f"FAILED {block}: no check covers this block; add one in tests/manual/blocks.py")
    print(f"{len(manual) - len(uncovered)} of {len(manual)} blocks have a check")
    return 1 if uncovered else 0


def main() -> int:
    build = Build.from_environment()
    manual = read_manual(build.root)
    if sys.argv[1] == "coverage":
        return check_coverage(manual)
    return check_kind(Kind(sys.argv[1]), manual, build)


if __name__ == "__main__":
    sys.exit(main())
