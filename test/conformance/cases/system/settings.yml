packages: [cron]
prepare: |
  cd /usr/local/sbin
  printf '#!/bin/sh\n# A stand-in: the hardware clock belongs to the machine.\n' >hwclock
  cat >timedatectl <<'SCRIPT'
  #!/bin/sh
  # A stand-in: the clocks belong to the machine.
  [ ! -e /case/no-timedated ] || exit 1
  case $1 in
    set-timezone) ln -sf "../usr/share/zoneinfo/$2" /etc/localtime ;;
    set-local-rtc) printf '0.0 0 0\n0\n%s\n' "$([ "$2" = yes ] && echo LOCAL || echo UTC)" >/etc/adjtime ;;
    *) echo "Time zone: $(readlink /etc/localtime | sed 's|.*zoneinfo/||') (X, +0000)"
       echo "RTC in local TZ: $(grep -qs LOCAL /etc/adjtime && echo yes || echo no)" ;;
  esac
  SCRIPT
  chmod +x hwclock timedatectl
  mkdir /opt/tool; touch /opt/tool/a /opt/tool/b /opt/tool/a.1 /opt/tool/b.1
defaults: { full: true }
cases:
  sysctl makes the file and loads it:
    <<: &sysctl
      observe: cd /proc/sys/net/ipv4; cat tcp_fin_timeout ip_local_port_range ip_forward
      cleanup: sysctl -qw net.ipv4.tcp_fin_timeout=60 net.ipv4.ip_local_port_range='32768 60999' net.ipv4.ip_forward=0; rm -f /etc/sysctl.conf
    setup: sysctl -qw net.ipv4.ip_forward=0
    task: { ansible.posix.sysctl: { name: net.ipv4.ip_forward, value: true } }
    watch: [/etc/sysctl.conf]
  sysctl changes a value among comments:
    full: false
    <<: *sysctl
    setup: printf '# one\n\n  ; two\nnet.ipv4.tcp_fin_timeout = 50\nnet.ipv4.ip_forward = 0' >f; chmod 600 f
    task: { sysctl: { key: net.ipv4.tcp_fin_timeout, val: 40, sysctl_file: /case/f } }
  sysctl loads a file that is right when the kernel differs:
    <<: *sysctl
    setup: echo 'net.ipv4.tcp_fin_timeout = 40' >f
    task: { sysctl: { name: net.ipv4.tcp_fin_timeout, value: 40, sysctl_file: /case/f } }
  sysctl only writes without reload:
    <<: *sysctl
    task: { sysctl: { name: net.ipv4.tcp_fin_timeout, value: 40, sysctl_file: /case/f, reload: false } }
  sysctl sets a value of two words:
    full: false
    <<: *sysctl
    task:
      {
        sysctl:
          {
            name: net.ipv4.ip_local_port_range,
            value: 20000  60000,
            sysctl_file: /case/f,
            reload: false,
            sysctl_set: true,
          },
      }
  sysctl removes a setting:
    <<: *sysctl
    setup: printf 'net.ipv4.tcp_fin_timeout=40\nnet.ipv4.ip_forward=1\nnet.ipv4.tcp_fin_timeout=41\n' >f
    task: { sysctl: { name: net.ipv4.tcp_fin_timeout, state: absent, sysctl_file: /case/f } }
  sysctl keeps the repeated lines of other settings:
    differs:
      reason: Of the repeated lines of another setting, Ansible keeps the first, although the last is in force. Baton keeps all.
      baton:
        { files./case/f: "file 644 0:0 net.ipv4.ip_forward=0\nnet.ipv4.ip_forward=1\nnet.ipv4.tcp_fin_timeout=40\n" }
    <<: *sysctl
    setup: printf 'net.ipv4.ip_forward=0\nnet.ipv4.ip_forward=1\n' >f
    task: { sysctl: { name: net.ipv4.tcp_fin_timeout, value: 40, sysctl_file: /case/f, reload: false } }
    runs: [first]
  sysctl writes through a link:
    <<: *sysctl
    setup: touch f; ln -s f link
    task: { sysctl: { name: net.ipv4.tcp_fin_timeout, value: 40, sysctl_file: /case/link } }
  sysctl fails on an unknown setting:
    task: { sysctl: { name: net.ipv4.nonsense, value: 1, sysctl_file: /case/f } }
  sysctl passes over an unknown setting:
    task: { sysctl: { name: net.ipv4.nonsense, value: 1, sysctl_file: /case/f, ignoreerrors: true } }
  sysctl writes no value that it could not set:
    task: { sysctl: { name: net.ipv4.tcp_fin_timeout, value: soon, sysctl_file: /case/f, sysctl_set: true } }
  sysctl needs a value:
    task: { sysctl: { name: net.ipv4.tcp_fin_timeout, sysctl_file: /case/f } }
    runs: [first]

  timezone is set through timedated:
    <<: &timezone
      observe: readlink -f /etc/localtime; cat /etc/timezone /etc/adjtime 2>/dev/null; true
      cleanup: ln -sf /usr/share/zoneinfo/Etc/UTC /etc/localtime; rm -f /etc/timezone /etc/adjtime
    task: { community.general.timezone: { name: Europe/Oslo } }
  timezone is set without timedated:
    full: false
    <<: *timezone
    setup: touch no-timedated; echo Etc/UTC >/etc/timezone
    task: { timezone: { name: America/Argentina/Salta } }
  timezone is right already:
    task: { timezone: { name: Etc/UTC } }
    runs: [first]
  timezone must exist:
    task: { timezone: { name: Mars/Olympus } }
    runs: [first]
  timezone has the hardware clock keep local time:
    <<: *timezone
    task: { timezone: { hwclock: local } }

  alternatives installs and selects:
    <<: &alternatives
      observe: update-alternatives --query tool 2>/dev/null; true
      cleanup: update-alternatives --remove-all tool || true
    task: { community.general.alternatives: { name: tool, path: /opt/tool/a, link: /case/tool } }
  alternatives selects one of lower priority:
    full: false
    <<: *alternatives
    setup: &two update-alternatives --install /case/tool tool /opt/tool/a 60; update-alternatives --install /case/tool tool /opt/tool/b 10
    task: { alternatives: { name: tool, path: /opt/tool/b } }
  alternatives changes a priority:
    <<: *alternatives
    setup: *two
    task: { alternatives: { name: tool, path: /opt/tool/b, priority: 70, state: present } }
  alternatives goes back to auto:
    <<: *alternatives
    setup: update-alternatives --install /case/tool tool /opt/tool/a 60; update-alternatives --set tool /opt/tool/a
    task: { alternatives: { name: tool, path: /opt/tool/b, state: auto } }
  alternatives removes one:
    <<: *alternatives
    setup: *two
    task: { alternatives: { name: tool, path: /opt/tool/a, state: absent } }
  alternatives adds a subcommand:
    <<: *alternatives
    setup: *two
    task:
      {
        alternatives:
          { name: tool, path: /opt/tool/a, subcommands: [{ name: tool.1, link: /case/tool.1, path: /opt/tool/a.1 }] },
      }
  alternatives needs a link for a new name:
    task: { alternatives: { name: tool, path: /opt/tool/a } }
    runs: [first]
  alternatives needs the program:
    task: { alternatives: { name: tool, path: /opt/tool/c, link: /case/tool } }
    runs: [first]

  mount adds an entry:
    <<: &mount
      observe: findmnt -rn -o TARGET,FSTYPE,OPTIONS | grep '^/case' | sed 's/ overlay .*//'
      cleanup: umount /case/m /case/a/b\ c || true
    setup: printf '# table\n/dev/x  /other\text4 defaults 0 1' >fstab
    task:
      {
        ansible.posix.mount:
          { path: /case/m, src: tmpfs, fstype: tmpfs, state: present, fstab: /case/fstab, boot: false },
      }
  mount mounts, with a space in the path:
    <<: *mount
    setup: touch fstab
    task:
      {
        mount:
          {
            name: /case/a/b c,
            src: tmpfs,
            fstype: tmpfs,
            opts: "size=1m,mode=750",
            state: mounted,
            fstab: /case/fstab,
          },
      }
  mount changes the options of a mount:
    full: false
    <<: *mount
    setup: &mounted mkdir m; echo 'tmpfs /case/m tmpfs size=1m,noexec' >fstab; mount -T fstab /case/m; touch m/kept
    task:
      {
        mount: { path: /case/m, src: tmpfs, fstype: tmpfs, opts: "size=2m,nosuid", state: mounted, fstab: /case/fstab },
      }
  mount completes a short entry:
    <<: *mount
    setup: *mounted
    task:
      {
        mount: { path: /case/m, src: tmpfs, fstype: tmpfs, opts: "size=1m,noexec", state: mounted, fstab: /case/fstab },
      }
    runs: [first]
  mount binds a folder:
    <<: *mount
    setup: mkdir from; touch from/x fstab
    task: { mount: { path: /case/m, src: /case/from, fstype: none, opts: bind, state: mounted, fstab: /case/fstab } }
  mount leaves nothing of a mount that fails:
    setup: touch fstab
    task: { mount: { path: /case/a/m, src: tmpfs, fstype: tmpfs, opts: nonsense, state: mounted, fstab: /case/fstab } }
    runs: [first]
  mount unmounts:
    <<: *mount
    setup: *mounted
    task: { mount: { path: /case/m, state: unmounted, fstab: /case/fstab } }
  mount removes all of it, with a backup:
    full: false
    differs:
      reason: A backup of fstab is named in backup_file also when an entry is removed.
      baton: { first.fields.backup_file: /case/fstab<masked> }
    <<: *mount
    setup: &whole mkdir m; echo 'tmpfs /case/m tmpfs size=1m 0 0' >fstab; mount -T fstab /case/m
    task: { mount: { path: /case/m, state: absent, fstab: /case/fstab, backup: true } }
    mask: ['\.\d+\.\d{4}-[-\d@:]+~']
  mount removes only the entry:
    <<: *mount
    setup: *whole
    task: { mount: { path: /case/m, state: absent_from_fstab, fstab: /case/fstab } }
  mount remounts:
    <<: *mount
    setup: *mounted
    task: { mount: { path: /case/m, state: remounted, opts: ro, fstab: /case/fstab } }
  mount mounts for now:
    <<: *mount
    task: { mount: { path: /case/m, src: tmpfs, fstype: tmpfs, opts: size=1m, state: ephemeral } }
  mount does not cover another mount:
    <<: *mount
    setup: *mounted
    task: { mount: { path: /case/m, src: other, fstype: tmpfs, state: ephemeral } }
    runs: [first]
  mount tells swap entries apart:
    setup: echo '/swap1 none swap sw 0 0' >fstab
    task: { mount: { path: none, src: /swap2, fstype: swap, opts: sw, state: present, fstab: /case/fstab } }

  cron adds a job:
    <<: &cron
      observe: for user in root ops; do crontab -u $user -l 2>&1; done; true
      cleanup: rm -f /var/spool/cron/crontabs/*
    task: { cron: { name: tidy up, minute: 5, hour: "*/2", job: 'echo "it''s $HOME" >/dev/null' } }
  cron changes a job of another user:
    full: false
    <<: *cron
    setup: &table "printf 'MAILTO=\"a\"\\n# mine\\n#Ansible: one\\n* * * * * old\\n#Ansible: two\\n@daily two\\n' | crontab -u ops -"
    task: { cron: { name: one, user: ops, special_time: reboot, job: "new\n" } }
  cron disables a job:
    <<: *cron
    setup: *table
    task: { cron: { name: one, user: ops, job: old, disabled: true } }
  cron removes a job:
    <<: *cron
    setup: *table
    task: { cron: { name: one, user: ops, state: absent } }
  cron names a job that is there already:
    <<: *cron
    setup: echo '1 * * * * mine' | crontab -
    task: { cron: { name: one, minute: 1, job: mine } }
  cron removes nothing from no crontab:
    <<: *cron
    task: { cron: { name: one, state: absent } }
    runs: [first]
  cron adds a variable at the top:
    <<: *cron
    setup: *table
    task: { cron: { name: PATH, env: true, value: /bin, user: ops } }
  cron adds a variable after another:
    <<: *cron
    setup: *table
    task: { cron: { name: PATH, env: true, value: /bin, user: ops, insertafter: MAILTO } }
  cron removes a variable:
    <<: *cron
    setup: *table
    task: { cron: { name: MAILTO, env: true, user: ops, state: absent } }
  cron works as a user who names itself:
    <<: *cron
    task: { cron: { name: one, user: ops, job: mine }, become: true, become_user: ops }
    runs: [first]
  cron makes a file:
    full: false
    task: { cron: { name: one, user: ops, job: mine, weekday: 1, cron_file: jobs } }
    watch: [/etc/cron.d/jobs]
    cleanup: rm /etc/cron.d/jobs
  cron removes a file with its last job:
    setup: "printf '#Ansible: one\\n* * * * * ops mine\\n' >jobs"
    task: { cron: { name: one, cron_file: /case/jobs, state: absent } }
  cron needs a user for a file:
    task: { cron: { name: one, job: mine, cron_file: /case/jobs } }
    runs: [first]
  cron takes only one kind of time:
    task: { cron: { name: one, job: mine, hour: 1, special_time: daily } }
    runs: [first]

  hostname is set:
    full: false
    task: { hostname: { name: tock } }
    watch: [/etc/hostname, /etc/machine-info]
    observe: hostname
    show: "{{ ansible_facts.hostname }}"
    cleanup: &rename hostnamectl set-hostname tick
  hostname is set with a domain:
    task: { hostname: { name: tock.lab.test, use: systemd } }
    watch: [/etc/hostname]
    observe: hostname
    runs: [first, second]
    cleanup: *rename

  wait_for_connection finds the host:
    full: false
    task: { wait_for_connection: { timeout: 5 } }
    runs: [check, first]
  reboot is only listed in check mode:
    full: false
    task: { reboot: null }
    runs: [check]
  reboot fails with its command:
    task: { reboot: { reboot_command: /bin/false } }
    runs: [first]
