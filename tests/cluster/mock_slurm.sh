#!/usr/bin/env bash
# Stands in for sbatch, squeue, scancel and scontrol, as links of those names in a folder that also keeps its state.
# No job runs until a test calls it as `start JOB`, with JOB as in the queue: 2, or 1_0 for a task of an array.
set -euo pipefail
state=$(dirname "$0")
touch "$state/queue" "$state/calls"

leave_queue() {
    sed -i -E "/^$1(_[0-9]+)? /d" "$state/queue"
}

case ${0##*/} in
sbatch)
    if [[ " $* " == *" --partition=none "* ]]; then
        echo "sbatch: error: invalid partition specified: none" >&2
        exit 1
    fi
    echo "$*" >>"$state/calls"
    id=$(wc -l <"$state/calls")
    script=${!#}
    cp "$script" "$state/script-$id"
    ranges=$(sed -n 's/^#SBATCH --array=\([-,0-9]*\).*/\1/p' "$script")
    if [ -z "$ranges" ]; then echo "$id PENDING $script" >>"$state/queue"; fi
    for range in ${ranges//,/ }; do
        for task in $(seq "${range%-*}" "${range#*-}"); do echo "${id}_$task PENDING $script" >>"$state/queue"; done
    done
    echo "$id;mock"
    ;;
squeue) cat "$state/queue" ;;
scontrol) printf 'MaxArraySize            = 1001\nMaxJobCount             = 10000\n' ;;
scancel) leave_queue "$1" ;;
start)
    leave_queue "$1"
    cd /
    env -i PATH="$PATH" SLURM_CPUS_PER_TASK=3 SLURM_ARRAY_TASK_ID="${1#*_}" bash "$state/script-${1%_*}" >>"$state/log" 2>&1
    ;;
esac
