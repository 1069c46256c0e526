#!/usr/bin/env bash
# Runs a command with a private network that has only loopback, since Slurm and mpirun listen on
# every interface. The private mounts let a test make a small disk.
set -euo pipefail
as_root=()
((EUID == 0)) || as_root=(--map-root-user)
PATH=$PATH:/usr/sbin:/sbin
# Without the second address, names do not resolve.
exec unshare "${as_root[@]}" --net --uts --mount bash -c \
  'hostname localhost && ip link set lo up && ip addr add 127.0.0.2/8 dev lo && exec "$@"' isolated "$@"
