# shellcheck shell=sh disable=SC2154 # the variables of common.sh
# Sourced by cargo.sh. Records what `cargo nextest run` prints. Its JSON and JUnit reports come too late for a hang,
# and leave out what a passing test printed, which shows whether that test reached its end.

start_report nextest cargo
echo nextest >>"$report"
record_layout

# Cargo takes one target runner only, and the user's own comes first.
has_target_runner() {
  case " $* " in *.runner*=*) return 0 ;; esac
  env | grep -q '^CARGO_TARGET_[A-Z0-9_]*_RUNNER=' && return
  set -- "${CARGO_HOME:-$HOME/.cargo}"
  folder=$PWD/
  while [ -n "$folder" ]; do
    set -- "$@" "$folder.cargo"
    folder=${folder%/}
    folder=${folder%"${folder##*/}"}
  done
  for folder; do grep -Eqs '^[^#]*runner"? *=' "$folder/config.toml" "$folder/config" && return; done
  return 1
}
runner="target.'cfg(all())'.runner=['sh', '''$probes/shims/nextest_runner.sh''', '''$report''']"
! has_target_runner "$@" || runner=

only=$(printf %s "${REGREEN_ONLY-}" | sed 's/[\\),]/\\&/g')

# nextest refuses an option that is given twice, so the user's give way.
case " $* " in *" -- "*) ;; *) set -- "$@" -- ;; esac
is_value=
for argument; do
  shift
  [ -z "$is_value" ] || { is_value='' && continue; }
  case ${REGREEN_ONLY:+alone}${argument%%=*} in
    # Filtersets add up, and a partition counts only the tests that they leave.
    alone-E | alone--filterset | alone--filter-expr | alone--partition)
      [ "$argument" != "${argument%%=*}" ] || is_value=1
      continue
      ;;
    alone-E*) continue ;;
  esac
  case ${argument%%=*} in
    --fail-fast | --ff | --no-fail-fast | --nff | --no-output-indent) ;;
    --no-capture | --nocapture) export NEXTEST_TEST_THREADS=1 ;;
    --max-fail | --color | --status-level | --final-status-level | --failure-output | --success-output)
      [ "$argument" != "${argument%%=*}" ] || is_value=1
      ;;
    --)
      set -- "$@" --no-fail-fast --color=never --status-level=all --final-status-level=fail \
        --failure-output=immediate --success-output=immediate ${runner:+--config "$runner"} \
        ${only:+-E "test(=$only)"} --
      ;;
    *) set -- "$@" "$argument" ;;
  esac
done
unset NEXTEST_NO_OUTPUT_INDENT

# Copies each line to the report, and shows all but the output of passing tests.
record_lines() {
  is_hidden=
  while IFS= read -r line || [ -n "$line" ]; do
    case $line in
      *" SLOW [>"*) continue ;; # it would count as progress, and a test that hangs would never look silent
      "info: using target runner "*nextest_runner.sh*) continue ;;
      "        PASS ["* | "  TRY "?" PASS ["*) is_hidden=1 && printf '%s\n' "$line" ;;
      ????????????" ["* | ─*) is_hidden= ;;
    esac
    printf '%s\n' "$line" >&3
    [ -n "$is_hidden" ] || printf '%s\n' "$line"
  done 3>>"$report"
}

{ recorded cargo "$@" 2>&1 >&4 4>&- | record_lines >&2; } 4>&1
exit_as_recorded
