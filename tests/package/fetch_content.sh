#!/usr/bin/env bash
# A project fetches the working tree from a repository, and gains nothing but the library.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

commit_working_tree origin

write_app docs/packages.md 'Fetch it'
sed -i "s|file:///path/to/cistern|file://$work/origin|" app/CMakeLists.txt
sed -i '/^project(/a enable_testing()' app/CMakeLists.txt
launcher=
if command -v ccache >/dev/null; then launcher=$here/share_objects.sh; fi
cmake -S app -B app/build -C "$BUILD/tests/package/same_settings.cmake" \
  -DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER="$launcher" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
CCACHE_STATSLOG=$work/ccache.log cmake --build app/build --parallel 2
if [[ -n $launcher ]]; then
  echo "ccache held $(grep -c '_cache_hit$' ccache.log) of $(grep -c '^#' ccache.log) objects"
fi
check_app

expect "$(ctest --test-dir app/build --show-only)" 'Total Tests: 0'
cmake --install app/build --prefix installed
[[ ! -e installed ]] || fail "the project installs $(find installed -type f)"
[[ ! -e app/build/_deps/cistern-build/bin/cistern ]] || fail "the project builds the command"
if grep -E '^(BUILD_TESTING|CMAKE_INSTALL_[A-Z]*DIR|CMAKE_CXX_STANDARD|CPACK_)' app/build/CMakeCache.txt; then
  fail "those settings are in the project's cache"
fi
own_command=$(grep -E '"command".*/app/main\.cpp' app/build/compile_commands.json)
[[ ! $own_command =~ \ -[Wf] ]] || fail "Cistern's options reach the project: $own_command"
