#!/usr/bin/env bash
# A compiler launcher with which ccache serves a fetched Cistern from what a checkout has compiled.
# Relative paths must be the same, so it compiles from where a preset's build folder would lie.
set -euo pipefail

fetched=_deps/cistern-build
[[ $* == *" $fetched/"* ]] || exec "$@" # The project's own files.

export CCACHE_BASEDIR=$PWD/_deps/cistern-src CCACHE_NOHASHDIR=1
folder=$CCACHE_BASEDIR/build/fetched
mkdir -p "$folder"
[[ -L $folder/src ]] || ln -s -t "$folder" "$PWD/$fetched/src" || [[ -L $folder/src ]]

arguments=("${@#"$PWD/$fetched/"}")
cd "$folder"
exec ccache "${arguments[@]#"$fetched/"}"
