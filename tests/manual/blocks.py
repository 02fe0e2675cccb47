"""Finds the fenced blocks of the manual, and decides which check each gets."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

# The tests of the Python package, and of the packaging, check these.
EXEMPT_LANGUAGE = "python"
EXEMPT_PAGES = re.compile(r"docs/(python[^/]*|packages)\.md")

OPENING = re.compile(
    r"(?P<margin>[ \t>]*(?:(?:[-*+]|\d+\.) +)?)(?P<fence>`{3,}|~{3,})(?P<tag>[^`]*)"
)


class Mismatch(Exception):
    """The manual says something that is not so."""


class Absent(Exception):
    """This build lacks what a check needs."""


class Kind(Enum):
    PROGRAM = "program"
    FRAGMENT = "fragment"
    CUDA_FRAGMENT = "cuda-fragment"
    VULKAN_FRAGMENT = "vulkan-fragment"
    OKL = "okl"
    COMMANDS = "commands"
    TRANSCRIPT = "transcript"
    SETTINGS = "settings"
    FOLDERS = "folders"
    PACKAGE = "package"  # tests/package builds it.


@dataclass(frozen=True)
class Block:
    page: str  # From the repository's root.
    line: int  # Of the text's first line.
    language: str
    text: str
    after: str = ""  # The paragraph that follows.
    first: bool = True  # Of its language, on its page.

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"


def blocks_of(page: str, text: str) -> list[Block]:
    lines = text.splitlines()
    blocks: list[Block] = []
    start = 0
    while start < len(lines):
        opening = OPENING.fullmatch(lines[start])
        start += 1
        if not opening:
            continue
        closing = re.compile(rf"[ \t>]*{opening['fence']}+\s*")
        end = next((i for i in range(start, len(lines)) if closing.fullmatch(lines[i])), None)
        if end is None:
            raise Mismatch(f"{page}:{start}: the block is never closed")
        language = opening["tag"].strip()
        body = "".join(line[len(opening["margin"]) :] + "\n" for line in lines[start:end])
        after = "\n".join(lines[end + 1 :]).strip().partition("\n\n")[0]
        first = all(block.language != language for block in blocks)
        blocks.append(Block(page, start + 1, language, body, after, first))
        start = end + 1
    return blocks


def read_manual(root: Path) -> list[Block]:
    """Every block that is not exempt."""
    paths = [root / "README.md", *sorted((root / "docs").rglob("*.md"))]
    pages = {path.relative_to(root).as_posix(): path for path in paths}
    return [
        block
        for page, path in pages.items()
        if not EXEMPT_PAGES.fullmatch(page)
        for block in blocks_of(page, path.read_text(encoding="utf-8"))
        if block.language != EXEMPT_LANGUAGE
    ]


def kind_of(block: Block) -> Kind | None:
    """None if no check covers the block."""
    match block.language:
        case "cpp" if re.search(r"^int main\(", block.text, re.MULTILINE):
            return Kind.PROGRAM
        case "cpp" if re.search(r"<<<|__global__|thrust|cuda::|interop/cuda_", block.text):
            return Kind.CUDA_FRAGMENT
        case "cpp":
            return Kind.VULKAN_FRAGMENT if "cistern::vulkan::" in block.text else Kind.FRAGMENT
        case "c" if "@kernel" in block.text:
            return Kind.OKL
        case "sh":
            return Kind.COMMANDS
        case "console":
            return Kind.TRANSCRIPT
        case "jsonc" if block.page == "docs/bandwidth.md":
            return Kind.SETTINGS
        case "cmake" if block.page == "README.md" and block.first:
            return Kind.PACKAGE
        case "" if block.text.startswith("cistern "):
            return Kind.COMMANDS
        case "" if re.match(r"\S+/\s", block.text):
            return Kind.FOLDERS
    return None
