packages: [python3-selinux]
# The kernel is the machine's. So logins see a stand-in for modprobe, and a /proc whose list of modules is a plain file.
prepare: |
  cat >/usr/local/sbin/modprobe <<'SCRIPT'
  #!/bin/sh
  case " $* " in *' -n '*) exit; esac
  echo "$*" >>/case/calls
  case $1 in
    -r) sed -i "/^$2 /d" /case/modules ;;
    missing) echo "Module $1 not found" >&2; exit 1 ;;
    *) echo "$1 1 0" | tr - _ >>/case/modules ;;
  esac
  SCRIPT
  cat >/usr/local/sbin/sshd-with-modules <<'SCRIPT'
  #!/bin/sh -e
  mkdir -p /run/proc
  mount --rbind /proc /run/proc
  mount -t tmpfs tmpfs /proc
  ln -s /run/proc/[a-z]* /proc
  ln -sf /case/modules /proc/modules
  exec /usr/sbin/sshd -D
  SCRIPT
  chmod +x /usr/local/sbin/*
  mkdir -p /lib/modules/$(uname -r) /etc/modprobe.d /etc/selinux/targeted/policy /etc/systemd/system/ssh.service.d
  echo kernel/fs/built_in.ko >/lib/modules/$(uname -r)/modules.builtin
  rm -f /etc/modules-load.d/* /etc/modprobe.d/*
  printf '[Service]\nExecStart=\nExecStart=/usr/bin/unshare -m /usr/local/sbin/sshd-with-modules\n' >/etc/systemd/system/ssh.service.d/modules.conf
  systemctl daemon-reload
  systemctl restart ssh
defaults:
  full: true
  setup: echo 'loaded_one 1 0' >modules
  watch: [/etc/modules-load.d, /etc/modprobe.d]
  cleanup: rm -f /etc/modules-load.d/* /etc/modprobe.d/*
cases:
  modprobe loads a module with parameters:
    full: false
    task: { community.general.modprobe: { name: br-filter, params: 'a=1 b="x y"' } }
  modprobe finds a module under either spelling:
    task: { modprobe: { name: loaded-one } }
    runs: [first]
  modprobe finds a built-in module:
    task: { modprobe: { name: built_in } }
    runs: [first]
  modprobe unloads a module:
    task: { modprobe: { name: loaded_one, state: absent } }
  modprobe fails on a missing module:
    fields: []
    task: { modprobe: { name: missing } }
    runs: [first]
  modprobe has a module loaded at boot:
    full: false
    task: { modprobe: { name: loaded_one, params: a=1 b=2, persistent: present } }
  modprobe finds a module in the list of another file:
    setup: echo 'loaded_one 1 0' >modules; printf 'x\nloaded_one\n' >/etc/modules-load.d/all.conf
    task: { modprobe: { name: loaded_one, persistent: present } }
    runs: [first]
  modprobe has a module no longer loaded at boot:
    setup: touch modules; echo gone >/etc/modules-load.d/all.conf; echo 'options gone a=1' >/etc/modprobe.d/gone.conf
    task: { modprobe: { name: gone, state: absent, persistent: absent } }

  selinux is disabled:
    setup: &config printf '# SELINUX=x\nSELINUX=enforcing\nSELINUXTYPE=old\n' >/etc/selinux/config
    task: { ansible.posix.selinux: { state: disabled } }
    watch: [/etc/selinux/config]
  selinux gets a mode and a policy:
    full: false
    setup: *config
    task: { selinux: { state: permissive, policy: targeted } }
    watch: [/etc/selinux/config]
  selinux needs a policy:
    setup: *config
    task: { selinux: { state: enforcing } }
    runs: [first]
  selinux needs the policy to be installed:
    setup: *config
    task: { selinux: { state: enforcing, policy: mls } }
    runs: [first]
  selinux needs its file:
    task: { selinux: { state: disabled, conf: /case/config } }
    runs: [first]
