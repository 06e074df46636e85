#!/bin/sh
# Builds small packages into the repository /srv/arch, for pacman.
set -eu
mkdir -p /srv/arch /var/lib/pacman /var/cache/pacman/pkg
cd /srv/arch

# build NAME VERSION [FIELD]...
build() {
  file=lab-$1-$2-1-any.pkg.tar
  printf '%s\n' "pkgname = lab-$1" "pkgver = $2-1" 'pkgdesc = test' 'arch = any' 'size = 1' >.PKGINFO
  shift 2
  [ $# = 0 ] || printf '%s\n' "$@" >>.PKGINFO
  tar -cf "$file" .PKGINFO
}
build one 1 'provides = lab-virtual=1'
build one 2 'provides = lab-virtual=1'
build lib 1 'group = lab-kit'
build extra 1 'group = lab-kit'
build app 1 'depend = lab-lib'
build heir 1 'provides = lab-lib'
build base 1 'group = lab-system' 'depend = lab-basis'
build basis 1
repo-add --quiet lab.db.tar.gz lab-one-2-* lab-lib-* lab-extra-* lab-app-* lab-heir-*
printf '[options]\nArchitecture = auto\nSigLevel = Never\n[lab]\nServer = file:///srv/arch\n' >/etc/pacman.conf
pacman -Sy
# Ansible's module fails on a host without a group, a dependency or a package that was asked for.
pacman --noconfirm -U --asdeps lab-basis-*
pacman --noconfirm -U lab-base-*

# `only one-1 lib-1` leaves just those installed beside the base.
cat >/usr/local/bin/only <<'SCRIPT'
#!/bin/sh -e
rm -rf /var/lib/pacman/local/lab-[!b]*
[ $# = 0 ] || pacman --noconfirm -Udd $(printf '/srv/arch/lab-%s-1-any.pkg.tar ' "$@")
SCRIPT
chmod 755 /usr/local/bin/only
