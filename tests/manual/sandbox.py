"""A folder that looks like a built checkout, with the files that the manual's commands name."""

import contextlib
import os
import signal
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from blocks import Mismatch

TIMEOUT_S = 240


@dataclass(frozen=True)
class Build:
    """What CMake knows. A tool or folder that the build lacks is empty."""

    root: Path
    programs: Path
    library: Path
    compiler: str
    nvcc: str
    vulkan_headers: str

    @staticmethod
    def from_environment() -> "Build":
        def value(name: str) -> str:
            return os.environ[f"MANUAL_{name}"]

        return Build(
            root=Path(__file__).resolve().parents[2],
            programs=Path(value("PROGRAMS")),
            library=Path(value("LIBRARY")),
            compiler=value("CXX"),
            nvcc=value("NVCC"),
            vulkan_headers=value("VULKAN_HEADERS"),
        )


def las_file(points: list[tuple[int, int, int]]) -> bytes:
    """LAS 1.2, in centimetres. A reader goes by the content, so it can stand for a LAZ file."""
    header = struct.pack("<4s20xBB68xHIIBHI20x", b"LASF", 1, 2, 227, 227, 0, 0, 20, len(points))
    header += struct.pack("<3d72x", 0.01, 0.01, 0.01)
    return header + b"".join(struct.pack("<3i8x", *point) for point in points)


class Sandbox:
    """Its commands see no CUDA GPU, and no channel but their own."""

    def __init__(self, build: Build, folder: Path) -> None:
        self.build = build
        self.folder = folder
        sample = build.root / "examples/data/street.pcd"
        links = {
            "examples": build.root / "examples",
            "run": build.programs / "cistern",  # The real one would install and build first.
            "build/release/bin": build.programs,
            "build/test/bin": build.programs,
        }
        for name, target in links.items():
            self.place(name).symlink_to(target)
        for name in ("MAP", "SCAN", "scans/1.pcd", "scans/2.pcd", "tiles/1.pcd", "tiles/2.pcd"):
            self.place(name).write_bytes(sample.read_bytes())
        self.place("new.laz").write_bytes(las_file([(i, i * i % 41, i % 7) for i in range(40)]))
        (folder / "channels").mkdir(mode=0o700)
        self.environment = {
            "CISTERN_CACHE_DIR": str(folder.parent),  # Shared with the other tests.
            **os.environ,
            "PATH": f"{build.programs}{os.pathsep}{os.environ['PATH']}",
            "CISTERN_RUNTIME_DIR": str(folder / "channels"),
            "CUDA_VISIBLE_DEVICES": "",
        }

    def place(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def attempt(self, *command: str | Path) -> tuple[int, str]:
        """The exit status, and both streams as a terminal would show them."""
        log = self.place("output.log")
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            status = process.wait(TIMEOUT_S)
        except subprocess.TimeoutExpired:
            raise Mismatch(f"{command[-1]} did not end in {TIMEOUT_S} s") from None
        finally:
            # A script that fails may leave a job in the background.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        return status, log.read_text(encoding="utf-8", errors="replace")

    def run(self, *command: str | Path) -> str:
        status, output = self.attempt(*command)
        if status != 0:
            raise Mismatch(f"{' '.join(map(str, command))}\nended with {status}:\n{output}")
        return output
