# shellcheck shell=bash
# Gets the regreen that matches the action's source. Needs api.sh and releases.sh.

# Prints OWNER/NAME, or nothing. With `uses: ./path` the runner names no repository, but the folder's clone may.
action_repository() {
  local url
  if [[ -n $REGREEN_ACTION_REPOSITORY ]]; then
    echo "$REGREEN_ACTION_REPOSITORY"
  elif url=$(git -C "${root:?}" config remote.origin.url) && [[ $url == "$GITHUB_SERVER_URL"/* ]]; then
    url=${url#"$GITHUB_SERVER_URL"/}
    echo "${url%.git}"
  fi
}

build_from_source() {
  echo "Building regreen from source, because $1."
  env -u GITHUB_TOKEN -u REGREEN_ACTION_KEY "$root/scripts/setup"
  program=$root/build/regreen
}

verify_checksum() {
  local name=$1 sum listed expected='' actual
  while read -r sum listed; do
    if [[ ${listed#\*} == "$name" ]]; then expected=$sum; fi
  done <"${scratch:?}/SHA256SUMS"
  actual=$(sha256sum <"$scratch/$name")
  [[ ${actual%% *} == "$expected" ]] ||
    die "the checksum of $name is ${actual%% *}, but the release's SHA256SUMS has ${expected:-none}"
}

# Sets $program.
install_regreen() {
  local repository name
  repository=$(action_repository)
  name=regreen-${version:?}-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
  if [[ -z $repository ]]; then
    build_from_source "the action's folder names no repository on this server"
    return
  fi

  request GET "$GITHUB_API_URL/repos/$repository/releases/tags/v$version"
  if [[ ${status:?} == 40[34] ]]; then
    build_from_source "$repository has no release v$version that the token may read"
    return
  fi
  require_success "the request for release v$version of $repository"
  read_json
  read_assets
  if [[ -z ${assets["$name"]-} || -z ${assets["${digest_asset:?}"]-} ]]; then
    build_from_source "release v$version lacks $name or $digest_asset"
    return
  fi
  download_asset "$repository" "$digest_asset"
  if [[ $(<"$scratch/$digest_asset") != "$("$root/scripts/github/source-digest")" ]]; then
    build_from_source "the action's source differs from release v$version"
    return
  fi

  download_asset "$repository" SHA256SUMS
  download_asset "$repository" "$name"
  verify_checksum "$name"
  program=$scratch/regreen
  install "$scratch/$name" "$program"
  if "$program" --version >/dev/null; then
    echo "Downloaded $name from $repository, and verified its checksum."
  else
    build_from_source "$name does not run on this system"
  fi
}
