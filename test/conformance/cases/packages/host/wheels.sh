#!/bin/sh
# Builds small wheels into /srv/wheels, and makes that pip's only source.
set -eu
mkdir -p /srv/wheels
cd /srv/wheels
for wheel in lab_one-1.9 lab_one-1.10 lab_two-1; do
  mkdir "$wheel.dist-info"
  printf 'Metadata-Version: 2.1\nName: %s\nVersion: %s\n' "${wheel%-*}" "${wheel#*-}" >"$wheel.dist-info/METADATA"
  printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >"$wheel.dist-info/WHEEL"
  printf "$wheel.dist-info/%s,,\n" METADATA WHEEL RECORD >"$wheel.dist-info/RECORD"
  python3 -m zipfile -c "$wheel-py3-none-any.whl" "$wheel.dist-info"
done
printf '[global]\nno-index = true\nfind-links = /srv/wheels\n' >/etc/pip.conf
