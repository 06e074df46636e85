#!/bin/sh
# Installs the Debian packages $3... over the host image's tree $2, and leaves all that this changed in $1/files.
# Runs in mount and process namespaces of its own.
set -eu
folder=$1 base=$2
shift 2
root=$folder/root

mkdir "$root" "$folder/files" "$folder/work"
mount -t overlay overlay -o "lowerdir=$base,upperdir=$folder/files,workdir=$folder/work" "$root"
mount -t proc -o ro proc "$root/proc"
mount --rbind /dev "$root/dev"
for scratch in run tmp var/lib/apt/lists var/cache/apt; do mount -t tmpfs tmpfs "$root/$scratch"; done
mount --bind /etc/resolv.conf "$root/etc/resolv.conf"
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
chmod 0755 "$root/usr/sbin/policy-rc.d"

DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8 TMPDIR=/tmp chroot "$root" sh -c \
  'apt-get -qq update && apt-get -qq -o Dpkg::Use-Pty=0 -o Dpkg::Options::=--force-unsafe-io install --no-install-recommends "$@"' \
  sh "$@" >"$folder/log" 2>&1 || { tail -n 20 "$folder/log" >&2; exit 1; }

rm "$root/usr/sbin/policy-rc.d"
# A host gets its identity when it first boots.
rm -f "$folder/files/etc/machine-id" "$folder/files/var/lib/dbus/machine-id" "$folder"/files/etc/ssh/ssh_host_*
# These mark removed files, and mean nothing outside an overlay.
find "$folder/files" -type c -delete
