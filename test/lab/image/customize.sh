#!/bin/sh
# Turns the plain Debian tree at $1 into a lab host. mmdebstrap runs this outside the tree.
set -eu
root=$1
tools=$root/opt/stand-in

# Hosts are privileged containers: nothing in them may act on the machine's kernel, devices or terminals.
for unit in systemd-udevd.service systemd-sysctl.service systemd-modules-load.service systemd-binfmt.service \
  proc-sys-fs-binfmt_misc.automount systemd-pstore.service modprobe@.service getty.target console-getty.service \
  sys-kernel-config.mount sys-kernel-debug.mount sys-kernel-tracing.mount \
  fstrim.timer apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer; do
  ln -sf /dev/null "$root/etc/systemd/system/$unit"
done
mkdir -p "$root/etc/systemd/journald.conf.d"
printf '[Journal]\nReadKMsg=no\nAudit=\n' >"$root/etc/systemd/journald.conf.d/lab.conf"

# A host gets its identity when it first boots.
rm -f "$root"/etc/ssh/ssh_host_* "$root/var/lib/dbus/machine-id"
: >"$root/etc/machine-id"
# Tests fail to log in on purpose, and OpenSSH would lock the controller out for it.
printf 'HostKey /etc/ssh/ssh_host_ed25519_key\nPerSourcePenalties no\n' >"$root/etc/ssh/sshd_config.d/lab.conf"

chroot "$root" useradd --create-home --shell /bin/bash ops
chroot "$root" useradd --create-home --shell /bin/bash guarded
printf 'ops ALL=(ALL:ALL) NOPASSWD: ALL\nguarded ALL=(ALL:ALL) ALL\n' >"$root/etc/sudoers.d/lab"
chmod 0440 "$root/etc/sudoers.d/lab"

# Unpacked rather than installed, so that a host has no unit of theirs and finds none of them on its PATH.
work=$root/tmp/unpacked
mkdir -p "$work" "$tools/bin" "$tools/images"
cd "$work"
APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get -qq -o APT::Sandbox::User=root download \
  etcd-server etcd-client containerd runc containernetworking-plugins busybox-static
for package in *.deb; do dpkg-deb --extract "$package" .; done
for program in etcd etcdctl etcdutl containerd containerd-shim-runc-v2 ctr runc; do
  cp "$(find usr/bin usr/sbin -name "$program" | head -n 1)" "$tools/bin/"
done
mv usr/lib/cni "$tools/cni"

# One image serves as the pause container and as a workload. A bare `sleep` as process 1 would ignore SIGTERM.
mkdir -p layer/bin layer/tmp
cp usr/bin/busybox layer/bin/
for applet in $(layer/bin/busybox --list); do [ -e "layer/bin/$applet" ] || ln -s busybox "layer/bin/$applet"; done
tar -C layer -cf layer.tar .
cat >config.json <<JSON
{
  "architecture": "$(dpkg --print-architecture)",
  "os": "linux",
  "config": { "Env": ["PATH=/bin"], "Entrypoint": ["/bin/sh", "-c", "trap 'exit 0' TERM INT; sleep inf & wait"] },
  "rootfs": { "type": "layers", "diff_ids": ["sha256:$(sha256sum layer.tar | cut -d ' ' -f 1)"] }
}
JSON
echo '[{ "Config": "config.json", "RepoTags": ["lab.test/busybox:1"], "Layers": ["layer.tar"] }]' >manifest.json
tar -cf "$tools/images/busybox.tar" manifest.json config.json layer.tar

# What openrc.sh lays over a host that is to boot OpenRC.
mkdir openrc
cd openrc
APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get -qq -o APT::Sandbox::User=root download busybox openrc libeinfo1 librc1t64
for package in *.deb; do dpkg-deb --extract "$package" "$root/opt/openrc"; done
cp "$root/usr/bin/unshare" "$tools/bin/"
cd /
rm -rf "$work"
