#!/bin/sh
# Makes $1/debs a flat apt repository of the packages $3..., and of all that they bring to the host image's tree $2.
set -eu
folder=$1 tree=$2
shift 2
mkdir -p "$folder/lists/partial" "$folder/debs/partial"

apt() {
  apt-get -qq -o Dir="$tree" -o Dir::State::status="$tree/var/lib/dpkg/status" -o Dir::State::Lists="$folder/lists" \
    -o Dir::Cache="$folder" -o Dir::Cache::Archives=debs -o Debug::NoLocking=1 -o APT::Sandbox::User=root "$@"
}
apt update
apt install --download-only --install-recommends "$@"
rm -r "$folder/lists"

cd "$folder/debs"
for package in *.deb; do
  dpkg-deb --field "$package"
  printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$package" "$(wc -c <"$package")" "$(sha256sum <"$package" | cut -c -64)"
done >Packages
