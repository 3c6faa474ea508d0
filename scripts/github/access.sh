# shellcheck shell=bash
# Who may start a run. `regreen github` checks the same and more; this check only comes before the download or build.

ignore_event() {
  echo "Nothing was started: $1."
  echo status=unchanged >>"$GITHUB_OUTPUT"
  exit 0
}

sender_may_write() {
  [[ -n $EVENT_SENDER ]] || return 1
  request GET "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/collaborators/$(url_encoded "$EVENT_SENDER")/permission"
  [[ ${status:?} != 404 ]] || return 1
  require_success "the request for the permission of $EVENT_SENDER"
  read_json
  [[ ${json['/permission']-} == @(admin|write) ]]
}

# An issue form adds the label for anyone, who then expects an answer.
explain_refusal() {
  local text
  text=$(<"${root:?}/assets/github/no_write_access.md")
  send_json POST "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$EVENT_ISSUE/comments" \
    "{\"body\": \"<!-- regreen -->\\n$text\"}"
  require_success 'a comment'
}

# Ends the step unless the event may start a run.
check_access() {
  # Verifying writes nothing, so it is open to all, and only those who may write can cause the other events here.
  [[ $INPUT_MODE != verify ]] || return 0
  case $GITHUB_EVENT_NAME in
    pull_request | pull_request_target | workflow_dispatch | schedule | push | repository_dispatch) return 0 ;;
    issues)
      [[ -n $INPUT_ISSUE_NUMBER || $EVENT_LABEL == @(regreen|regreen:?*|test-prof) ]] ||
        ignore_event "the label is not regreen's"
      ;;
  esac
  if sender_may_write; then return 0; fi
  if [[ $GITHUB_EVENT_NAME == issues && $INPUT_MODE != shard ]]; then explain_refusal; fi
  ignore_event "$EVENT_SENDER may not write to this repository"
}
