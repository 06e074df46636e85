full: true
init: openrc
prepare: |
  cat >/etc/init.d/demo <<'SCRIPT'
  #!/sbin/openrc-run
  command=/bin/sleep command_args=600 command_background=yes pidfile=/run/demo.pid
  extra_started_commands=reload
  reload() { touch /case/reloaded; }
  SCRIPT
  chmod +x /etc/init.d/demo
  # OpenRC goes by file times, and misses a script that is written in the second of its boot.
  rc-update --update
defaults:
  observe: rc-service demo status; ls /etc/runlevels/*/demo 2>/dev/null; true
  cleanup: rc-service demo stop || rc-service demo zap; rm -f /etc/runlevels/*/demo
cases:
  service starts and enables:
    task: { service: { name: demo, state: started, enabled: true } }
  service stops and disables:
    setup: rc-update add demo default; rc-service demo start
    task: { service: { name: demo, state: stopped, enabled: false } }
  service enables in another runlevel:
    task: { service: { name: demo, enabled: true, runlevel: boot } }
  service restarts:
    setup: rc-service demo start
    task: { service: { name: demo, state: restarted } }
    runs: [first]
  service starts and then reloads:
    task: { service: { name: demo, state: reloaded } }
  service starts what has crashed:
    setup: rc-service demo start; kill -9 $(cat /run/demo.pid); while rc-service demo status; do sleep 0.1; done
    task: { service: { name: demo, state: started } }
  service fails on a missing script:
    task: { service: { name: missing, state: started } }
    runs: [first]
  service_facts lists the scripts:
    task: { service_facts: null }
    runs: [first]
  sysctl works with BusyBox:
    task: { ansible.posix.sysctl: { name: net.ipv4.tcp_fin_timeout, value: 41, sysctl_file: /case/f.conf } }
    observe: cat /proc/sys/net/ipv4/tcp_fin_timeout
  authorized_key works with BusyBox:
    task: { ansible.posix.authorized_key: { user: ops, key: ssh-ed25519 AAAAone a, path: /case/keys/ops } }
    fields: [keyfile]
  mount works with BusyBox:
    task: { ansible.posix.mount: { path: /case/m, src: tmpfs, fstype: tmpfs, opts: size=1m, state: mounted } }
    watch: [/etc/fstab]
    observe: grep /case/m /proc/mounts; true
    cleanup: umount /case/m
  hostname is set without systemd:
    differs:
      reason: On Alpine the running host name changes too, not only the file.
      baton: { first.observed: "tock\n", second.observed: "tock\n" }
    task: { hostname: { name: tock, use: alpine } }
    fields: [name, ansible_facts.ansible_hostname]
    watch: [/etc/hostname]
    observe: hostname
    cleanup: hostname tick; echo tick >/etc/hostname
