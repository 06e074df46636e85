#!/bin/sh
# Serves the Docker API by Podman on $1/engine.sock, with the image store $2, until standard input closes.
# Runs as process 1 of new network, mount and process namespaces, so no link, mount or process outlives it.
set -eu
dir=$1

read -r outer_pid _ </proc/self/stat
mount -t proc proc /proc
# Podman keeps locks, leases and container state here; other labs and the machine's own Podman keep theirs.
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /dev/shm
ip link set lo up
# A bridge's hardware address changes as hosts come and go: have it tell the ones that stay.
echo 1 >/proc/sys/net/ipv4/conf/default/arp_notify

export CONTAINERS_CONF="$dir/containers.conf" CONTAINERS_STORAGE_CONF="$dir/storage.conf"
cat >"$CONTAINERS_STORAGE_CONF" <<CONF
[storage]
driver = "overlay"
graphroot = "$dir/storage"
runroot = "/run/storage"
[storage.options]
additionalimagestores = ["$2"]
CONF
cat >"$CONTAINERS_CONF" <<CONF
[containers]
# Podman's defaults would raise the limits, which a sandboxed root may not do.
default_ulimits = ["nofile=$(ulimit -Hn):$(ulimit -Hn)", "nproc=4096:4096"]
log_driver = "k8s-file"
pids_limit = 0
[network]
network_backend = "netavark"
network_config_dir = "$dir/networks"
[engine]
# crun refuses a mix of cgroup v1 and v2.
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
CONF

podman system service --time 0 "unix://$dir/engine.sock" >"$dir/engine.log" 2>&1 &
if ! timeout 30 sh -c 'until [ -S "$0" ]; do sleep 0.02; done' "$dir/engine.sock"; then
  cat "$dir/engine.log" >&2
  exit 1
fi
echo "$outer_pid"

read -r _ || true
# Control groups belong to no namespace, so the hosts are removed rather than just left to die.
podman rm --all --force --time 0 >/dev/null
