#!/bin/sh
# Builds small packages into the repository /srv/debs, and makes that apt's only source.
set -eu
mkdir -p /srv/debs /srv/empty
cd /srv/debs
: >/srv/empty/Packages

# build NAME VERSION [FIELD]...
build() {
  folder=lab-$1_$2
  mkdir -p "$folder/DEBIAN"
  printf '%s\n' "Package: lab-$1" "Version: $2" 'Architecture: all' 'Section: misc' 'Maintainer: lab' 'Description: test' >"$folder/DEBIAN/control"
  shift 2
  [ $# = 0 ] || printf '%s\n' "$@" >>"$folder/DEBIAN/control"
  dpkg-deb -Znone -b "$folder" "$folder.deb" >/dev/null
  cat "$folder/DEBIAN/control"
  printf 'Filename: %s\nSize: %s\nSHA256: %.64s\n\n' "$folder.deb" "$(wc -c <"$folder.deb")" "$(sha256sum "$folder.deb")"
}

for version in 1 2; do
  mkdir -p lab-conf_$version/etc lab-conf_$version/DEBIAN
  echo "version $version" >lab-conf_$version/etc/lab.conf
  echo /etc/lab.conf >lab-conf_$version/DEBIAN/conffiles
done
mkdir -p lab-daemon_1/DEBIAN
printf '#!/bin/sh\n/usr/sbin/policy-rc.d; echo "$? $DEBIAN_FRONTEND" >/case/policy\n' >lab-daemon_1/DEBIAN/postinst
chmod 755 lab-daemon_1/DEBIAN/postinst

{
  build one 1.0-1 'Provides: lab-virtual'
  build one 2.0-1 'Provides: lab-virtual'
  build lib 1
  build extra 1
  build app 1 'Depends: lab-lib' 'Recommends: lab-extra'
  build rival 1 'Conflicts: lab-one'
  build conf 1
  build conf 2
  build daemon 1
} >Packages
build loose 1 'Depends: lab-lib' >/dev/null
printf 'Package: lab-source\nBinary: lab-source\nVersion: 1\nArchitecture: all\nBuild-Depends: lab-lib\n' >Sources
echo 'APT::Build-Essential "sudo";' >/etc/apt/apt.conf.d/lab
echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/lab
rm -f /etc/apt/sources.list.d/* /usr/sbin/policy-rc.d
printf '%s [trusted=yes] file:/srv/debs ./\n' deb deb-src >/etc/apt/sources.list
apt-get -qq update 2>/dev/null

# `only one_1.0-1 lib_1` leaves just those installed.
cat >/usr/local/bin/only <<'SCRIPT'
#!/bin/sh -e
old=$(sed -n 's/^Package: \(lab-.*\)/\1/p' /var/lib/dpkg/status)
[ -z "$old" ] || dpkg --purge --force-all $old
# apt would not notice that dpkg's state has changed within the second.
rm -f /var/cache/apt/pkgcache.bin /var/lib/apt/extended_states /etc/lab.conf*
[ $# = 0 ] || dpkg --install --force-depends $(printf '/srv/debs/lab-%s.deb ' "$@")
SCRIPT
cat >/usr/local/bin/installed <<'SCRIPT'
#!/bin/sh
dpkg-query -W -f '${db:Status-Abbrev}${Package} ${Version}\n' 'lab-*' 2>/dev/null | grep -v '^un'
grep -s -B2 'Auto-Installed: 1' /var/lib/apt/extended_states | grep -o 'lab-.*'
SCRIPT
chmod 755 /usr/local/bin/only /usr/local/bin/installed
