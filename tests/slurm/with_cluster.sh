#!/usr/bin/env bash
# Run a command beside a real two-node SLURM. It needs root or sudo, and apt if SLURM is missing.
# The daemons live in namespaces of their own, so they reach no network and end with the command.
set -euo pipefail
export PATH="$PATH:/usr/sbin:/sbin"

if [[ $EUID != 0 ]]; then
    exec sudo "$0" "$@"
fi

if [[ $$ != 1 ]]; then
    if ! type slurmctld slurmd sbatch munged ip >/dev/null 2>&1; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            slurmctld slurmd slurm-client munge iproute2 >/dev/null
        systemctl disable --now slurmctld slurmd munge 2>/dev/null || true
    fi
    # slurmctld binds every address, and `ip netns exec` would hide the cgroups from slurmd.
    exec unshare --net --mount --pid --mount-proc --fork --kill-child bash "$0" "$@"
fi

home=$(mktemp -d)
trap 'kill -KILL -1; rm -rf "$home"' EXIT  # as process 1, this reaches the namespace alone
chmod 755 "$home"
mkdir "$home"/{etc,state,run,n1,n2}
sed "s|@HOME@|$home|" "$(dirname "$0")/slurm.conf" >"$home/etc/slurm.conf"
mount --bind "$home/etc" /etc/slurm
ip link set lo up
ip addr add 127.0.0.2/8 dev lo  # name look-up fails without a second address

mungekey --create --keyfile "$home/munge.key"
munged --key-file "$home/munge.key" --socket "$home/run/munge.sock" --log-file "$home/munge.log" \
    --pid-file "$home/run/munge.pid" --seed-file "$home/run/seed"
slurmctld
slurmd -N n1
slurmd -N n2
timeout -k 5 60 srun --quiet --nodes 2 true

"$@"
