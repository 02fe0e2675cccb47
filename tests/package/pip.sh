#!/usr/bin/env bash
# pip installs the working tree into an empty environment, where the package and the command work.
# Usage: pip.sh wheel|git
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

commit_working_tree origin
"$PYTHON" -m venv --without-pip env
tools=$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
site=$(env/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
ln -s -t "$site" "$tools"/numpy*

# With the tools that are here it needs no index, and ccache has its objects.
pip() {
  PYTHONPATH=$tools TMPDIR=$work CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1 PIP_NO_INDEX=1 \
    PIP_NO_BUILD_ISOLATION=0 PIP_NO_CACHE_DIR=1 SKBUILD_BUILD_DIR=build/wheel \
    SKBUILD_CMAKE_ARGS="-C$BUILD/tests/package/same_settings.cmake" CMAKE_BUILD_PARALLEL_LEVEL=2 \
    "$work/env/bin/python" -m pip --disable-pip-version-check "$@"
}
if [[ $1 == wheel ]]; then
  cd origin
  eval "$(snippet docs/packages.md 'A wheel' sh)"
  cd "$work"
else
  eval "$(snippet docs/packages.md 'With pip' sh | sed "s|/path/to/cistern|$work/origin|")"
fi
rm -rf origin
unset PYTHONPATH

check_command env/bin/cistern
env/bin/python - "$VERSION" <<'PYTHON'
import sys
from importlib.metadata import version
from pathlib import Path

import cistern

assert version("cistern-gpu") == cistern.__version__ == sys.argv[1]
cistern.voxelize("examples/data/street.pcd").write("python.csv")

package = Path(cistern.__file__).parent
loaded = {Path(line.split()[-1]) for line in Path("/proc/self/maps").read_text().splitlines()}
assert not [path for path in loaded if path.name.startswith(("libmpi", "libcuda", "libvulkan"))]
assert {path.parent for path in loaded if path.name.startswith("libfmt")} == {package}
PYTHON
cmp expected.csv python.csv
if [[ $HAS_MPI == ON ]]; then
  expect "$(in_two_ranks env/bin/python -c 'import cistern; print(cistern.Cluster.world().size)')" '^2\s*2\s*$'
fi

# The stubs have come along, and tell a right program from a wrong one.
cat >typed.py <<'PYTHON'
import cistern

with cistern.Receiver("lidar", cistern.Pool("cpu")) as receiver:
    for frame in receiver:
        kept: int = cistern.voxelize(frame["points"], leaf=0.5).summary.voxels
        wrong: str = frame.sequence
PYTHON
report=$("$PYTHON" -m mypy --strict --python-executable env/bin/python typed.py) || true
expect "$report" '^typed.py:6: error: Incompatible types.*Found 1 error'
