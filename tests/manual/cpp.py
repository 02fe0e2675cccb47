"""Builds and runs the manual's whole programs, and compiles its fragments."""

import re
from pathlib import Path

from blocks import Absent, Block, Mismatch
from sandbox import Sandbox

CONTEXT = Path(__file__).resolve().with_name("context.hpp")
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
DEFINES_FUNCTION = re.compile(r"^(__global__ )?[\w:<>]+ \w+\(.*\) \{$", re.MULTILINE)
STATED_OUTPUT = re.compile(r"It prints ((?:`[^`]*`(?:,|\s|and)*)+)")

# For the programs whose output depends on the machine, so that their pages do not give it.
UNSTATED_OUTPUT = {
    "README.md": r"[1-9]\d+ voxels on cpu\n",
    "docs/bandwidth-library.md": r"\d[\d.]* GB/s \n",
}


def flags(sandbox: Sandbox) -> list[str]:
    return ["-std=c++20", f"-I{sandbox.build.root / 'include'}"]


def located(block: Block, text: str) -> str:
    """Makes the compiler's messages name the page."""
    return f'#line {block.line} "{block.page}"\n{text}'


def output_pattern(block: Block) -> str:
    if stated := STATED_OUTPUT.match(block.after):
        return re.escape("".join(f"{line}\n" for line in re.findall(r"`([^`]*)`", stated[1])))
    if block.page not in UNSTATED_OUTPUT:
        raise Mismatch('follow the program with "It prints `one line` and `the next`."')
    return UNSTATED_OUTPUT[block.page]


def check_program(block: Block, sandbox: Sandbox) -> None:
    """Each is built alone, so that it must have all its includes."""
    pattern = output_pattern(block)
    build = sandbox.build
    sandbox.place("main.cpp").write_text(located(block, block.text), encoding="utf-8")
    link = [str(build.library), f"-Wl,-rpath,{build.library.parent}", "-pthread"]
    sandbox.run(build.compiler, *flags(sandbox), "-O0", "main.cpp", "-o", "main", *link)
    printed = sandbox.run("./main")
    if not re.fullmatch(pattern, printed):
        raise Mismatch(f"the program printed:\n{printed}")


def joined(blocks: list[Block]) -> str:
    """One file, with each fragment in the namespace that the context has for its page."""
    parts = [located(block, line) for block in blocks for line in INCLUDE.findall(block.text)]
    parts.append(f'#include "{CONTEXT}"')
    for block in blocks:
        page = re.sub(r"\W", "_", Path(block.page).name.lower())
        code = located(block, INCLUDE.sub("", block.text))
        if not DEFINES_FUNCTION.search(block.text):
            code = f"void fragment() {{\n{code}}}"
        parts.append(f"namespace manual::{page}::line_{block.line} {{\n{code}\n}}")
    return "\n".join(parts) + "\n"


def check_fragments(blocks: list[Block], sandbox: Sandbox, *options: str) -> None:
    sandbox.place("fragments.cpp").write_text(joined(blocks), encoding="utf-8")
    strict = ["-fsyntax-only", "-pedantic-errors"]
    sandbox.run(sandbox.build.compiler, *flags(sandbox), *strict, *options, "fragments.cpp")


def check_vulkan_fragments(blocks: list[Block], sandbox: Sandbox) -> None:
    if not sandbox.build.vulkan_headers:
        raise Absent("this build has no Vulkan")
    headers = ["-idirafter", sandbox.build.vulkan_headers]
    check_fragments(blocks, sandbox, *headers, "-include", "cistern/interop/vulkan.hpp")


def check_cuda_fragments(blocks: list[Block], sandbox: Sandbox) -> None:
    """The pass for the device checks the host's code too, and is the least that nvcc will do."""
    if not sandbox.build.nvcc:
        raise Absent("this build has no CUDA")
    sandbox.place("fragments.cu").write_text(joined(blocks), encoding="utf-8")
    # The page on the voxel grid asks for the second.
    options = [f"-ccbin={sandbox.build.compiler}", "--expt-relaxed-constexpr"]
    sandbox.run(sandbox.build.nvcc, *flags(sandbox), *options, "-ptx", "fragments.cu")
