#!/usr/bin/env bash
# Builds the wheel, installs it beside PyPI's torch, timm and OpenCV in a virtual environment outside the checkout, and
# runs tests/python, the guide's examples and its notebook there. pytest's flags follow.
set -euo pipefail
cd "$(dirname "$0")/.."

# For its function `environment`, and its `root` and `cache`.
# shellcheck source=dev
source ./dev --help >/dev/null

# PyPI's opencv-python needs these of the system.
system=$(/sbin/ldconfig --print-cache)
if [[ $system != *libGL.so.1* || $system != *libglib-2.0.so.0* ]]; then
    sudo=()
    if [ "$(id -u)" != 0 ]; then sudo=(sudo); fi
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends libgl1 libglib2.0-0
fi

wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
./dev wheel "$wheels"
du -h "$wheels"/*.whl
if find "$wheels" -size +100000000c | grep .; then
    echo "error: PyPI takes no file over 100 MB" >&2
    exit 1
fi

# PyTorch takes some 6 GB, so the environment is kept. Only Fovea is installed anew.
venv=$cache/python-$(sha256sum <tests/python/requirements.txt | cut -c1-12)
install=("$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile)
if [ ! -e "$venv/.complete" ]; then
    "$(environment wheel .ci/wheel-environment.yml)/bin/python" -m venv --clear "$venv"
    "${install[@]}" --requirement tests/python/requirements.txt
    touch "$venv/.complete"
fi
"${install[@]}" --force-reinstall --no-deps "$wheels"/*.whl
"${install[@]}" "$wheels"/*.whl

unset FOVEA_ENGINE
FOVEA_WHOLE_ENGINE=$root/build/bin/fovea PYTHONPATH=$root/tests PATH=$venv/bin:$PATH pytest tests/python "$@"
