vars:
  mixed:
    [
      192.0.2.1,
      host.example,
      "::1",
      192.168.32.0/24,
      "fe80::100/10",
      10.0.0.5/8,
      "",
      true,
      "42540766412265424405338506004571095040/64",
      8.8.8.8,
      "2001:db8::/32",
      224.0.0.1,
    ]
  some:
    [
      10.1.2.3,
      10.1.2.3/24,
      10.1.2.0/24,
      10.1.2.255/24,
      10.1.2.0/31,
      10.1.2.1/31,
      10.1.2.3/32,
      "2001:DB8:0::1",
      "2001:db8::5/64",
      "2001:db8::/64",
    ]
expressions: |
  mixed | ansible.utils.ipaddr
  mixed | ansible.utils.ipv4
  mixed | ansible.utils.ipv6
  mixed | ansible.utils.ipwrap
  mixed | map('ansible.utils.ipaddr')
  mixed | ansible.utils.ipaddr('public')
  mixed | ansible.utils.ipaddr('private')
  mixed | ansible.utils.ipaddr('loopback')
  mixed | ansible.utils.ipaddr('multicast')
  mixed | ansible.utils.ipaddr('unicast')
  mixed | ansible.utils.ipaddr('link-local')
  mixed | ansible.utils.ipaddr('192.0.0.0/8')
  mixed | ansible.utils.ipv4('address')
  mixed | ansible.utils.ipv6('address')
  some | map('ansible.utils.ipaddr')
  some | map('ansible.utils.ipaddr', 'address')
  some | map('ansible.utils.ipaddr', 'address/prefix')
  some | map('ansible.utils.ipaddr', 'bool')
  some | map('ansible.utils.ipaddr', 'broadcast')
  some | map('ansible.utils.ipaddr', 'cidr')
  some | map('ansible.utils.ipaddr', 'host')
  some | map('ansible.utils.ipaddr', 'host/prefix')
  some | map('ansible.utils.ipaddr', 'hostmask')
  some | map('ansible.utils.ipaddr', 'int')
  some | map('ansible.utils.ipaddr', 'ip')
  some | map('ansible.utils.ipaddr', 'ip/prefix')
  some | map('ansible.utils.ipaddr', 'ip_netmask')
  some | map('ansible.utils.ipaddr', 'net')
  some | map('ansible.utils.ipaddr', 'netmask')
  some | map('ansible.utils.ipaddr', 'network')
  some | map('ansible.utils.ipaddr', 'network_id')
  some | map('ansible.utils.ipaddr', 'network/prefix')
  some | map('ansible.utils.ipaddr', 'network_netmask')
  some | map('ansible.utils.ipaddr', 'network_wildcard')
  some | map('ansible.utils.ipaddr', 'prefix')
  some | map('ansible.utils.ipaddr', 'revdns')
  some | map('ansible.utils.ipaddr', 'size')
  some | map('ansible.utils.ipaddr', 'size_usable')
  some | map('ansible.utils.ipaddr', 'subnet')
  some | map('ansible.utils.ipaddr', 'type')
  some | map('ansible.utils.ipaddr', 'version')
  some | map('ansible.utils.ipaddr', 'wildcard')
  some | map('ansible.utils.ipaddr', 'wrap')
  some[1:6] | map('ansible.utils.ipaddr', 'first_usable')
  some[1:6] | map('ansible.utils.ipaddr', 'last_usable')
  some[1:6] | map('ansible.utils.ipaddr', 'next_usable')
  some[1:6] | map('ansible.utils.ipaddr', 'previous_usable')
  some[1:6] | map('ansible.utils.ipaddr', 'range_usable')
  some | map('ansible.utils.ipaddr', 'first_usable')
  some | map('ansible.utils.ipaddr', 1)
  some | map('ansible.utils.ipaddr', -1)
  some | map('ansible.utils.ipaddr', '300')
  some | map('ansible.utils.ipaddr', 0)
  some | map('ansible.utils.ipaddr', '10.1.2.0/25')
  some[:3] | map('ansible.utils.ipaddr', 'ipv6')
  some | ansible.utils.ipaddr('net')
  '10.0.0.1/30' | ansible.utils.ipaddr('peer')
  '10.0.0.1/31' | ansible.utils.ipaddr('peer')
  '10.0.0.1/24' | ansible.utils.ipaddr('peer')
  '::ffff:10.0.0.1' | ansible.utils.ipaddr
  '::ffff:10.0.0.1' | ansible.utils.ipaddr('ipv4')
  '10.0.0.1/255.255.0.0' | ansible.utils.ipaddr
  '10.0.0.1/33' | ansible.utils.ipaddr
  '10.0.0.256' | ansible.utils.ipaddr
  167772161 | ansible.utils.ipaddr
  '167772161/8' | ansible.utils.ipaddr
  none | ansible.utils.ipaddr
  'x' | ansible.utils.ipaddr('bool')
  '10.0.0.1' | ansible.utils.ipaddr('nope')
  '10.0.0.1' | ipaddr
  '10.0.0.1' | ansible.netcommon.ipaddr
  '10.233.0.0/18' | ansible.utils.ipaddr('net') | ansible.utils.ipaddr(3) | ansible.utils.ipaddr('address')
  '::1' | ansible.utils.ipwrap
  'a' | ansible.utils.ipwrap
  '1:0:0:2:0:0:0:3' | ansible.utils.ipv6
  '1:0:2:3:4:5:6:7' | ansible.utils.ipv6
  '10.0.0.5' | ansible.utils.ipsubnet
  '10.0.0.5/24' | ansible.utils.ipsubnet
  '10.0.0.0/16' | ansible.utils.ipsubnet(20)
  '10.0.0.0/16' | ansible.utils.ipsubnet(20, 0)
  '10.0.0.0/16' | ansible.utils.ipsubnet(20, 5)
  '10.0.0.0/16' | ansible.utils.ipsubnet(20, -1)
  '10.0.0.0/16' | ansible.utils.ipsubnet(20, 16)
  '10.0.0.0/16' | ansible.utils.ipsubnet(8)
  '10.0.0.0/16' | ansible.utils.ipsubnet(40)
  '10.0.200.5' | ansible.utils.ipsubnet(20)
  '10.0.200.5' | ansible.utils.ipsubnet(18, 1)
  '10.0.200.5' | ansible.utils.ipsubnet(18, -1)
  '10.0.3.0/24' | ansible.utils.ipsubnet('10.0.0.0/16')
  '10.0.0.5' | ansible.utils.ipsubnet('10.0.0.0/24')
  '11.0.0.5' | ansible.utils.ipsubnet('10.0.0.0/24')
  'fd00::/48' | ansible.utils.ipsubnet(64, 2)
  'x' | ansible.utils.ipsubnet
  '10.0.0.250' | ansible.utils.ipmath(10)
  '10.0.0.5/24' | ansible.utils.ipmath(-6)
  '::1' | ansible.utils.ipmath(15)
  'x' | ansible.utils.ipmath(1)
  '255.255.255.255' | ansible.utils.ipmath(1)
  '10.0.0.0/8' | ansible.utils.nthhost(305)
  '10.0.0.0/30' | ansible.utils.nthhost(9)
  '10.0.0.0/24' | ansible.utils.nthhost(-2)
  '10.0.0.1/24' | ansible.utils.next_nth_usable(2)
  '10.0.0.250/24' | ansible.utils.next_nth_usable(5)
  '10.0.0.10/24' | ansible.utils.previous_nth_usable(2)
  '10.0.0.0/24' | ansible.utils.network_in_network('10.0.0.0/25')
  '10.0.0.0/24' | ansible.utils.network_in_network('10.0.1.1')
  '10.0.0.0/24' | ansible.utils.network_in_usable('10.0.0.255')
  '10.0.0.0/24' | ansible.utils.network_in_usable('10.0.0.1')
  some | ansible.utils.reduce_on_network('10.1.2.0/25')
  some | select('ansible.utils.ip')
  some | select('ansible.utils.ipv4')
  some | select('ansible.utils.ipv6')
  some | select('ansible.utils.ip_address')
  some | select('ansible.utils.ipv4_address')
  some | select('ansible.utils.ipv6_address')
  'x' is ansible.utils.ipv4
  '10.0.0.1' is ansible.utils.in_network('10.0.0.0/8')
  '11.0.0.1' is ansible.utils.in_network('10.0.0.0/8')
  '10.0.0.1' is ansible.utils.in_any_network(['11.0.0.0/8', '10.0.0.0/8'])
  '10.1.0.0/16' is ansible.utils.subnet_of('10.0.0.0/8')
  '10.1.0.0/16' is ansible.utils.supernet_of('10.0.0.0/8')
  '127.0.0.1' is ansible.utils.loopback
  '10.0.0.1' is ansible.utils.private
  '8.8.8.8' is ansible.utils.public
  '224.0.0.1' is ansible.utils.multicast
  '10.0.0.1' | ansible.utils.ipaddr('11.0.0.0/24')
  '10.0.0.1' | ansible.utils.ipaddr('public')
  '10.0.0.1' | ansible.utils.ipv6
  '::1' | ansible.utils.ipaddr('ipv4')
  ['100.64.0.1', '198.18.0.1', '169.254.1.1', '240.0.0.1', '0.0.0.0', 'fc00::1', '2606:4700::1'] | ansible.utils.ipaddr('private')
  '5000000000' | ansible.utils.ipaddr
  {} | ansible.utils.ipaddr
  none | ansible.utils.ipwrap
differences:
  - case: "'10.0.0.1' | ipaddr"
    baton: '"10.0.0.1"'
    reason: &short "The address filters and tests also answer to their short names and to `ansible.netcommon`, as older roles expect."
  - case: "'10.0.0.1' | ansible.netcommon.ipaddr"
    baton: '"10.0.0.1"'
    reason: *short
