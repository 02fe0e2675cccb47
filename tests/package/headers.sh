#!/usr/bin/env bash
# Each installed header compiles alone. Only those in interop/ may include another project's.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

PREFIX=$work/prefix run_snippet 'Install it' >/dev/null
compiler=("$CXX" -std=c++20 -I prefix/include)

# With ccache, a header is compiled only if it or one that it includes has changed.
export CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_ctime,include_file_mtime
ccache=$(command -v ccache || true)
compile() { ${ccache:+"$ccache"} "${compiler[@]}" -MD -MF rule -c "$@"; }

# Most of the time goes on these, so a header that includes one anyway gets it precompiled. That
# shows it nothing which it would not have seen.
bases=(memory/any_view.hpp core/stream.hpp)
for base in "${bases[@]}"; do
  echo "#include <cistern/$base>" >"${base##*/}"
  compile -x c++-header "${base##*/}" -o "${base##*/}.gch"
done

checked=0
while read -r header; do
  echo "#include <cistern/$header>" >alone.cpp
  # With no folder to search, what is not Cistern's own is listed as it was written.
  included=$("${compiler[@]}" -nostdinc -M -MG alone.cpp | tr -s ' \\\n' '\n')
  options=()
  for base in "${bases[@]}"; do
    if [[ $included == */cistern/$base* ]]; then options=(-include "${base##*/}") && break; fi
  done

  foreign=$(grep -E '[./]' <<<"$included" | grep -vE '^(alone\.|prefix/|math\.h)' || true)
  if [[ $header != interop/* && -n $foreign ]]; then fail "$header includes $foreign"; fi

  if log=$(CPLUS_INCLUDE_PATH=$FOREIGN_INCLUDES compile "${options[@]}" -fsyntax-only alone.cpp 2>&1); then
    checked=$((checked + 1))
  elif [[ $HAS_CUDA$HAS_MPI$HAS_VULKAN == *OFF* && -n $foreign && $foreign != *cistern/* &&
    $log =~ fatal\ error:.*(No\ such\ file|file\ not\ found) ]]; then
    echo "$header is left out: this build lacks the backend that it adapts"
  else
    fail "$header does not compile alone: $log"
  fi
done < <(find prefix/include/cistern -name '*.hpp' -printf '%P\n')
((checked > 0)) || fail "no header is installed"
echo "$checked headers compile alone"
