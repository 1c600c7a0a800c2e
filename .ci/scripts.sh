#!/usr/bin/env bash
# Runs the examples of docs/running.md, and tests the schemas on real configs and summaries. pytest's flags follow.
set -euo pipefail
cd "$(dirname "$0")/.."

# For its functions `build` and `environment`.
# shellcheck source=/dev/null
source ./dev --help >/dev/null

build all
prefix=$(environment scripts .ci/scripts-environment.yml)
PYTHONPATH=$PWD/tests "$prefix/bin/python" -m pytest tests/scripts "$@"
