"""Checks a command that the manual shows against what the real one says that it takes."""

import re
from pathlib import PurePosixPath

from blocks import Absent, Mismatch
from sandbox import Sandbox

OPTION = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")
MPIRUN_OPTIONS = {"-n", "-H", "--bind-to"}  # Each has one value.
OWN_PROGRAM = "./app"  # Stands for the reader's.


def require_options(words: list[str], known: str) -> None:
    for word in words:
        if (option := OPTION.match(word)) and option[0] not in OPTION.findall(known):
            raise Mismatch(f"{words[0]} has no option {option[0]}")


def values_of(words: list[str], options: set[str]) -> list[str]:
    values, wanted = [], False
    for word in words:
        if word.startswith("-"):
            wanted = word in options
        elif wanted:
            values.append(word)
    return values


def help_of(subcommand: str, sandbox: Sandbox) -> str:
    if not re.search(rf"^  {re.escape(subcommand)} ", sandbox.run("cistern", "--help"), re.M):
        raise Mismatch(f"cistern has no subcommand {subcommand}")
    return sandbox.run("cistern", subcommand, "--help")


def check_cistern(words: list[str], sandbox: Sandbox) -> None:
    """`words` begins with the subcommand."""
    if not words or words[0].startswith("-"):
        require_options(["cistern", *words], sandbox.run("cistern", "--help"))
        return
    # Descriptions mention the options of other commands, so only the first column counts.
    require_options(words, " ".join(re.findall(r"^  (-\S+)", help_of(words[0], sandbox), re.M)))
    if names := values_of(words, {"-t", "--test", "-s", "--suite", "--require"}):
        listed = re.findall(r"^ *(\S+)", sandbox.run("cistern", "bandwidth", "--list"), re.M)
        if unknown := set(names) - set(listed):
            raise Mismatch(f"bandwidth has no test or suite {min(unknown)}")


def check_defaults(synopsis: str, sandbox: Sandbox) -> None:
    """In a synopsis, `[--rate 10]` gives the default."""
    text = help_of(synopsis.split()[1], sandbox)
    for option, number in re.findall(r"\[(--[\w-]+) ([\d.]+)\]", synopsis):
        if not re.search(rf"{option} .*(=|by default, ){re.escape(number)}\s", text):
            raise Mismatch(f"the default of {option} is not {number}")


def check_run_script(words: list[str], sandbox: Sandbox) -> None:
    if words[:1] == ["bench"]:
        text = sandbox.run(sandbox.build.root / "run", "--help")
        names = re.findall(r"\w+", text.partition("performance page:")[2])
        if len(words) < 2 or words[1] not in names:
            raise Mismatch(f"there is no such benchmark: {' '.join(words)}")
    elif words[:1] in (["test"], ["test-windows"], ["test-portability"]):
        require_options(words, sandbox.run("ctest", "--help"))
    else:
        check_cistern(words, sandbox)


def check_job(words: list[str], sandbox: Sandbox) -> None:
    """`words` follows `mpirun`."""
    end = words.index(":") if ":" in words else len(words)
    ranks = words[:end]
    while ranks and ranks[0] in MPIRUN_OPTIONS:
        ranks = ranks[2:]
    if ranks[:1] == ["env"]:
        ranks = ranks[1:]
        while ranks and "=" in ranks[0]:
            name = ranks.pop(0).partition("=")[0]
            sources = (sandbox.build.root / "src").rglob("*.cpp")
            if not any(f'"{name}"'.encode() in source.read_bytes() for source in sources):
                raise Mismatch(f"the library does not read {name}")
    if ranks != [OWN_PROGRAM]:
        check_command(ranks, sandbox)
    if end < len(words):
        check_job(words[end + 1 :], sandbox)


def check_command(words: list[str], sandbox: Sandbox) -> None:
    """Asks for help, and runs nothing else."""
    program = words[0] if words else ""
    if program == "cistern":
        check_cistern(words[1:], sandbox)
    elif program == "./run":
        check_run_script(words[1:], sandbox)
    elif words == ["pip", "install", "."]:
        pass  # tests/package installs the working tree.
    elif program == "mpirun":
        check_job(words[1:], sandbox)
    elif re.fullmatch(r"(pack/)?scripts/[\w-]+", program):
        script = sandbox.build.root / "scripts" / PurePosixPath(program).name
        if not script.is_file():
            raise Mismatch(f"there is no {program}")
        require_options(words, " ".join(re.findall(r"Usage: .*", script.read_text())))
    elif re.fullmatch(r"build/(release|test)/bin/\w+", program):
        name = PurePosixPath(program).name
        if not (sandbox.build.root / "examples" / name).is_dir():
            raise Mismatch(f"there is no example {name}")
        if not (sandbox.build.programs / name).exists():
            raise Absent(f"this build has no {name}")
    else:
        raise Mismatch(f"no check knows the command '{program}'; add one to {__file__}")
