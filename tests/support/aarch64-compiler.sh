#!/usr/bin/env bash
# Compiles kernels for an emulated aarch64, where "native" would mean the machine that emulates it.
exec aarch64-linux-gnu-g++ "${@/#-march=native/-march=armv8.2-a}"
