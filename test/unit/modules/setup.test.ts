import { expect, test } from 'vitest';
import { distributionFacts } from '../../../runner/modules/facts/distribution.ts';
import { parseFindings } from '../../../runner/modules/facts/gather.ts';
import { hardwareFacts } from '../../../runner/modules/facts/hardware.ts';
import { networkFacts } from '../../../runner/modules/facts/network.ts';
import { systemFacts } from '../../../runner/modules/facts/system.ts';

function findings(files, outputs = {}) {
  const listing = Object.entries(files).flatMap(([path, text]) => text.split('\n').map((line) => `${path}:${line}\n`));
  return parseFindings(['A=b=c\nd', 'files', listing.join(''), ...Object.entries(outputs).flat()].join('\0'));
}

test.each([
  ['ID=debian\nVERSION_ID="12"\nVERSION_CODENAME=bookworm', 'Debian Debian 12.5 12 bookworm'],
  ['ID=ubuntu\nVERSION_ID="24.04"\nVERSION_CODENAME=noble', 'Ubuntu Debian 24.04 24 noble'],
  ['ID="rocky"\nVERSION="9.4 (Blue Onyx)"\nVERSION_ID="9.4"', 'Rocky RedHat 9.4 9 Blue Onyx'],
  ['ID=alpine\nVERSION_ID=3.20.1', 'Alpine Alpine 3.20.1 3 NA'],
  ['ID=novel\nID_LIKE="other fedora"', 'Novel RedHat NA NA NA'],
])('os-release %j', (text, expected) => {
  const facts = distributionFacts(findings({ '/etc/os-release': text, '/etc/debian_version': '12.5' }));
  const { distribution, os_family, distribution_version, distribution_major_version, distribution_release } = facts;
  expect(
    [distribution, os_family, distribution_version, distribution_major_version, distribution_release].join(' '),
  ).toBe(expected);
});

test("the time is the host's, in its zone", () => {
  const outputs = {
    uname: 'Linux a.example 6.1.0 #1 SMP x i686',
    date: '3600 -0330 NST',
    user: 'ops:x:7:8::/home/ops:/bin/sh',
  };
  expect(systemFacts(findings({}, outputs))).toMatchObject({
    date_time: { date: '1969-12-31', time: '21:30:00', weekday: 'Wednesday', iso8601: '1970-01-01T01:00:00Z' },
    ...{ hostname: 'a', domain: 'example', architecture: 'i386', kernel: '6.1.0', user_uid: 7, env: { A: 'b=c\nd' } },
  });
});

test('the default address is the source of the first default route', () => {
  const addresses = `1: lo    inet 127.0.0.1/8 scope host lo
2: br-0    inet 192.0.2.200/32 scope global br-0
2: br-0    inet 192.0.2.130/25 brd 192.0.2.255 scope global br-0
2: br-0    inet6 fe80::1/64 scope link
2: br-0    inet6 2001:db8::2/64 scope global`;
  const routes = {
    route4: 'default via 192.0.2.129 dev br-0 src 192.0.2.130\ndefault dev lo',
    route6: 'default dev br-0',
  };
  expect(networkFacts(findings({ '/sys/class/net/br-0/mtu': '1500' }, { addresses, ...routes }))).toMatchObject({
    default_ipv4: {
      address: '192.0.2.130',
      netmask: '255.255.255.128',
      network: '192.0.2.128',
      gateway: '192.0.2.129',
    },
    default_ipv6: { address: '2001:db8::2', interface: 'br-0' },
    all_ipv4_addresses: ['192.0.2.200', '192.0.2.130'],
    br_0: { mtu: 1500 },
  });
});

test('mounts are those of devices, with their sizes', () => {
  const files = {
    '/proc/mounts': 'proc /proc proc rw 0 0\n/dev/a /my\\040disk ext4 rw 0 0',
    '/proc/meminfo': 'MemTotal: 2049 kB',
  };
  expect(hardwareFacts(findings(files, { df: '/dev/a 10 6 4 60% /my disk' }))).toMatchObject({
    memtotal_mb: 2,
    mounts: [{ device: '/dev/a', mount: '/my disk', fstype: 'ext4', size_total: 10240, size_available: 4096 }],
  });
});
