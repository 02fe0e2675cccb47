#!/usr/bin/env bash
# The command, the package and the MPI plug-in are found after the install tree has moved.
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

PREFIX=$work/first run_snippet 'Install it' >/dev/null
mv first 'moved here'
if grep -rF -e "$work" -e "$checkout" 'moved here'/lib*/ --include='*.cmake'; then
  fail "the package names the checkout, or where it was installed"
fi

check_command "$work/moved here/bin/cistern"
write_app README.md 'In your program'
PREFIX="$work/moved here" run_snippet 'Find it'
check_app
