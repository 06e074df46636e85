# Debian has no apk, so both runners get this stand-in. Its repository has one-1.0 and two-2.0.
full: true
prepare: |
  mkdir -p /etc/apk
  cat >/usr/local/bin/apk <<'END'
  #!/bin/sh
  cd /etc/apk
  for word; do case $word in
    --simulate) dry=1 ;; --upgrade) newest=1 ;; --installed) asked=1 ;; -* | '<') ;;
    *) if [ "$verb" ]; then names="$names $word"; else verb=$word; fi ;;
  esac; done
  has() { sed -n "s/^$1-//p" installed; }
  offered() { case $1 in one) echo 1.0-r0 ;; two) echo 2.0-r0 ;; *) echo "ERROR: $1 (no such package)" >&2; exit 1 ;; esac; }
  drop() { [ "$dry" ] || sed -i "/^$1\(-\|\$\)/d" $2; }
  put() { drop $1 installed; [ "$dry" ] || echo $1-$2 >>installed; }
  all=$(sed 's/-.*//' installed)
  case $verb in
    info) if [ "$asked" ]; then [ "$(has $names)" ]; elif [ -z "$names" ]; then cat installed; fi ;;
    version) for name in ${names:-$all}; do
        if [ "$(has $name)" != "$(offered $name)" ]; then echo "$name-$(has $name) < $(offered $name) "
        elif [ "$names" ]; then echo "$name-$(has $name) = $(offered $name) "; fi
      done ;;
    add | upgrade) [ $verb = add ] || newest=1
      for name in ${names:-$all}; do
        old=$(has $name) && new=$(offered $name) || exit
        if [ -z "$old" ]; then echo "(1/1) Installing $name ($new)"; put $name $new
        elif [ "$newest" ] && [ $old != $new ]; then echo "(1/1) Upgrading $name ($old -> $new)"; put $name $new; fi
        [ "$dry" ] || [ $verb = upgrade ] || grep -qx $name world || echo $name >>world
      done; echo OK ;;
    del) for name in $names; do echo "(1/1) Purging $name ($(has $name))"; drop $name installed; drop $name world; done ;;
  esac
  END
  chmod +x /usr/local/bin/apk
defaults:
  setup: echo two >/etc/apk/world; echo two-1.0-r0 >/etc/apk/installed
  observe: sort /etc/apk/world /etc/apk/installed
  fields: [packages]
cases:
  installs what is missing, and leaves an old version:
    task: { apk: { name: [one, two] } }
  upgrades a package to the latest:
    task: { apk: { name: two, state: latest } }
  upgrades all packages:
    task: { apk: { upgrade: true } }
    fields: []
  removes a package, and passes over one that is not there:
    task: { apk: { name: [one, two], state: absent } }
    differs:
      reason: Check mode lists a removal, where Ansible fails because the package is still there.
      baton: { check.status: changed, check.fields.packages: [two] }
  fails on a package that does not exist:
    task: { apk: { name: three } }
    runs: [first]
