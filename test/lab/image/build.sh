#!/bin/sh
# Writes the root file system of a lab host to standard output, as a tar archive.
set -eu

exec mmdebstrap --quiet --variant=minbase --format=tar \
  --include=systemd,systemd-sysv,dbus,openssh-server,sudo,curl,ca-certificates,openssl \
  --include=iproute2,iptables,procps,util-linux,libseccomp2 \
  --dpkgopt='path-exclude=/usr/share/doc/*' \
  --dpkgopt='path-exclude=/usr/share/man/*' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --customize-hook="sh '$(dirname "$0")/customize.sh' \"\$1\"" \
  trixie - 'deb http://deb.debian.org/debian trixie main'
