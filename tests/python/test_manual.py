"""Runs every Python block of the manual, each as a program of its own."""

import re
from pathlib import Path

import pytest
from support import finish, require_device, start_python

import cistern
from cistern import bandwidth

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LIBRARIES = ["torch", "cupy", "jax"]


def programs():
    for page in PAGES:
        text = page.read_text()
        for block in re.finditer(r"^```python\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start()) + 1
            needs = "cuda" if re.search("cupy|cuda", block[1]) else "cpu"
            yield pytest.param(block[1], needs, id=f"{page.name}:{line}")


@pytest.mark.parametrize(("code", "needs"), list(programs()))
def test_block_prints_what_its_comments_say(code, needs, tmp_path, monkeypatch):
    require_device(needs)
    for name in LIBRARIES:
        if f"import {name}" in code:
            pytest.importorskip(name)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "block.py").write_text(code)
    monkeypatch.chdir(tmp_path)
    promised = re.findall(r"^\s*print\(.*\)  # (.*)$", code, re.MULTILINE)
    assert promised, "a block says what it prints"
    printed = finish(start_python("import runpy; runpy.run_path('block.py', run_name='__main__')"))
    assert printed.splitlines() == promised


def test_every_name_in_the_manual_exists():
    for page in PAGES:
        for name in re.findall(r"`cistern\.(\w+)", page.read_text()):
            assert hasattr(cistern, name), f"{page.name} speaks of cistern.{name}"


@pytest.mark.parametrize("module", [cistern, bandwidth])
def test_every_class_and_function_has_a_docstring(module):
    def is_described(thing):
        lines = (thing.__doc__ or "").splitlines()
        return any(line and not line.startswith(f"{thing.__name__}(") for line in lines)

    def public(scope):
        members = (getattr(scope, name) for name in vars(scope) if not name.startswith("_"))
        return [member for member in members if callable(member)]

    things = public(module)
    things += [member for thing in things if isinstance(thing, type) for member in public(thing)]
    assert len(things) > 10
    assert [thing for thing in things if not is_described(thing)] == []
