#!/bin/sh
# A host's first process: does what firmware, DHCP and cloud-init would, then becomes init.
# It runs in a cgroup namespace of its own. /.lab/seed holds the host's keys and password.
set -eu
address=$1 gateway=$2 init=$3
seed=/.lab/seed
path=$PATH
# Where openrc.sh keeps the tools that this script needs.
PATH=/.lab/bin:$PATH

# The engine mounts these files, and a mount point cannot be replaced as a real host's file can.
umount /etc/hosts /etc/hostname /etc/resolv.conf 2>/dev/null || true
if [ ! -e /.lab/booted ]; then
  [ ! -d /.lab/layer ] || cp -a --remove-destination /.lab/layer/* /
  hostname >/etc/hostname
  printf '127.0.0.1 localhost\n::1 localhost\n%s %s\n' "$address" "$(hostname)" >/etc/hosts
  echo "nameserver $gateway" >/etc/resolv.conf
  cp "$seed"/ssh_host_* /etc/ssh/
  for account in root:/root ops:/home/ops guarded:/home/guarded; do
    user=${account%:*} home=${account#*:}
    install -d -m 0700 -o "$user" -g "$user" "$home/.ssh"
    install -m 0600 -o "$user" -g "$user" "$seed/authorized_keys" "$home/.ssh/"
  done
  chpasswd <"$seed/passwords"
  [ "$init" = systemd ] || { sh /.lab/openrc.sh; hash -r; }
  touch /.lab/booted
fi

# The same hardware address on every boot, or neighbours would go on sending to the last one.
ip link set eth0 address "$(IFS=.; printf '02:00:%02x:%02x:%02x:%02x' $address)"
ip route replace default via "$gateway"

# Only the settings under net/ are this host's own; the rest belong to the machine.
mount --bind /proc/sys /proc/sys
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,ro /proc/sys
# Plain files stand in for the boot's identity, and for the values that the kubelet insists on.
mkdir -p /.lab/sysctl
for setting in kernel/random/boot_id="$(cat /proc/sys/kernel/random/uuid)" \
  vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  name=${setting%=*}
  echo "${setting#*=}" >"/.lab/sysctl/${name##*/}"
  mount --bind "/.lab/sysctl/${name##*/}" "/proc/sys/$name"
done

# Mounted again, each hierarchy starts at this host's own group, so kubelets cannot see each other's pods.
cd /sys/fs
hierarchies=$(cut -d : -f 2 /proc/self/cgroup)
umount --recursive cgroup
if [ -z "$hierarchies" ]; then
  mount -t cgroup2 cgroup2 cgroup
  set --
else
  mount -t tmpfs -o mode=755 tmpfs cgroup
  for controllers in $hierarchies; do
    mount --mkdir -t cgroup -o "$controllers" cgroup "cgroup/${controllers#name=}"
  done
  set -- SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1 systemd.unified_cgroup_hierarchy=0 systemd.legacy_systemd_cgroup_controller=1
fi
cd /
if [ "$init" = openrc ]; then
  mount -t tmpfs -o mode=755 tmpfs /run
  set --
fi
mount --make-rshared /

# The clock and the kernel's modules are the machine's: no process of this host can ever change them.
exec setpriv --bounding-set -sys_time,-sys_module --inh-caps -sys_time,-sys_module env PATH="$path" container=other /sbin/init "$@"
