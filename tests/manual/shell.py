"""Runs the manual's commands where that is quick, and compares what they print with the page."""

import math
import re
import shlex

from blocks import Block, Mismatch
from sandbox import Sandbox
from usage import check_command, check_defaults

# Benchmarks, jobs of MPI, and what installs or builds.
NOT_RUN = re.compile(
    r"mpirun |pip |(pack/)?scripts/|\./run (bench|test)\b|(\./run|cistern) bandwidth"
)
SYNOPSIS = re.compile(r"cistern .*\[")
NUMBER = re.compile(r"(-?\d+\.\d+)")

# What depends on the machine or the moment, and so is cut from a line before it is compared.
VARYING = [
    (r"^(device +cpu) .*", r"\1"),
    (r"^(time +)[\d.]+", r"\1"),
    (r"^(?:ok|NO)  (\S+).*", r"\1"),
    (r"^ {35}\S.*", ""),
    (r"^\d+ of \d+ (work on)", r"\1"),
    (r"^(Vulkan|OpenGL)(  .*), on .*", r"\1\2"),
    (r"^(CUDA)    .*", r"\1"),
    (r"(host waits:) \d", r"\1"),
]


def lines_of(text: str) -> list[str]:
    """Without comments. A backslash, or an indented option in brackets, continues a line."""
    text = re.sub(r"\\\n|\n(?= +\[)", " ", re.sub(r"(^| +)#.*", "", text, flags=re.MULTILINE))
    return [line.strip() for line in text.splitlines() if line.strip()]


def check_line(line: str, sandbox: Sandbox) -> str | None:
    """Checks its usage, and returns what is to be run for it."""
    if SYNOPSIS.match(line):
        check_command(re.sub(r"[\[\]]", "", line).split(), sandbox)
        check_defaults(line, sandbox)
        return None
    line = re.sub(r"\[(--[^\]]*)\]", r"\1", line)  # Options that may be left out are given.
    commands = [part.strip() for part in re.split(r"&&|[&|;]", line) if part.strip()]
    for command in commands:
        check_command(shlex.split(command.partition(">")[0]), sandbox)
    return None if any(NOT_RUN.search(command) for command in commands) else line


def run_lines(lines: list[str], sandbox: Sandbox) -> str:
    script = [f"{line} started+=($!)" if line.endswith("&") else line for line in lines]
    script.append('for job in "${started[@]}"; do wait "$job"; done')
    return sandbox.run("bash", "-e", "-o", "pipefail", "-c", "\n".join(script))


def check_commands(block: Block, sandbox: Sandbox) -> None:
    quick = [run for line in lines_of(block.text) if (run := check_line(line, sandbox))]
    run_lines(quick, sandbox)


def steady(text: str) -> list[str]:
    for pattern, kept in VARYING:
        text = re.sub(pattern, kept, text, flags=re.MULTILINE)
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def same_line(shown: str, printed: str) -> bool:
    """Processors may round differently, so fractions need only be close."""
    ours, theirs = NUMBER.split(shown), NUMBER.split(printed)
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), abs_tol=2e-4)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def same_lines(shown: list[str], printed: list[str]) -> bool:
    """A line `...` stands for any number of lines."""
    if not shown:
        return not printed
    if shown[0] == "...":
        return any(same_lines(shown[1:], printed[i:]) for i in range(len(printed) + 1))
    return bool(printed) and same_line(shown[0], printed[0]) and same_lines(shown[1:], printed[1:])


def check_transcript(block: Block, sandbox: Sandbox) -> None:
    before, *sessions = re.split(r"^\$ ", block.text, flags=re.MULTILINE)
    if before or not sessions:
        raise Mismatch("a console block begins with '$ ' and a command")
    for session in sessions:
        command, _, shown = session.partition("\n")
        if line := check_line(command, sandbox):
            printed = run_lines([line], sandbox)
            if not same_lines(steady(shown), steady(printed)):
                raise Mismatch(f"{command} printed:\n{printed}")
