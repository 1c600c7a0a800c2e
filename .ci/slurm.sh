#!/usr/bin/env bash
# Runs `fovea submit` through a private one-node Slurm on loopback: one shard is cancelled and submitted again, and the
# merged results must be those of a single run. It needs build/bin/fovea, and root or sudo.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd -P)
if [ "$(id -u)" != 0 ]; then exec sudo "$root/.ci/slurm.sh"; fi
export PATH=$PATH:/usr/sbin
fovea=$root/build/bin/fovea
work=$(mktemp -d)
daemons=()
# No setting of another cluster may reach this one, and every client must ask this one.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
export SLURM_CONF=$work/slurm.conf

fail() {
    echo "error: $*" >&2
    exit 1
}

# wait_until SECONDS COMMAND...
wait_until() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        if ((SECONDS > deadline)); then return 1; fi
        sleep 0.1
    done
}

install_slurm() {
    if type -P slurmctld slurmd sbatch munged >/dev/null; then return; fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        slurmctld slurmd slurm-client munge >/dev/null
}

# A port from $1 up that no socket of this machine uses, by the kernel's own table.
free_port() {
    local port=$1
    while grep -qs "$(printf ':%04X ' "$port")" /proc/net/tcp /proc/net/tcp6; do port=$((port + 1)); done
    echo "$port"
}

# start_daemon COMMAND...: it stays in the foreground, so that its id is known.
start_daemon() {
    "$@" >"$work/$1.log" 2>&1 &
    daemons+=($!)
}

queue_is_empty() {
    local jobs
    jobs=$(squeue --noheader) && [ -z "$jobs" ]
}

node_is_idle() {
    [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

start_slurm() {
    local port
    port=$(free_port $((20000 + RANDOM % 10000)))
    chmod 755 "$work"
    mkdir "$work/state" "$work/spool"
    (umask 077 && head -c 128 /dev/urandom >"$work/munge.key")
    cat >"$SLURM_CONF" <<END
ClusterName=fovea
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmctldPort=$port
SlurmdPort=$(free_port $((port + 1)))
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=localhost Default=YES State=UP
END
    start_daemon munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
        --pid-file="$work/munged.pid" --seed-file="$work/munged.seed"
    wait_until 30 test -S "$work/munge.socket" || fail "munged did not start"
    start_daemon slurmctld -D
    start_daemon slurmd -D -N localhost
    wait_until 60 node_is_idle || fail "the node did not come up"
}

stop_slurm() {
    local status=$? i
    set +e
    if ((${#daemons[@]} == 3)); then
        timeout 10 scancel --partition=test
        wait_until 40 queue_is_empty
    fi
    for ((i = ${#daemons[@]} - 1; i >= 0; i--)); do
        kill "${daemons[i]}"
        wait_until 10 has_ended "${daemons[i]}" || kill -KILL "${daemons[i]}"
    done
    if ((status != 0)); then find "$work" -name '*.log' -exec tail -n 20 --verbose {} + >&2; fi
    rm -rf "$work"
}

# expect TEXT COMMAND...: the command must succeed, and print this line or part of one.
expect() {
    local printed
    printed=$("${@:2}") || fail "${*:2} failed"
    grep -F -- "$1" <<<"$printed" || fail "expected \"$1\" in: $printed"
}

submit() {
    "$fovea" submit eyes.toml --shards 3 --out "$out" --quiet -- --cpus-per-task=1 --time=10 "$@"
}

has_an_image() {
    grep -qs '"key":"image/' "$out/shards/$1/records.jsonl"
}

trap stop_slurm EXIT
trap 'exit 130' INT TERM HUP
[ -x "$fovea" ] || fail "$fovea is missing; run ./dev build"
install_slurm
start_slurm
cd "$work"
out="the lab's 100% \$run"

cat >phantoms.toml <<END
task.type = "perturb"
data = { type = "phantom", count = 18, size = 128 }
perturbation.type = "flip"
END
"$fovea" run phantoms.toml --out phantoms --quiet

# With batches of one, no rounding differs between the runs, and a shard records each image as it goes. Without labels
# every image is searched, so after its first, shard 1 has seconds of work left in which to be cancelled.
cat >eyes.toml <<END
task = { type = "robustness", stop = "budget", batch_size = 1, pictures = 2, maps = 1 }
data = { path = "phantoms/images", labelled = false }
model.weights = "$root/configs/quickstart/model"
perturbation = { type = "illumination", strength = 0.1 }
optimizer = { type = "direct-lsr", max_queries = 800 }
END

echo "== Submitting twice queues each shard once."
expect "submitted shards: 0-2 (job 1)" submit --hold
expect "queued or running merge: job 2" submit --hold
scontrol release 1,2

echo "== A shard is cancelled in the middle of its work, so the merge refuses."
wait_until 300 has_an_image 1 || fail "shard 1 did not start"
scancel 1_1
wait_until 300 queue_is_empty || fail "a job stays in the queue"
expect "unfinished among the 3 shards: 1," cat "$out/slurm/merge.log"

echo "== Submitting again resumes that shard alone."
expect "submitted shards: 1 (job" submit
wait_until 300 queue_is_empty || fail "a job stays in the queue"
expect "resuming the run" cat "$out/slurm/shard-1.log"
expect "nothing to submit" submit

echo "== The results are those of a single run."
"$fovea" run eyes.toml --out single --threads 1 --quiet
cmp single/images.csv "$out/images.csv"
figures() { sed -n '/^  "results"/,/^  ]/p' "$1/summary.json"; }
expect '"verified_accuracy"' figures single >/dev/null
diff <(figures single) <(figures "$out")
echo "Slurm: passed in $SECONDS s."
