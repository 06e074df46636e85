#!/bin/sh
# Writes the files of the Debian packages $1 (with commas), and of all that they need, to the tar archive $2.
set -eu

exec mmdebstrap --quiet --variant=extract --format=tar --include="$1" \
  --dpkgopt='path-exclude=/usr/share/doc/*' \
  --dpkgopt='path-exclude=/usr/share/man/*' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --dpkgopt='path-exclude=/usr/lib/*/libLLVM*' \
  --dpkgopt='path-exclude=/usr/lib/*/libz3*' \
  trixie "$2" 'deb http://deb.debian.org/debian trixie main'
