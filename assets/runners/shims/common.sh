# shellcheck shell=sh
# Sourced by each shim. A shim stands first on PATH under its program's name, in a folder of its own.

probes=${0%/shims/*}

# From here on the name means the real program.
rest=$PATH: kept=
while [ -n "$rest" ]; do
  [ "${rest%%:*}" = "${0%/*}" ] || kept=$kept:${rest%%:*}
  rest=${rest#*:}
done
PATH=${kept#:}

wanted() { [ -n "${REGREEN_REPORTS-}" ]; }

# start_report RUNNER EXTENSION creates $report. Runners that the tests start then write no report.
start_report() {
  [ "${REGREEN_ONLY_RUNNER-$1}" = "$1" ] || exit 0
  extension=$2
  set -- "$REGREEN_REPORTS"/*
  [ -e "$1" ] || shift
  number=$#
  until report=$REGREEN_REPORTS/$number.$extension && (set -C && : >"$report") 2>/dev/null; do
    [ -e "$report" ] || exit 1
    number=$((number + 1))
  done
  unset REGREEN_REPORTS GTEST_OUTPUT
}

note_filter() { : >"$probes/filtered"; }

# recorded COMMAND... runs the command, and leaves its status for exit_as_recorded, since a pipeline drops it.
recorded() {
  "$@"
  echo $? >"$report.status"
}

exit_as_recorded() {
  read -r status <"$report.status"
  exit "$status"
}
