#!/usr/bin/env bash
# freeze.sh PROGRAM VERSION: stores what a released `fovea` writes, in the folder VERSION beside this script.
set -euo pipefail
fovea=$(realpath "$1")
here=$(cd "$(dirname "$0")" && pwd -P)
frozen=$here/$2
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$here/configs" .

run() {
    "$fovea" run "configs/$1.toml" --threads 1 --quiet "${@:2}" >/dev/null
}

# As files, since another processor may draw the eyes with other last bits.
run perturb 'data={type="phantom", count=12, size=32}' --out drawn
mv drawn/images photos
rm -r drawn
{
    echo image,label,patient
    for file in photos/*/*.png; do
        name=${file#photos/}
        echo "$name,${name%/*},$((10#$(basename "$file" .png) / 2))"
    done
} >photos/labels.csv

for name in perturb classifier detector calibrate predict evaluate evaluate-detector robustness explain minimize compare \
    lesion-finder evaluate-lesion-finder threshold evaluate-threshold gate document; do
    run "$name" --out "runs/$name"
done

run review 'task.answers=[]' --out page
python3 - <<'END'
import json
import re

review = json.load(open("page/summary.json"))["review"]
cases = re.findall(r'"id":"([0-9a-f]{12})"', open("page/review.html").read())
answers = [{"case": case, "unreadable": [2] if i == 0 else []} for i, case in enumerate(cases)]
sheet = {"format": 1, "review": review, "reviewer": "test", "saved": "2000-01-01T00:00:00Z", "made_up": True}
json.dump(sheet | {"answers": answers}, open("answers.json", "w"))
END
rm -r page
run review --out runs/review

for name in evaluate robustness; do
    for shard in 0 1; do run "$name" --shard "$shard/2" --out "shards/$name/$shard"; done
done

# The test cuts the other runs short itself. A training also leaves a checkpoint.
"$fovea" run configs/classifier.toml task.epochs=40 task.checkpoint_seconds=0 --threads 1 --quiet --out interrupted >/dev/null &
until grep -qs '"epoch/' interrupted/records.jsonl; do sleep 0.01; done
kill -TERM $!
wait $! || [ $? = 130 ]

# Pages are written anew by every run, and would be most of the bytes.
find . -name '*.html' -delete
rm -r configs
grep -rlIF "$work" . | xargs sed -i "s|$work|@FOLDER@|g"
mkdir "$frozen"
cp -r . "$frozen"
