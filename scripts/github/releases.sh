# shellcheck shell=bash
# What scripts/release and the action agree on about a release. Needs api.sh, and $root for regreen's source.

[[ $(<"${root:?}/CMakeLists.txt") =~ project\(regreen\ VERSION\ ([0-9.]+) ]] || die 'CMakeLists.txt gives no version'
# shellcheck disable=SC2034 # for the scripts that load this file
version=${BASH_REMATCH[1]}

# Holds the output of scripts/github/source-digest. It is uploaded last, so a release that has it is complete.
# shellcheck disable=SC2034
digest_asset=SOURCE_SHA256

declare -A assets

# Puts the ids of the assets of the release in $json into $assets, by name.
read_assets() {
  local index
  assets=()
  for ((index = 0; ; index++)); do
    [[ -n ${json["/assets/$index/id"]-} ]] || break
    assets["${json["/assets/$index/name"]}"]=${json["/assets/$index/id"]}
  done
}

# usage: download_asset REPOSITORY NAME
# Writes $scratch/NAME. Unlike the browser's URL, the API also serves private repositories.
download_asset() {
  [[ -n ${assets["$2"]-} ]] || die "the release of $1 has no $2"
  request GET "$GITHUB_API_URL/repos/$1/releases/assets/${assets["$2"]}" --header 'Accept: application/octet-stream'
  require_success "the download of $2"
  mv "${response:?}" "${scratch:?}/$2"
}
