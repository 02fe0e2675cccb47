"""The checks must fail on a manual that is wrong."""

import contextlib
import io
import tempfile
import unittest
from pathlib import Path

from blocks import Mismatch, blocks_of, kind_of, read_manual
from check import check_coverage, check_kind
from sandbox import Build

SIX = '#include <cstdio>\nint main() { std::puts("6"); }'
VOXELIZE = "$ cistern voxelize examples/data/street.pcd\n...\n"


def report_on(language: str, text: str, after: str = "", page: str = "docs/new.md") -> str:
    """What is printed for a page with that one block, which must fail."""
    manual = blocks_of(page, f"# Title\n\n```{language}\n{text}\n```\n\n{after}\n")
    kind = kind_of(manual[0])
    with contextlib.redirect_stdout(io.StringIO()) as report:
        status = (
            check_kind(kind, manual, Build.from_environment()) if kind else check_coverage(manual)
        )
    return report.getvalue() if status == 1 else "it did not fail"


class Finding(unittest.TestCase):
    def test_fences_of_every_form_are_found(self) -> None:
        page = "- A list\n  ```sh\n  a\n  ```\n\n> ~~~c\n> b\n> ~~~\n\n````md\n```\nc\n```\n````\n"
        found = [(block.line, block.language, block.text) for block in blocks_of("page", page)]
        self.assertEqual(found, [(3, "sh", "a\n"), (7, "c", "b\n"), (11, "md", "```\nc\n```\n")])

    def test_an_open_fence_is_refused(self) -> None:
        with self.assertRaisesRegex(Mismatch, "page:2: .* never closed"):
            blocks_of("page", "Text\n```sh\na\n")

    def test_only_python_and_the_packages_page_are_exempt(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            (root / "docs").mkdir()
            for page in ("README", "docs/python", "docs/python-gpu", "docs/packages", "docs/pack"):
                (root / f"{page}.md").write_text("```python\na\n```\n```toml\nb\n```\n")
            self.assertEqual(list(map(str, read_manual(root))), ["README.md:5", "docs/pack.md:5"])


class Failing(unittest.TestCase):
    def test_a_block_with_no_check(self) -> None:
        for language in ("toml", "cmake", "c", "jsonc", ""):
            with self.subTest(language):
                self.assertIn("docs/new.md:4: no check covers", report_on(language, "text"))

    def test_a_program_that_prints_something_else(self) -> None:
        self.assertIn("printed:\n6", report_on("cpp", SIX, "It prints `7`."))
        self.assertIn("follow the program with", report_on("cpp", SIX))

    def test_a_fragment_that_does_not_compile(self) -> None:
        self.assertRegex(report_on("cpp", "pool.trim();\npool.drain();"), "docs/new.md:5.*drain")

    def test_a_wrong_command(self) -> None:
        for command, fault in {
            "make install": "no check knows the command 'make'",
            "./run test && make": "no check knows the command 'make'",
            "cistern voxelise a.pcd": "no subcommand voxelise",
            "cistern voxelize absent.pcd": "absent.pcd\n",
            "cistern voxelize absent.pcd &": "ended with 1",
            "cistern bandwidth --sample 3": "no option --sample",
            "cistern bandwidth --suite host nowhere": "no test or suite nowhere",
            "cistern demo [--rate 11]": "default of --rate is not 11",
            "mpirun -n 1 ./app : -n 1 cistern align --fast": "no option --fast",
            "mpirun -n 1 env CISTERN_HOST=a ./app": "does not read CISTERN_HOST",
            "./run bench disk": "no such benchmark",
            "scripts/gpu-check --all": "no option --all",
        }.items():
            with self.subTest(command):
                self.assertIn(fault, report_on("sh", command))

    def test_a_transcript_with_another_figure(self) -> None:
        self.assertIn("printed:", report_on("console", VOXELIZE + "points 9 read, 0 skipped\n..."))

    def test_a_wrong_file(self) -> None:
        self.assertIn("kernels.okl:1", report_on("c", "@kernel void f(int n) { for (; @outer) }"))
        limits = '// --limits:\n{"no_such_test": 1}'
        self.assertIn("no_such_test", report_on("jsonc", limits, page="docs/bandwidth.md"))
        self.assertIn("no folder lib/", report_on("", "src/ lib/  the code"))


if __name__ == "__main__":
    unittest.main()
