#!/bin/sh
# Records what `cargo test` prints, since its JSON format needs a nightly compiler. Hands nextest to nextest.sh.
# shellcheck source=assets/runners/shims/common.sh
. "${0%/*}/../common.sh"

wanted || exec cargo "$@"
case " $* " in *" --no-run "* | *" --list "* | *" --help "* | *" -h "*) exec cargo "$@" ;; esac

# The first two arguments that are neither options nor their values.
subcommand='' action='' manifest='' previous=''
for argument; do
  case $previous=$argument in
    --manifest-path=*) manifest=$argument ;;
    *=--manifest-path=*) manifest=${argument#*=} ;;
    --color=* | --config=* | --*config-file=* | --profile=* | -[PZ]=* | "$previous="[+-]*) ;;
    *) if [ -z "$subcommand" ]; then subcommand=$argument; else action=${action:-$argument}; fi ;;
  esac
  previous=${argument%%=*}
  [ "$previous" = "$argument" ] || previous=
done

record_layout() {
  cargo metadata --no-deps --offline --format-version 1 ${manifest:+--manifest-path "$manifest"} >>"$report" 2>/dev/null
}

case "$subcommand $action" in
  "nextest run" | "nextest r")
    # shellcheck source=assets/runners/shims/nextest.sh
    . "$probes/shims/nextest.sh"
    ;;
  "test "* | "t "*) ;;
  *) exec cargo "$@" ;;
esac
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
record_layout
recorded cargo "$@" 2>&1 | tee -a "$report"
exit_as_recorded
