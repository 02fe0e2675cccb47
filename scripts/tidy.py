#!/usr/bin/env python3
"""Runs clang-tidy on the C++ files of some builds, skipping those that have passed unchanged."""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "cistern" / "tidy"
# Earlier versions also search the system's headers, and take over twice as long.
CLANG_TIDY = "clang-tidy-22"
JOINED = "cistern-joined-"
# Clang cannot read a header that GCC has precompiled.
PRECOMPILED = re.compile(r' -Winvalid-pch -include .*?/cmake_pch\.hxx"?')


@dataclass(frozen=True)
class Unit:
    """A source file, and how a build compiles it."""

    source: Path
    build: Path
    flags: tuple[str, ...]


def output_of(command: list[str], folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def parts_of(source: Path) -> list[Path]:
    """The files that a unity build has joined in `source`, or else itself."""
    if source.suffix == ".cpp":
        return [source]
    return [Path(name) for name in re.findall(r'#include "(.*)"', source.read_text())]


def find_units(builds: list[Path]) -> list[Unit]:
    """Each C++ file once, as the first build that has it compiles it."""
    units: dict[Path, Unit] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            source = Path(entry["file"])
            if source.suffix in (".cpp", ".cxx"):
                command = shlex.split(PRECOMPILED.sub("", entry["command"]))
                flags = tuple(command[: command.index("-o")])
                for part in parts_of(source):
                    if part.is_relative_to(ROOT):  # A build compiles nanobind and GoogleTest too.
                        units.setdefault(part, Unit(part, build, flags))
    return list(units.values())


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def fingerprint(unit: Unit, version: str) -> str:
    """Covers all that a verdict depends on, and not where the checkout lies."""
    rule = output_of([*unit.flags, "-M", str(unit.source)], unit.build)
    inputs = shlex.split(rule.replace("\\\n", ""))[1:]
    parts = [version, digest(ROOT / ".clang-tidy"), *unit.flags, str(unit.source)]
    parts += [digest(unit.build / name) for name in inputs]
    return hashlib.sha256("\n".join(parts).replace(str(ROOT), "").encode()).hexdigest()


@functools.cache
def own_headers(compiler: str) -> str:
    return output_of([compiler, "-print-file-name=include"]).strip()


@functools.cache
def target_flags(compiler: str) -> list[str]:
    """Clang does not find the C++ library of Debian's MinGW-w64 by itself."""
    machine = output_of([compiler, "-dumpmachine"]).strip()
    if "mingw" not in machine:
        return []
    library = Path(own_headers(compiler)) / "c++"
    return [f"--target={machine}", f"-isystem{library}", f"-isystem{library / machine}"]


def findings(units: list[Unit]) -> str:
    """What clang-tidy objects to in files of one folder and one set of flags, read as one."""
    first = units[0]
    with tempfile.NamedTemporaryFile("w", prefix=JOINED, suffix=".cpp") as joined:
        joined.write("\n".join(unit.source.read_text() for unit in units))
        joined.flush()
        source = joined.name if len(units) > 1 else first.source
        command = [CLANG_TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source)]
        command += ["--", *first.flags[1:], "-iquote", str(first.source.parent)]
        command += ["-Wno-unknown-warning-option", "-Qunused-arguments"]  # The flags are GCC's.
        command += ["-idirafter", own_headers(first.flags[0])]  # And so is omp.h.
        command += target_flags(first.flags[0])
        command += ["-Wno-deprecated-declarations"]  # GCC 12's stable_sort has one.
        result = subprocess.run(
            command, cwd=first.build, check=False, capture_output=True, text=True
        )
    return result.stdout + result.stderr if result.returncode != 0 else ""


def clean_ones(units: list[Unit]) -> list[Unit]:
    """Headers take most of the time, so files are read together unless they clash."""
    report = findings(units)
    if not report:
        return units
    if len(units) == 1 or not re.search(rf"{JOINED}.*: error", report):
        print(report, flush=True)
        return []
    return clean_ones(units[: len(units) // 2]) + clean_ones(units[len(units) // 2 :])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, help="folders with compile_commands.json")
    units = find_units([build.resolve() for build in parser.parse_args().builds])
    version = output_of([CLANG_TIDY, "--version"]).splitlines()[0]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as workers:
        prints = workers.map(lambda unit: fingerprint(unit, version), units)
        stamps = {unit: CACHE / name for unit, name in zip(units, prints, strict=True)}
        batches: dict[tuple[Path, tuple[str, ...]], list[Unit]] = {}
        for unit in units:
            if not stamps[unit].exists():
                batches.setdefault((unit.source.parent, unit.flags), []).append(unit)
        for passed in workers.map(clean_ones, batches.values()):
            for unit in passed:
                stamps[unit].touch()
    clean = sum(stamp.exists() for stamp in stamps.values())
    print(f"clang-tidy: {clean} of {len(units)} files are clean")
    return 0 if clean == len(units) else 1


if __name__ == "__main__":
    sys.exit(main())
