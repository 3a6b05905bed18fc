#!/usr/bin/env bash
# Installs the last commit in each way, in a fresh venv outside the checkout, and runs the quick
# preset there. Name some of `git sdist wheel no-ros` to try only those.
set -euo pipefail
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=${SCRATCH:-$(mktemp -d)}
[ -n "${SCRATCH:-}" ] || trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1
git clone --quiet "$repository" clone

for route in ${@:-git sdist wheel no-ros}; do
  echo "== $route"
  "${PYTHON:-python3}" -m venv "$route"
  pip="$route/bin/pip" options=
  case $route in
    git)
      $pip install "git+file://$PWD/clone" ;;
    sdist)
      $pip install build
      "$route/bin/python" -m build --sdist --outdir dist clone >/dev/null
      $pip install dist/elija-*.tar.gz ;;
    wheel)
      $pip wheel --no-deps --wheel-dir dist ./clone
      $pip install dist/elija-*.whl
      test -f "$route/share/elija_bringup/launch/robot.launch.py" ;;
    no-ros) # What pip makes of the markers on macOS or Arm.
      git clone --quiet clone no-ros-clone
      sed -i '/^  "ros-/d' no-ros-clone/pyproject.toml
      $pip install ./no-ros-clone
      options=--in-process ;;
    *)
      echo "There is no route $route." >&2; exit 2 ;;
  esac
  "$route/bin/elija" learn --preset quick --out "$route/run" $options
done
