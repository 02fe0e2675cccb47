#!/usr/bin/env python3
"""Runs clang-tidy on the C++ files of some builds, skipping those that have passed unchanged."""

import argparse
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "cistern" / "tidy"


@dataclass(frozen=True)
class Unit:
    """A source file, and how a build compiles it."""

    source: Path
    build: Path
    command: list[str]


def output_of(command: list[str], folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def find_units(builds: list[Path]) -> list[Unit]:
    """Each C++ file once, as the first build that has it compiles it."""
    units: dict[Path, Unit] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            source = Path(entry["file"])
            if source.suffix == ".cpp":
                units.setdefault(source, Unit(source, build, shlex.split(entry["command"])))
    return list(units.values())


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def fingerprint(unit: Unit, version: str) -> str:
    """Covers all that a verdict depends on, and not where the checkout lies."""
    flags = unit.command[: unit.command.index("-o")]
    rule = output_of([*flags, "-M", str(unit.source)], unit.build)
    inputs = shlex.split(rule.replace("\\\n", ""))[1:]
    parts = [version, digest(ROOT / ".clang-tidy"), *flags, str(unit.source)]
    parts += [digest(unit.build / name) for name in inputs]
    return hashlib.sha256("\n".join(parts).replace(str(ROOT), "").encode()).hexdigest()


def passes(unit: Unit, version: str) -> bool:
    stamp = CACHE / fingerprint(unit, version)
    if stamp.exists():
        return True
    command = ["clang-tidy", "--quiet", "-p", str(unit.build), str(unit.source)]
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, help="folders with compile_commands.json")
    units = find_units([build.resolve() for build in parser.parse_args().builds])
    version = output_of(["clang-tidy", "--version"]).splitlines()[0]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as workers:
        verdicts = list(workers.map(lambda unit: passes(unit, version), units))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} files are clean")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
