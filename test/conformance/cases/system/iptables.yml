defaults:
  full: true
  observe: iptables -S; iptables -t nat -S | grep -v '^-P'; iptables -t mangle -S | grep -v '^-P'; ip6tables -S | grep -v '^-P'; true
  cleanup: for table in filter nat mangle; do iptables -t $table -F; iptables -t $table -X; done; ip6tables -F; iptables -P FORWARD ACCEPT
cases:
  appends a rule:
    full: false
    task:
      {
        iptables:
          {
            chain: INPUT,
            protocol: tcp,
            destination_port: 80,
            source: 10.9.0.0/16,
            jump: ACCEPT,
            comment: "it's the web",
          },
      }
  inserts a rule at a position:
    setup: &two iptables -A FORWARD -i a -j ACCEPT; iptables -A FORWARD -i b -j ACCEPT
    task:
      { iptables: { chain: FORWARD, in_interface: "!c", out_interface: d, jump: DROP, action: insert, rule_num: 2 } }
  deletes a rule:
    setup: *two
    task: { iptables: { chain: FORWARD, in_interface: a, jump: ACCEPT, state: absent } }
  matches states, ports and a rate:
    full: false
    task:
      iptables:
        {
          chain: INPUT,
          protocol: tcp,
          ctstate: "NEW,RELATED",
          destination_ports: [80, "8000:8010"],
          syn: match,
          limit: 5/minute,
          limit_burst: 9,
          jump: ACCEPT,
        }
  matches states the old way:
    task: { iptables: { chain: INPUT, match: [state], ctstate: [ESTABLISHED], jump: ACCEPT } }
    runs: [first, second]
  matches flags and ranges:
    task:
      iptables:
        {
          chain: FORWARD,
          protocol: tcp,
          tcp_flags: { flags: [SYN, ACK], flags_set: [SYN] },
          src_range: 10.9.0.1-10.9.0.5,
          source_port: "1:9",
          jump: DROP,
        }
    runs: [first, second]
  rejects by owner:
    task: { iptables: { chain: OUTPUT, uid_owner: ops, protocol: udp, reject_with: icmp-port-unreachable } }
    runs: [first, second]
  redirects a port:
    task:
      {
        iptables:
          {
            table: nat,
            chain: PREROUTING,
            protocol: tcp,
            destination_port: 80,
            jump: REDIRECT,
            to_ports: 8080,
            wait: 2,
          },
      }
    runs: [first, second]
  translates an address:
    task: { iptables: { table: nat, chain: PREROUTING, destination: 10.9.0.1, jump: DNAT, to_destination: 10.9.0.2 } }
    runs: [first, second]
  matches an ICMP type of IPv6:
    task: { iptables: { ip_version: ipv6, chain: INPUT, protocol: ipv6-icmp, icmp_type: echo-request, jump: ACCEPT } }
    runs: [first, second]
  adds a rule to both families:
    task: { iptables: { ip_version: both, chain: FORWARD, in_interface: a, jump: ACCEPT } }
  sets a policy:
    task: { iptables: { chain: FORWARD, policy: DROP } }
  flushes:
    full: false
    setup: *two
    task: { ansible.builtin.iptables: { flush: true } }
  makes a chain:
    task: { iptables: { chain: MINE, chain_management: true } }
  deletes a chain:
    setup: iptables -N MINE
    task: { iptables: { chain: MINE, chain_management: true, state: absent } }
  goes to a chain:
    setup: iptables -N MINE
    task: { iptables: { chain: FORWARD, goto: MINE } }
    runs: [first, second]
  fails on a missing chain:
    task: { iptables: { chain: MINE, jump: ACCEPT } }
    runs: [first]
  needs a chain:
    task: { iptables: { jump: ACCEPT } }
    runs: [first]
