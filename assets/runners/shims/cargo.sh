#!/bin/sh
# Records what `cargo test` prints. Its JSON format needs a nightly compiler.
# shellcheck source=assets/runners/shims/common.sh
. "${0%/*}/../common.sh"

for argument; do
  case $argument in +* | -*) ;; *) subcommand=$argument && break ;; esac
done
case ${subcommand-} in test | t) wanted || exec cargo "$@" ;; *) exec cargo "$@" ;; esac
case " $* " in *" --no-run "* | *" --list "* | *" --help "* | *" -h "*) exec cargo "$@" ;; esac
start_report cargo cargo

case " $* " in *" -- "*) ;; *) set -- "$@" -- ;; esac
for argument; do
  shift
  case $argument in
    -q | --quiet | --format=terse | --no-fail-fast) ;;
    --) set -- "$@" --no-fail-fast -- ${REGREEN_ONLY:+--exact "$REGREEN_ONLY"} ;;
    *) set -- "$@" "$argument" ;;
  esac
done

# Cargo names a test before it runs only with one thread. Otherwise a hang or an abort would name no test.
export RUST_TEST_THREADS="${RUST_TEST_THREADS:-1}" CARGO_TERM_QUIET=false
cargo metadata --no-deps --offline --format-version 1 >>"$report" 2>/dev/null
recorded cargo "$@" 2>&1 | tee -a "$report"
exit_as_recorded
