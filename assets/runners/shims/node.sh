#!/bin/sh
# Puts the probe back into a NODE_OPTIONS that a script of package.json has replaced.
# shellcheck source=assets/runners/shims/common.sh
. "${0%/*}/../common.sh"

case ${NODE_OPTIONS-} in
  *"$probes/node/"*) ;;
  *) wanted && export NODE_OPTIONS="--require \"$probes/node/preload.cjs\" ${NODE_OPTIONS-}" ;;
esac
exec node "$@"
