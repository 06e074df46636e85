full: true
packages: [ufw]
prepare: |
  # Its settings outside net. belong to the machine.
  sed -i 's/^IPT_SYSCTL=.*/IPT_SYSCTL=/' /etc/default/ufw
  ufw allow 22/tcp
  cp -a /etc/ufw /etc/ufw.pristine; cp /etc/default/ufw /etc/ufw.default
defaults:
  fields: []
  observe: grep -h -e '^### tuple' -e '^ENABLED' -e '^LOGLEVEL' -e '^DEFAULT_.*POLICY' /etc/ufw/user*.rules /etc/ufw/ufw.conf /etc/default/ufw
  cleanup: if grep -q ENABLED=yes /etc/ufw/ufw.conf; then ufw disable; fi; cp -a /etc/ufw.pristine/. /etc/ufw; cp /etc/ufw.default /etc/default/ufw
cases:
  allows a port:
    task: { community.general.ufw: { rule: allow, port: 6443, proto: tcp } }
  allows a range while it runs:
    setup: ufw --force enable
    task: { ufw: { rule: allow, port: "2379:2381", proto: tcp, comment: etcd peers } }
  allows a network:
    task: { ufw: { rule: allow, src: 10.42.0.0/16 } }
  denies a network of IPv6, and logs it:
    task: { ufw: { rule: deny, from: "fd00::/8", to_port: 25, log: true } }
  limits an application:
    task: { ufw: { rule: limit, name: WWW Full } }
  changes the action of a rule:
    setup: ufw allow 80/tcp
    task: { ufw: { rule: reject, port: 80, proto: tcp } }
  deletes a rule:
    setup: ufw allow 80/tcp
    task: { ufw: { rule: allow, port: 80, proto: tcp, delete: true } }
  allows an interface:
    task: { ufw: { rule: allow, interface: cni0, direction: in } }
  allows a route:
    task: { ufw: { rule: allow, route: true, interface_in: a, interface_out: b } }
  inserts a rule first:
    task: { ufw: { rule: deny, src: 10.9.9.9, insert: 1 } }
  inserts a rule before the last of IPv4:
    setup: ufw allow 80/tcp; ufw --force enable
    task: { ufw: { rule: deny, src: 10.9.9.9, insert: 0, insert_relative_to: last-ipv4 } }
  fails on a bad port:
    task: { ufw: { rule: allow, port: 99999 } }
    runs: [first]
  is enabled:
    task: { ufw: { state: enabled } }
    show: "{{ (result.msg | default('')).splitlines()[:3] }}"
    ignore: [check.shown]
  is disabled:
    setup: ufw --force enable
    task: { ufw: { state: disabled } }
  is reloaded:
    setup: ufw --force enable
    task: { ufw: { state: reloaded } }
    runs: [first]
  is reset:
    task: { ufw: { state: reset } }
    runs: [first]
  sets a policy and the logging while it runs:
    setup: ufw --force enable
    task: { ufw: { policy: reject, logging: "off" } }
  sets a policy while it is off:
    differs:
      reason: A policy that is saved while ufw is off counts as a change.
      baton: { first.status: changed }
    task: { ufw: { default: allow, direction: routed } }
