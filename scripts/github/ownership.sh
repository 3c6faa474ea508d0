# shellcheck shell=bash
# In a container job the checkout belongs to the runner's user, and git refuses it for its dubious ownership.

trusted_config=${scratch:?}/safe-directories

list_as_safe() {
  local folder entry
  folder=$(realpath "$1")
  git config --file "$trusted_config" --add safe.directory "$folder"
  while IFS= read -rd '' entry; do
    if [[ ${entry%% *} == 160000 && -e $folder/${entry#*$'\t'}/.git ]]; then list_as_safe "$folder/${entry#*$'\t'}"; fi
  done < <(git -C "$folder" ls-files --stage -z 2>/dev/null)
}

# Lets git use these checkouts and their submodules. Before 2.38, git takes safe.directory from no variable or flag,
# so the global configuration includes a temporary file.
trust_checkouts() {
  local folder
  for folder; do
    if [[ ! -e $folder/.git ]] || git -C "$folder" rev-parse 2>/dev/null; then continue; fi
    [[ -e $trusted_config ]] || git -C / config --global --add include.path "$trusted_config"
    list_as_safe "$folder"
  done
}

end_trust() {
  [[ ! -e $trusted_config ]] || git -C / config --global --unset include.path "/${scratch##*/}/"
}
