#!/bin/sh
# Loads the probe into a tox whose script has Python ignore PYTHONPATH, as the scripts of pipx do.
# shellcheck source=assets/runners/shims/common.sh
. "${0%/*}/../common.sh"

wanted || exec tox "$@"
script=$(command -v tox) && IFS= read -r first_line <"$script"
case ${first_line-} in
  '#!/'*python*' -E')
    python=${first_line#??}
    exec "${python% -E}" -E "$probes/python/regreen_tox.py" "$script" "$@"
    ;;
esac
case :${PYTHONPATH-}: in
  *:"$probes/python":*) ;;
  *) export PYTHONPATH="$probes/python${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
exec tox "$@"
