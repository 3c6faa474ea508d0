#!/bin/sh
# Has Maven run to the end without asking anything. Its JUnit reports are collected afterwards.
# shellcheck source=assets/runners/shims/common.sh
. "${0%/*}/../common.sh"

case " $* " in
  *" -DskipTests"* | *" -Dmaven.test.skip"*) exec mvn "$@" ;;
  *[\ :]test\ * | *" package "* | *" integration-test "* | *" verify "* | *" install "*) wanted || exec mvn "$@" ;;
  *) exec mvn "$@" ;;
esac
start_report maven maven
case " $* " in *" -Dtest="*"#"* | *" -Dgroups="* | *" -DexcludedGroups="*) note_filter ;; esac

exec mvn "$@" --batch-mode --no-transfer-progress --fail-at-end -Dsurefire.skipAfterFailureCount=0 \
  -DtrimStackTrace=false ${REGREEN_ONLY:+"-Dtest=$REGREEN_ONLY" -Dsurefire.failIfNoSpecifiedTests=false}
