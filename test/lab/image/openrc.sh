#!/bin/sh
# Turns a host, at its first boot, into one like Alpine's: BusyBox's init, shell and tools, and OpenRC.
set -eu
cp -a /opt/openrc/. /

# boot.sh needs options that BusyBox lacks. Debian builds BusyBox without flock, and the stand-in needs the real setpriv.
mkdir /.lab/bin
cp /usr/bin/mount /usr/bin/umount /usr/bin/flock /usr/bin/setpriv /.lab/bin/
replaced=$(
  dpkg-query --listfiles bash coreutils dash diffutils findutils grep gzip hostname iproute2 mawk mount procps sed \
    systemd systemd-sysv tar util-linux | grep -E '^(/usr)?/s?bin/.'
  busybox --list | sed 's|.*|/usr/bin/& /usr/sbin/&|'
)
set -f
busybox rm -f $replaced
set +f
busybox --install -s
hash -r
mv /.lab/bin/flock /.lab/bin/setpriv /usr/bin/
sed -i 's|/bin/bash$|/bin/sh|' /etc/passwd
sed -i /pam_systemd/d /etc/pam.d/common-session

# Nothing may act on the machine's kernel, and boot.sh has mounted the control groups.
rm -rf /usr/sbin/modprobe /usr/sbin/insmod /usr/sbin/rmmod /etc/init.d/* /etc/runlevels/*/*
[ -e /sys/fs/cgroup/cgroup.controllers ] || echo rc_cgroup_mode=legacy >>/etc/rc.conf

cat >/etc/inittab <<'TAB'
::sysinit:/sbin/openrc sysinit
::sysinit:/sbin/openrc boot
::wait:/sbin/openrc default
::shutdown:/sbin/openrc shutdown
TAB
cat >/etc/init.d/sshd <<'SERVICE'
#!/sbin/openrc-run
command=/usr/sbin/sshd
pidfile=/run/sshd.pid
start_pre() { checkpath --directory --mode 0755 /run/sshd; }
SERVICE
chmod 0755 /etc/init.d/sshd
ln -s /etc/init.d/sshd /etc/runlevels/default/
