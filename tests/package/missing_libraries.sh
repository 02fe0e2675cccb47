#!/usr/bin/env bash
# Configuring stops with one line that installs all the missing libraries, and no others.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# CMake then searches only an empty folder. For OpenMP it would ask the compiler.
mkdir empty
bare=(-DCMAKE_FIND_ROOT_PATH="$work/empty" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}"=ONLY"
  -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON)
openmp='g++'
[[ $("$CXX" --version) != *clang* ]] || openmp=libomp-dev

# asks_for 'PACKAGE...' CMAKE_ARGUMENT...
asks_for() {
  local log packages
  packages=$(xargs -n 1 <<<"$1" | LC_ALL=C sort | xargs)
  if log=$(cmake -B "$(mktemp -d -p .)" "${@:2}" 2>&1); then fail "cmake ${*:2} needs no $1"; fi
  grep -qxE " +sudo apt-get install ${packages//+/\\+}" <<<"$log" ||
    fail "no line installs just $packages: $log"
}

linked="libfmt-dev $openmp zlib1g-dev"
asks_for "$linked libxxhash-dev libcli11-dev nlohmann-json3-dev libeigen3-dev libgtest-dev
  libgmock-dev librapidcheck-dev libegl-dev opencl-c-headers" \
  -S "$checkout" -DCISTERN_BUILD_TESTS=ON "${bare[@]}"
asks_for 'libfmt-dev' -S "$checkout" -DCISTERN_BUILD_CLI=OFF \
  -DCMAKE_DISABLE_FIND_PACKAGE_{fmt,CLI11,GTest}=ON

[[ $LIBRARY_TYPE == STATIC_LIBRARY ]] || exit 0
PREFIX=$work/prefix run_snippet 'Install it' >/dev/null
write_app README.md 'In your program'
package=-Dcistern_DIR=$(dirname "$(find "$work/prefix" -name cistern-config.cmake)")
asks_for "$linked" -S app "$package" "${bare[@]}"

if [[ $HAS_CUDA == ON ]]; then
  log=$(cmake -S app -B app/build "$package" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON 2>&1) &&
    fail "the package needs no CUDA toolkit"
  expect "$log" 'CUDAToolkit_ROOT'
fi
