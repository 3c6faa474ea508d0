#!/bin/sh
# Puts the probes back on a PYTHONPATH that a script or a Makefile has replaced.
# shellcheck source=assets/runners/shims/common.sh
. "${0%/*}/../common.sh"

case :${PYTHONPATH-}: in
  *:"$probes/python":*) ;;
  *) wanted && export PYTHONPATH="$probes/python${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
exec "${0##*/}" "$@"
