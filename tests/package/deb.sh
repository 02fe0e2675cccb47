#!/usr/bin/env bash
# The Debian package says what it needs, and works when it is unpacked into a root of its own.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

command -v dpkg-shlibdeps >/dev/null || { echo "Skipped: dpkg-dev is missing" && exit 77; }

run_snippet 'A Debian package'
deb=build/deb/cistern_${VERSION}_$(dpkg --print-architecture).deb
field() { dpkg-deb --field "$deb" "$1"; }

expect "$(field Package) $(field Version)" "^cistern $VERSION\$"
expect "$(field Maintainer)" '^The Cistern project$'
depends=$(field Depends)
for library in libc6 libfmt libgomp 'libstdc\+\+' zlib1g; do
  expect "$depends" "(^|, )${library}[0-9]* \\(>= "
done
if [[ $LIBRARY_TYPE == STATIC_LIBRARY ]]; then
  expect "$depends" 'libfmt-dev, zlib1g-dev'
fi
[[ $depends != *mpi* ]] || fail "it depends on MPI: $depends"
[[ $HAS_MPI == OFF ]] || expect "$(field Recommends)" '^libopenmpi.*, openmpi-bin$'
# This machine built it, so it has every package that is rightly named.
dpkg-checkbuilddeps -I -d "$depends, $(field Recommends)" /dev/null

dpkg -x "$deb" root
expect "$(cd root && echo * usr/*)" '^usr usr/bin usr/include usr/lib usr/share$'
cmp root/usr/share/doc/cistern/copyright "$checkout/LICENSE"
check_command "$work/root/usr/bin/cistern"
write_app README.md 'In your program'
PREFIX=$work/root/usr run_snippet 'Find it'
check_app
