#!/bin/sh
# Builds small packages into the repository /srv/rpms, for dnf and zypper.
set -eu
mkdir -p /srv/rpms /srv/loose /etc/yum.repos.d /etc/zypp/repos.d
cd /tmp
# Debian's rpm keeps its database in the user's home.
mkdir -p /etc/rpm
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros.lab

# build NAME VERSION [FIELD]...
build() {
  printf '%s\n' "Name: lab-$1" "Version: $2" 'Release: 1' 'BuildArch: noarch' 'Summary: test' 'License: MIT' >lab.spec
  shift 2
  printf '%s\n' "$@" '%description' test '%files' >>lab.spec
  rpmbuild --quiet -bb --define '_rpmdir /srv/rpms' --define '_rpmfilename %%{NAME}-%%{VERSION}.rpm' lab.spec
}
build one 1.9 'Provides: lab-virtual'
build one 1.10 'Provides: lab-virtual'
build lib 1
build extra 1 'Epoch: 3'
build app 1 'Requires: lab-lib' 'Recommends: lab-extra'
build rival 1 'Conflicts: lab-one'
build loose 1 'Requires: lab-lib'
mv /srv/rpms/lab-loose-1.rpm /srv/loose
createrepo_c --quiet /srv/rpms
printf '[lab]\nname=lab\nbaseurl=file:///srv/rpms\ngpgcheck=0\nenabled=1\n' | tee /etc/zypp/repos.d/lab.repo >/etc/yum.repos.d/lab.repo
mkdir -p /etc/dnf/vars
echo 1 >/etc/dnf/vars/releasever
rpm --initdb
zypper --quiet refresh

# `only one-1.9 lib-1` leaves just those installed.
cat >/usr/local/bin/only <<'SCRIPT'
#!/bin/sh -e
old=$(rpm -qa)
[ -z "$old" ] || rpm --erase --nodeps $old
# zypper fails to update its copy of a database that has become empty.
rm -rf /var/lib/dnf/history.sqlite* /var/cache/zypp/solv/@System
[ $# = 0 ] || rpm --install --nodeps $(printf '/srv/rpms/lab-%s.rpm ' "$@")
SCRIPT
chmod 755 /usr/local/bin/only
