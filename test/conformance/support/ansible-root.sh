#!/bin/sh
# Runs the command $3... in the tree that the overlay layers $1 make up, in the current folder, with $2 as ~/.ssh.
# Runs in mount and process namespaces of its own. Only /tmp, TMPDIR and the current folder are the machine's.
set -eu
layers=$1 ssh=$2
shift 2
root=/run/ansible/root

ip link set lo up
mount -t tmpfs tmpfs /run
mkdir -p "$root" /run/ansible/upper /run/ansible/work
mount -t overlay overlay -o "lowerdir=$layers,upperdir=/run/ansible/upper,workdir=/run/ansible/work" "$root"
mount -t proc -o ro proc "$root/proc"
mount --rbind /dev "$root/dev"
for shared in /tmp "${TMPDIR:-/tmp}" "$PWD"; do mount --mkdir --bind "$shared" "$root$shared"; done
[ -z "$ssh" ] || mount --mkdir --bind "$ssh" "$root/root/.ssh"

# Ansible refuses the non-blocking streams that Node.js hands on.
exec chroot "$root" env -C "$PWD" HOME=/root LC_ALL=C.UTF-8 PATH=/usr/sbin:/usr/bin python3 -c \
  'import os, sys; [os.set_blocking(fd, True) for fd in (0, 1, 2)]; os.execvp(sys.argv[1], sys.argv[1:])' "$@"
