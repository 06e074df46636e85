import { expect, test } from 'vitest';
import { parseFindings } from '../../../runner/modules/facts/gather.ts';
import { setup } from '../../../runner/modules/facts/setup.ts';
import { localHost, withDefaults } from './harness.ts';

const { run, write, at } = localHost();

function factsOf(gather_subset, files, outputs = {}) {
  const listing = Object.entries(files).flatMap(([path, text]) => text.split('\n').map((line) => `${path}:${line}\n`));
  const findings = parseFindings(['A=b=c\nd', 'files', listing.join(''), ...Object.entries(outputs).flat()].join('\0'));
  return setup.decide(withDefaults('setup', { gather_subset }), findings).facts;
}

test('an unknown distribution takes the family that it is like', () => {
  expect(factsOf('min', { '/etc/os-release': 'ID=novel\nID_LIKE="other fedora"' })).toMatchObject({
    distribution: 'Novel',
    os_family: 'RedHat',
    distribution_version: 'NA',
  });
});

test.each([
  ['', '3.13.0', undefined],
  ['/usr/bin/python3\nPython 3.9.18', '3.9.18', '/usr/bin/python3'],
])('Python that says %j has the version %s', (python, python_version, executable) => {
  expect(factsOf('min', {}, { python })).toMatchObject({
    python_version,
    python: { executable, version: { major: 3 } },
  });
});

test.each([
  [{ '/sys/class/dmi/id/sys_vendor': 'Amazon EC2' }, '/dev/kvm', 'kvm guest'],
  [
    { '/sys/class/dmi/id/product_name': 'OpenStack Nova', '/sys/class/dmi/id/sys_vendor': 'QEMU' },
    '',
    'openstack guest',
  ],
  [{ '/run/systemd/container': 'lxc-libvirt', '/sys/class/dmi/id/product_name': 'VMware7,1' }, '', 'lxc guest'],
  [{ '/proc/xen/capabilities': 'control_d' }, '/proc/xen', 'xen host'],
  [{}, '/dev/kvm', 'kvm host'],
  [{}, '', 'NA NA'],
])('a machine with %j and %j is a %s', (files, paths, expected) => {
  const facts = factsOf('virtual', files, { paths });
  expect(`${facts.virtualization_type} ${facts.virtualization_role}`).toBe(expected);
});

test("the kernel's settings are read", () => {
  const files = {
    '/proc/cmdline': 'ro root=UUID=1 console=tty0 console=ttyS0 title="a b"',
    '/proc/1/comm': 'init',
    '/sys/fs/selinux/enforce': '0',
    '/etc/selinux/config': '# SELINUX=disabled\nSELINUX=enforcing\nSELINUXTYPE=targeted',
  };
  expect(factsOf('min', files, { paths: '/sbin/openrc\n/etc/init.d' })).toMatchObject({
    cmdline: { ro: true, root: 'UUID=1', console: 'ttyS0', title: 'a b' },
    proc_cmdline: { console: ['tty0', 'ttyS0'] },
    selinux: { status: 'enabled', mode: 'permissive', config_mode: 'enforcing', type: 'targeted' },
    service_mgr: 'openrc',
  });
});

test("a fact's program that hangs or prints rubbish spoils no other fact", async () => {
  write('a.fact', '#!/bin/sh\nexec sleep 30\n', 0o755);
  write('b.fact', '\0files\0!0\n');
  write('c.fact', '\uFEFF[s]\r\nk = v\r\n');
  const { facts } = await run('setup', { gather_subset: '!min,local', fact_path: at('.'), gather_timeout: 1 });
  expect(facts.ansible_local).toEqual({
    a: expect.stringContaining('Failure executing'),
    b: expect.stringContaining('error loading'),
    c: { s: { k: 'v' } },
  });
});

test("the time is the host's, in its zone", () => {
  const outputs = {
    uname: 'Linux a.example 6.1.0 #1 SMP x i686',
    date: '3600 -0330 NST',
    user: 'ops:x:7:8::/home/ops:/bin/sh',
  };
  expect(factsOf('min', {}, outputs)).toMatchObject({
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
  expect(factsOf('network', { '/sys/class/net/br-0/mtu': '1500' }, { addresses, ...routes })).toMatchObject({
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

test('mounts have their sizes, and disks their partitions', () => {
  const files = {
    '/sys/block/sda/size': '4194304',
    '/sys/block/sda/sda1/start': '2048',
    '/sys/block/sda/sda1/size': '3072',
  };
  const outputs = {
    mounts: '/dev/sda1 /my\\040disk ext4 rw 0 0\nnas:/a /down nfs rw 0 0',
    sizes: '1024 10 4 7 5 /my disk',
    links: 'lrwxrwxrwx 1 root root 10 Jan  1 00:00 /dev/disk/by-uuid/1-2 -> ../../sda1',
  };
  expect(factsOf('hardware', files, outputs)).toMatchObject({
    mounts: [
      { mount: '/my disk', size_total: 10240, size_available: 4096, inode_used: 2, uuid: '1-2' },
      { mount: '/down' },
    ],
    devices: { sda: { size: '2.00 GB', partitions: { sda1: { size: '1.50 MB', uuid: '1-2' } } } },
  });
});
