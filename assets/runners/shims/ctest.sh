#!/bin/sh
# Has CTest run to the end and write a JUnit report.
# shellcheck source=assets/runners/shims/common.sh
. "${0%/*}/../common.sh"

wanted || exec ctest "$@"
case " $* " in *" -N "* | *" --show-only"* | *" --version "* | *" --help"* | *" -S "*) exec ctest "$@" ;; esac
case " $* " in *" -"[RELI]\ * | *" -LE "* | *"-regex "*) note_filter ;; esac
for argument; do
  shift
  [ "$argument" = --stop-on-failure ] || set -- "$@" "$argument"
done

# CTest writes one report only, and the user's own is collected afterwards.
case " $* " in *" --output-junit "*) unset REGREEN_REPORTS GTEST_OUTPUT && exec ctest "$@" ;; esac

start_report ctest ctest
exec ctest "$@" --output-junit "$report" ${REGREEN_ONLY:+-R "$REGREEN_ONLY"}
