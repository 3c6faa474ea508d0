#!/bin/sh
# Records `go test` as JSON, and shows it as text unless JSON was asked for.
# shellcheck source=assets/runners/shims/common.sh
. "${0%/*}/../common.sh"

case " $* " in
  *" -c "* | *" -list"* | *" -h "*) exec go "$@" ;;
  " test "* | " -C "*" test "*) wanted || exec go "$@" ;;
  *) exec go "$@" ;;
esac
start_report go go

case " $* " in *" -json "*) raw=1 ;; esac
count=-count=1 # any count turns the cache off
case " $* " in *" -count"[\ =]*) count= ;; esac
case " $* ${GOFLAGS-}" in *" -run"[\ =]* | *" -skip"[\ =]*) note_filter ;; esac

# The added flags go last, so that they win, but before those that are meant for the test program.
case " $* " in *" -args "*) ;; *) set -- "$@" -args ;; esac
for argument; do
  shift
  case $argument in
    -v | -v=true) ;; # beside -json, it loses the result of a test that prints no final newline
    -args) set -- "$@" -json -failfast=false ${count:+"$count"} ${REGREEN_ONLY:+"-run=$REGREEN_ONLY"} -args ;;
    *) set -- "$@" "$argument" ;;
  esac
done

{
  printf '{"Action":"folder","Dir":"%s"}\n' "$(pwd -P)"
  go list -m -f '{"Action":"module","Path":{{printf "%q" .Path}},"Dir":{{printf "%q" .Dir}}}' 2>/dev/null
} >>"$report"
recorded go "$@" | tee -a "$report" | awk -v raw="${raw-}" -f "$probes/shims/go_text.awk"
exit_as_recorded
