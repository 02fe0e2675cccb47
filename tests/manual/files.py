"""Checks the blocks that show a file, or the repository's folders."""

import re

from blocks import Block, Mismatch
from sandbox import Sandbox

OKL_DEFINES = ["-D", "dfloat=double", "-D", "p_blockSize=256"]
UNHEALTHY = 3


def check_okl(block: Block, sandbox: Sandbox) -> None:
    sandbox.place("kernels.okl").write_text(block.text, encoding="utf-8")
    for options in (["--target", "cuda"], ["--target", "cpu", "--compile"]):
        sandbox.run("cistern", "okl", "kernels.okl", *OKL_DEFINES, *options)


def check_settings(block: Block, sandbox: Sandbox) -> None:
    """Each paragraph is a file for the option of `cistern bandwidth` that its comment names."""
    brief = ["--suite", "device-local"]  # With no GPU in sight, it measures nothing.
    for text in block.text.split("\n\n"):
        option = re.match(r"// (--[\w-]+):", text)
        if not option:
            raise Mismatch(f"this does not begin with '// --OPTION:':\n{text}")
        sandbox.place("settings.json").write_text(text, encoding="utf-8")
        status, output = sandbox.attempt("cistern", "bandwidth", option[1], "settings.json", *brief)
        # A file that is meant for a job is read as far as the first rank that is not here.
        if status not in (0, UNHEALTHY) and "this job has 0 to 0" not in output:
            raise Mismatch(output)


def check_folders(block: Block, sandbox: Sandbox) -> None:
    """Each line has folders, and then two spaces and what they hold."""
    for line in block.text.splitlines():
        for folder in line.partition("  ")[0].split():
            if not any(sandbox.build.root.glob(re.sub(r"<\w+>", "*", folder).rstrip("/"))):
                raise Mismatch(f"there is no folder {folder}")
