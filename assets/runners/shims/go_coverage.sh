#!/bin/sh
# go_coverage.sh REPORTS PROGRAM ARGUMENT... runs a package's test program as `go test` asks, which gives the outcomes.
# Go keeps one set of counters for a whole run, so it then runs each top-level test again, alone, for its lines.

reports=$1 program=$2
shift 2
scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT

{
  "$program" "$@" 2>&1
  echo $? >"$scratch/status"
} | tee "$scratch/output"

for argument; do
  shift
  case $argument in
    -test.run=* | -test.v=* | -test.count=* | -test.bench=* | -test.fuzz=*) ;;
    -test.coverprofile=* | -test.gocoverdir=* | -test.testlogfile=*) ;;
    *) set -- "$@" "$argument" ;;
  esac
done

package=$(go list -e -f '{{.ImportPath}}')
go list -m -f '{{.Path}} {{.Dir}}' >"$scratch/modules"
report=$reports/go-$$.events

# measure NAME PATTERN ARGUMENT... leaves the counts in the file NAME.
measure() {
  profile=$scratch/$1 pattern=$2
  shift 2
  : >"$profile"
  "$program" "-test.run=$pattern" "-test.coverprofile=$profile" "$@" >/dev/null 2>&1 </dev/null
}

emit() { awk -v title="$1" -f "${0%/*}/go_coverage.awk" "$scratch/modules" "$2" "$3" >>"$report"; }

measure start-up '^$' "$@"
emit '' /dev/null "$scratch/start-up"
tr -d '\026' <"$scratch/output" | sed -n 's|.*=== RUN   \([^/ ]*\)$|\1|p' | sort -u | while read -r name; do
  measure test "^$name\$" "$@"
  emit "$package.$name" "$scratch/start-up" "$scratch/test"
done
printf '{"event":"coverage"}\n{"event":"finish"}\n' >>"$report"

read -r status <"$scratch/status"
exit "$status"
