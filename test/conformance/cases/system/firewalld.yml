full: true
packages: [firewalld]
prepare: systemctl start firewalld; firewall-cmd --state
defaults:
  fields: []
  observe: firewall-cmd --zone=internal --list-all 2>&1; cat /etc/firewalld/zones/*.xml 2>/dev/null; true
  cleanup: rm -f /etc/firewalld/zones/*; systemctl start firewalld; firewall-cmd --reload
cases:
  opens a range now and for good:
    task:
      {
        ansible.posix.firewalld:
          { port: 2379-2381/tcp, zone: internal, state: enabled, permanent: true, immediate: true },
      }
  opens a service for now:
    task: { firewalld: { service: https, zone: internal, state: enabled, timeout: 600 } }
  closes a service for good:
    task: { firewalld: { service: mdns, zone: internal, state: disabled, permanent: true } }
  uses the default zone:
    task: { firewalld: { protocol: gre, state: enabled, permanent: true } }
    runs: &real [first, second]
  adds a source:
    task: { firewalld: { source: 10.42.0.0/16, zone: internal, state: enabled, permanent: true, immediate: true } }
    runs: *real
  moves an interface:
    setup: firewall-cmd --zone=work --add-interface=cni0
    task: { firewalld: { interface: cni0, zone: internal, state: enabled } }
    runs: *real
    cleanup: firewall-cmd --zone=internal --remove-interface=cni0
  adds a rich rule:
    task:
      {
        firewalld:
          {
            rich_rule: rule family=ipv4 source address=10.9.0.0/16 service name="http" accept,
            zone: internal,
            state: enabled,
            permanent: true,
          },
      }
    runs: *real
  masquerades:
    task: { firewalld: { masquerade: true, zone: internal, state: enabled, permanent: true } }
    runs: *real
  stops forwarding:
    task: { firewalld: { forward: false, zone: internal, state: enabled, permanent: true } }
    runs: *real
  blocks an ICMP type:
    task: { firewalld: { icmp_block: echo-request, zone: internal, state: enabled, permanent: true } }
    runs: *real
  forwards a port:
    task:
      {
        firewalld:
          { port_forward: [{ port: 80, proto: tcp, toport: 8080 }], zone: internal, state: enabled, permanent: true },
      }
    runs: *real
  makes a zone:
    task: { firewalld: { zone: mine, state: present, permanent: true } }
  sets a target:
    task: { firewalld: { zone: internal, target: DROP, state: enabled, permanent: true } }
    runs: *real
  changes the saved rules while it is stopped:
    differs:
      reason: While firewalld is stopped, a zone keeps its forwarding when something else in it changes. Ansible drops it.
      baton:
        first.observed: &kept |
          FirewallD is not running
          <?xml version="1.0" encoding="utf-8"?>
          <zone>
            <short>Internal</short>
            <description>For use on internal networks. You mostly trust the other computers on the networks to not harm your computer. Only selected incoming connections are accepted.</description>
            <service name="ssh"/>
            <service name="samba-client"/>
            <service name="dhcpv6-client"/>
            <forward/>
          </zone>
        second.observed: *kept
    setup: systemctl stop firewalld
    task:
      { firewalld: { service: mdns, zone: internal, state: disabled, permanent: true, immediate: true, offline: true } }
  cannot change the running rules while it is stopped:
    setup: systemctl stop firewalld
    task: { firewalld: { port: 80/tcp, state: enabled, permanent: true, immediate: true } }
    runs: [first]
  fails on an unknown zone:
    task: { firewalld: { port: 80/tcp, zone: nowhere, state: enabled } }
    runs: [first]
  takes one thing at a time:
    task: { firewalld: { port: 80/tcp, service: http, state: enabled } }
    runs: [first]
