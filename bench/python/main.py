"""Prints the tables of docs/python-performance.md."""

import argparse
import importlib

import cistern

CPU_PARTS = ["host_frames", "cpu_voxels"]
GPU_PARTS = ["gpu_frames", "gpu_voxels"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(CPU_PARTS + GPU_PARTS)}")
    parts = parser.parse_args().parts
    if unknown := set(parts) - {*CPU_PARTS, *GPU_PARTS}:
        parser.error(f"there is no part '{unknown.pop()}'")
    for part in parts or CPU_PARTS + ([] if cistern.Device.best().is_cpu else GPU_PARTS):
        importlib.import_module(part).run()


if __name__ == "__main__":
    main()
