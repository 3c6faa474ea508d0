#!/bin/sh
# The target runner through which nextest starts each test program: nextest_runner.sh REPORT PROGRAM ARGUMENT...
# It notes what nextest does not print: that a test has begun, and which of the skipped tests are marked #[ignore].

report=$1
shift
program=${1##*/}
# Older releases do not give the binary's id.
origin="${CARGO_PKG_NAME-} ${program%-*} ${NEXTEST_BINARY_ID:--}"

case " $* " in
  *" --list "*"--ignored "*)
    tests=$("$@") || exit
    printf 'regreen: listed\n' >>"$report"
    [ -z "$tests" ] || printf '%s\n' "$tests" | while IFS= read -r line; do
      printf 'regreen: ignored %s %s\n' "$origin" "${line%: *}" >>"$report"
      printf '%s\n' "$line"
    done
    exit 0
    ;;
  " $1 --exact "*) printf 'regreen: began %s %s\n' "$origin" "$3" >>"$report" ;;
esac
exec "$@"
