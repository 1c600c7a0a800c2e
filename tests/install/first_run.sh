#!/usr/bin/env bash
# usage: first_run.sh BUILD
# The plugins that a first `./dev run` would build are enough for the quickstart, and are not all there are.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd -P)
built=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A checkout in which nothing was built yet.
cp "$checkout/dev" "$scratch"
ln -s "$checkout/plugins" "$scratch"
# shellcheck source=/dev/null
source "$scratch/dev" --help >/dev/null

mkdir -p "$scratch/partial/bin" "$scratch/partial/lib/fovea/plugins"
cp "$built/bin/fovea" "$scratch/partial/bin"
for target in $(needed_plugins "$checkout/configs/quickstart.toml"); do
    ln -s "$built/lib/fovea/plugins/$target".{so,json} "$scratch/partial/lib/fovea/plugins"
done
"$scratch/partial/bin/fovea" check "$checkout/configs/quickstart.toml"
[ ! -e "$scratch/partial/lib/fovea/plugins/task-train.so" ]
