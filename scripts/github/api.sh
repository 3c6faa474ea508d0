# shellcheck shell=bash
# GitHub's REST API with only bash, curl and coreutils, since a job's container may have nothing else.
# The caller sets $scratch to a folder of its own.

response=${scratch:?}/response
declare -A json

die() {
  echo "regreen: $*" >&2
  exit 3
}

url_encoded() {
  local LC_ALL=C text=$1 index character
  for ((index = 0; index < ${#text}; index++)); do
    character=${text:index:1}
    if [[ $character == [A-Za-z0-9._~-] ]]; then printf %s "$character"; else printf %%%02X "'$character"; fi
  done
}

# Puts the response's scalars into $json by their paths, such as /assets/0/name. Of the escapes in a string, only
# \", \\ and \/ are decoded.
read_json() {
  local LC_ALL=C IFS=/ syntax token text path=('') brackets=('') is_key=false
  json=()
  while read -rd '"' syntax || [[ -n $syntax ]]; do
    while [[ $syntax =~ ^[[:space:]]*([][{},:]|[^][{},:[:space:]]+)(.*) ]]; do
      token=${BASH_REMATCH[1]} syntax=${BASH_REMATCH[2]}
      case $token in
        '{') path+=('') brackets+=('{') is_key=true ;;
        '[') path+=(0) brackets+=('[') ;;
        '}' | ']') unset 'path[-1]' 'brackets[-1]' && is_key=false ;;
        :) is_key=false ;;
        ,) if [[ ${brackets[-1]} == '[' ]]; then path[-1]=$((path[-1] + 1)); else is_key=true; fi ;;
        *) json["${path[*]}"]=$token ;;
      esac
    done
    # shellcheck disable=SC2162 # without -r, an escaped quote does not end the string
    IFS='' read -d '"' text || break
    if $is_key; then path[-1]=$text; else json["${path[*]}"]=$text; fi
  done <"$response"
}

# Prints how many seconds to wait before the request is repeated, or nothing if it must not be.
delay_before_retry() {
  local method=$1 tries=$2 headers
  headers=$(tr '[:upper:]' '[:lower:]' <"$scratch/headers")
  if [[ $status == 000 || $status == 5* ]]; then
    # A POST may have arrived all the same.
    [[ $method == POST ]] || echo "$tries"
  elif [[ $status != 403 && $status != 429 ]]; then
    return
  elif [[ $headers =~ retry-after:\ *([0-9]+) ]]; then
    echo "${BASH_REMATCH[1]}"
  elif [[ $headers == *'x-ratelimit-remaining: 0'* && $headers =~ x-ratelimit-reset:\ *([0-9]+) ]]; then
    local left=$((BASH_REMATCH[1] - $(date +%s)))
    echo $((left > 0 ? left + 1 : 1))
  elif [[ $status == 429 || $(<"$response") == *'secondary rate'* ]]; then
    echo $((60 * tries))
  fi
}

# usage: send TOKEN METHOD URL [CURL_ARGUMENT...]
# Sets $status and $redirect. The token stays off the command line.
send() {
  local token=$1 method=$2 url=$3 tries result delay
  shift 3
  for tries in 1 2 3 4; do
    : >"$scratch/headers" && : >"$response"
    result=$(curl --disable --silent --show-error --globoff --proto "=https,${GITHUB_API_URL%%:*}" \
      --connect-timeout 30 --speed-limit 1 --speed-time 60 --user-agent regreen \
      --header 'X-GitHub-Api-Version: 2022-11-28' --config - --request "$method" "$@" \
      --dump-header "$scratch/headers" --output "$response" --write-out '%{http_code} %{redirect_url}' \
      --url "$url" < <(echo "${token:+header = \"Authorization: Bearer $token\"}")) || result=000
    read -r status redirect <<<"$result"
    delay=$(delay_before_retry "$method" "$tries")
    [[ -n $delay ]] || return 0
    ((tries < 4)) || die "GitHub did not serve $method ${url%%\?*} in $tries tries; the last status was $status"
    sleep "$delay"
  done
}

# usage: request METHOD URL [CURL_ARGUMENT...]
# Sets $status and writes $response. A redirect that leaves the API is followed without the token.
request() {
  local method=$1 url=$2 token=$GITHUB_TOKEN
  shift 2
  for _ in 1 2 3 4 5; do
    send "$token" "$method" "$url" "$@"
    [[ $method == GET && -n $redirect ]] || return 0
    url=$redirect
    [[ $url == "$GITHUB_API_URL"/* ]] || token=''
  done
}

# usage: require_success WHAT
require_success() {
  [[ $status != 2* ]] || return 0
  json=()
  [[ $(head -c1 "$response") != '{' ]] || read_json
  die "GitHub answered $status to $1. ${json['/message']-}"
}

# usage: send_json METHOD URL BODY
send_json() { request "$1" "$2" --header 'Content-Type: application/json' --data-raw "$3"; }
