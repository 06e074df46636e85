prepare: |
  cd /usr/lib/systemd/system
  printf '[Service]\nExecStart=/bin/sleep 600\nExecReload=/bin/touch /case/reloaded\n' >plain.service
  { cat plain.service; printf '[Install]\nWantedBy=multi-user.target\nAlias=nickname.service\n'; } >demo.service
  { cat plain.service; printf '[Install]\nWantedBy=multi-user.target\n'; } >many@.service
  { cat plain.service; printf '[Install]\nWantedBy=default.target\n'; } >../user/mine.service
  printf '[Service]\nType=oneshot\nExecStart=/bin/false\n' >bad.service
  cat >/etc/init.d/old <<'SCRIPT'
  #!/bin/sh
  ### BEGIN INIT INFO
  # Provides: old
  # Default-Start: 2 3 4 5
  # Default-Stop: 0 1 6
  ### END INIT INFO
  case $1 in
    start) touch /run/old ;;
    stop) rm -f /run/old ;;
    status) [ -e /run/old ] && echo running || { echo stopped; exit 3; } ;;
  esac
  SCRIPT
  chmod +x /etc/init.d/old
  systemctl daemon-reload
defaults:
  full: true
  fields: [name, state, enabled, status.ActiveState, status.SubState, status.LoadState, status.Id]
  observe: systemctl is-active demo; systemctl is-enabled demo; true
  cleanup: systemctl stop demo; rm -f /etc/systemd/system/demo.service /etc/systemd/system/nickname.service /etc/systemd/system/*/demo.service
cases:
  systemd starts and enables:
    full: false
    task: { systemd: { name: demo, state: started, enabled: true } }
  systemd stops and disables:
    setup: systemctl enable --now demo
    task: { ansible.builtin.systemd_service: { unit: demo.service, state: stopped, enabled: "False" } }
  systemd restarts what is stopped:
    task: { systemd: { name: demo, state: restarted } }
  systemd starts and then reloads:
    task: { systemd: { name: demo, state: reloaded } }
  systemd masks:
    task: { systemd: { name: demo, masked: true } }
    cleanup: systemctl unmask demo
  systemd unmasks and starts:
    setup: systemctl mask demo
    task: { systemd: { name: demo, masked: false, state: started } }
    fields: [name, state]
  systemd only reloads itself:
    task: { systemd: daemon-reload=yes }
    fields: [name, status]
    runs: [check, first]
  systemd only reports:
    task: { systemd: { name: demo, daemon_reload: true } }
    runs: [first]
  systemd fails on a missing unit:
    task: { systemd: { name: missing, state: stopped } }
    show: "{{ 'Could not find the requested service' in result.msg }}"
    runs: [first]
  systemd fails on a unit that fails:
    task: { systemd: { name: bad, state: started } }
    runs: [first]
  systemd takes a static unit for enabled:
    task: { systemd: { name: plain, enabled: true } }
    runs: [first]
  systemd does not disable a static unit:
    differs:
      reason: Disabling a static unit does nothing, so it is no change.
      baton: { status: ok }
    task: { systemd: { name: plain, enabled: false } }
    runs: [first]
  systemd starts an instance of a template:
    task: { systemd: { name: many@one, state: started, enabled: true } }
    observe: systemctl is-active many@one; systemctl is-enabled many@one; true
    cleanup: systemctl disable --now many@one
  systemd enables a unit for all users:
    task: { systemd: { name: mine, enabled: true, scope: global } }
    fields: [name, enabled]
    watch: [/etc/systemd/user/default.target.wants]
    cleanup: systemctl --global disable mine
  systemd starts a unit of the user:
    # The lab's hosts have no pam_systemd to set up the user's manager.
    setup: |
      mkdir -p /etc/systemd/system/user@.service.d
      printf '[Service]\nEnvironment=SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1 XDG_RUNTIME_DIR=/run/user/0\n' >/etc/systemd/system/user@.service.d/lab.conf
      systemctl daemon-reload; systemctl start user@0
    task: { systemd: { name: mine, enabled: true, state: started, scope: user } }
    watch: [/root/.config]
    observe: XDG_RUNTIME_DIR=/run/user/0 systemctl --user is-active mine; true
    cleanup: XDG_RUNTIME_DIR=/run/user/0 systemctl --user disable --now mine; rm -r /root/.config
  service starts and enables under systemd:
    task: { service: name=demo state=started enabled=yes }
  service takes the options of other init systems:
    setup: systemctl start demo
    task: { service: { name: demo, state: restarted, sleep: 0, pattern: x, runlevel: boot, daemon_reload: true } }
    runs: [first]
  service manages a SysV script through systemd:
    task: { service: { name: old, state: started, enabled: true } }
    observe: &old ls /run/old /etc/rc3.d/*old 2>/dev/null; true
    cleanup: systemctl stop old; rm -f /run/old; update-rc.d -f old remove
  service starts a SysV script:
    ignore: [check.fields]
    # The program `service` would hand the script to systemd.
    setup: mv /usr/sbin/service /usr/sbin/service.off
    task: { service: { name: old, state: started, enabled: true, use: sysvinit } }
    fields: [name]
    observe: *old
    cleanup: mv /usr/sbin/service.off /usr/sbin/service; rm -f /run/old; update-rc.d -f old remove
  service stops a SysV script:
    full: false
    ignore: [check.fields]
    setup: mv /usr/sbin/service /usr/sbin/service.off; update-rc.d old defaults; /etc/init.d/old start
    task: { service: { name: old, state: stopped, enabled: false, use: sysvinit } }
    fields: [name]
    observe: *old
    cleanup: mv /usr/sbin/service.off /usr/sbin/service; rm -f /run/old; update-rc.d -f old remove
  service_facts tells units and scripts apart:
    full: false
    setup: systemctl enable --now demo; systemctl start bad || true; systemctl start old
    task: { service_facts: null }
    fields: []
    show: >-
      {{ ['demo.service', 'nickname.service', 'plain.service', 'bad.service', 'many@.service', 'ssh.service', 'sshd.service',
      'systemd-udevd.service', 'auditd.service', 'systemd-tmpfiles-setup.service', 'old.service', 'old', 'ssh', 'procps']
      | map('extract', ansible_facts.services) | list + [services.ssh] }}
    runs: [first]
    cleanup: systemctl disable --now demo; systemctl stop old
