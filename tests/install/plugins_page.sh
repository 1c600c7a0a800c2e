#!/usr/bin/env bash
# usage: plugins_page.sh BUILD FALLBACK_BIN
# Follows docs/plugins.md word for word in an empty directory, and looks at what each kind's run left.
# shellcheck source=tests/install/outsider.sh
source "$(dirname "$0")/outsider.sh"

shell_blocks plugins.md >"$scratch/page.sh"
# Nearly all the time is the compiler's, so it does not optimise, and under ./dev it remembers.
quick=(CMAKE_BUILD_TYPE=Unoptimised)
if [ -n "${CCACHE_DIR:-}" ] && [ -x "$2/ccache" ]; then
    quick+=("CMAKE_CXX_COMPILER_LAUNCHER=$2/ccache" "CCACHE_DIR=$CCACHE_DIR" "CCACHE_BASEDIR=$scratch")
fi
as_outsider "$1/bin" "$2" env "${quick[@]}" bash -eux "$scratch/page.sh" 2>&1 | tee "$scratch/log"

[ "$(grep -c '^100% tests passed.* out of 2$' "$scratch/log")" = 9 ] || fail "not every project passed its two tests"
holds "$scratch/log" "The thickest veil"
holds tint/runs/experiment/images.csv red_gain,blue_gain
holds tint/runs/experiment/report.html tint
grep -Eq ',(robust|broken),' tint/runs/experiment/images.csv || fail "the perturbation was never searched"
holds tint/runs/veil/images.csv thickness
for kind in model dataset decoder optimizer calibrator explainer task; do
    holds "my-$kind/runs/experiment/report.html" "my-$kind"
    holds "my-$kind/runs/experiment/summary.json" "$kind/my-$kind\": \"0.1.0\""
done
holds my-reporter/runs/experiment/report.md '|---|'

# A decoder's files are listed by their extension or their first bytes, and a table finds them by name.
cp my-decoder/sample.eye my-decoder/unnamed
printf 'image,label\nsample,normal\n' >labels.csv
decode() { "$1/bin/fovea" run my-decoder/experiment.toml --plugin-dir my-decoder/build --out decoded --fresh "${@:2}"; }
decode "$1" data.path=my-decoder data.labelled=false 'data.exclude=build'
holds decoded/images.csv unnamed
decode "$1" 'data={ type = "table", path = "labels.csv", images = "my-decoder" }'
holds decoded/images.csv sample.eye,normal

# Branin's function has the least value 0.3979. Half of the 12 phantom eyes have lesions, two to a patient.
holds my-optimizer/runs/experiment/summary.json '"best": 0.39'
grep -Eq '^dr +6 +3$' "$scratch/log" || fail "the task did not count 6 eyes of 3 patients"
if ldd ./*/build/*.so | grep -E 'torch|opencv|boost|libfmt'; then fail "a plugin links one of Fovea's libraries"; fi

# A run that is older than its plugin says so when it is resumed.
touch -d 2001-01-01 tint/runs/veil/records.jsonl
"$1/bin/fovea" run tint/experiment.toml --plugin-dir tint/build --out tint/runs/veil >"$scratch/again" 2>&1
holds "$scratch/again" "was built after the run"
