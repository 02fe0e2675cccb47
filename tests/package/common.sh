# shellcheck shell=bash
# Starts a test in a temporary folder, with a copy of the sample scan. CMakeLists.txt sets the
# variables in capitals.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
checkout=${here%/tests/package}
work=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p build examples/data
cp "$checkout/examples/data/street.pcd" examples/data
ln -s "$BUILD" build/release # As the docs call it.
unset LD_LIBRARY_PATH

voxels=1007

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect TEXT PATTERN: the text matches the extended regular expression.
expect() { [[ $1 =~ $2 ]] || fail "'$2' is not in: $1"; }

# snippet PAGE HEADING LANGUAGE: prints the first such block after the heading.
snippet() {
  awk -v heading="## $2" -v fence="\`\`\`$3" '
    inside && $0 == "```" { exit }
    inside { print }
    $0 == heading { below = 1 }
    below && $0 == fence { inside = 1 }
    END { exit !inside }' "$checkout/$1" || fail "$1 has no $3 block under '$2'"
}

# Runs the shell block under a heading of the page on packages.
run_snippet() {
  local commands
  commands=$(snippet docs/packages.md "$1" sh)
  bash -euxc "$commands"
}

# write_app PAGE HEADING: the README's program in app/, with that CMake code. A second program
# needs the MPI plug-in.
write_app() {
  mkdir app
  snippet README.md 'In your program' cpp >app/main.cpp
  snippet "$1" "$2" cmake >app/CMakeLists.txt
  cp "$here/count_ranks.cpp" app
  cat >>app/CMakeLists.txt <<'TEXT'
add_executable(count_ranks count_ranks.cpp)
target_link_libraries(count_ranks PRIVATE cistern::cistern)
TEXT
}

# commit_working_tree FOLDER: a new repository of the sources as they are now.
commit_working_tree() {
  mkdir "$1"
  tar -C "$checkout" -c CMakeLists.txt LICENSE README.md pyproject.toml bench cli cmake examples \
    include python src tests .gitignore | tar -C "$1" -x
  git -C "$1" init --quiet --initial-branch main
  git -C "$1" add --all
  git -C "$1" -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message test
}

in_two_ranks() {
  mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 120 --mca pml ob1 \
    --mca btl self,vader --mca oob_tcp_if_include lo --mca orte_tmpdir_base "$work" -n 2 "$@"
}

check_app() {
  expect "$(app/build/app)" "^$voxels voxels on c"
  [[ $HAS_MPI == OFF ]] || expect "$(in_two_ranks app/build/count_ranks)" '^2 ranks$'
}

# check_command PROGRAM: it writes the grid that the built command does, alone and under MPI.
check_command() {
  "$BUILD/bin/cistern" voxelize examples/data/street.pcd -o expected.csv >/dev/null
  expect "$("$1" voxelize examples/data/street.pcd -o alone.csv 2>&1)" "voxels +$voxels kept"
  cmp expected.csv alone.csv
  if [[ $HAS_MPI == ON ]]; then
    expect "$(in_two_ranks "$1" voxelize examples/data/street.pcd -o ranks.csv --json)" '"ranks": ?2'
    cmp expected.csv ranks.csv
  fi
}
