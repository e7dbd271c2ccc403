#!/usr/bin/env bash
# Runs any jmt command, or `test`, from .venv, and installs there what the command needs.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
environment="$root/.venv"

# Installs the project with an extra, unless that was done for this place and these requirements.
install() {
  local stamp="$environment/.installed-$1" wanted
  wanted=$( (echo "$root"; cat "$root/pyproject.toml" "$root/requirements.txt") | cksum)
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return
  if [[ ! -x $environment/bin/pip ]]; then
    local python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
      echo "run.sh: jmt needs Python 3.11 or later; name one with PYTHON=..." >&2
      exit 2
    fi
    "$python" -m venv "$environment"
  fi
  echo "Installing jmt ($1) into .venv, once." >&2
  local project=.
  [[ $1 == base ]] || project=".[$1]"
  (cd "$root" && "$environment/bin/python" -m pip install --quiet -r requirements.txt -e "$project") >&2 </dev/null
  echo "$wanted" >"$stamp"
}

case "${1:-}" in
  test)
    install test
    cd "$root"
    exec "$environment/bin/python" -m pytest "${@:2}"
    ;;
  install) # jmt calls this for an extra that it turns out to need.
    install "${2:-base}"
    exit
    ;;
  *) install base ;;
esac
JMT_COMMAND="bash $0" JMT_RUN_SCRIPT="$root/run.sh" exec "$environment/bin/python" -P -m jmt "$@"
