import { expect, test } from 'vitest';
import { nodeAddress } from '../../../runner/cluster/address.ts';
import { diagnose } from '../../../runner/cluster/diagnosis.ts';
import { distributions } from '../../../runner/cluster/distributions/table.ts';
import { binarySource } from '../../../runner/cluster/release.ts';
import { parseFitness } from '../../../runner/cluster/remote/fitness.ts';
import { mountPointsIn, podMountsAmong, podProcessesIn } from '../../../runner/cluster/remote/leftovers.ts';
import { identityInWal } from '../../../runner/cluster/remote/wal.ts';

function frame(hex) {
  const record = Buffer.from(hex, 'hex');
  const padding = -record.length & 7;
  const length = Buffer.alloc(8);
  length.writeUInt32LE(record.length);
  if (padding) length[7] = 0x80 | padding;
  return Buffer.concat([length, record, Buffer.alloc(padding)]);
}

const LARGEST = 'ffffffffffffffffff01';
const METADATA = frame(`080110051a0d08${LARGEST}1007`);

test.each([
  { segment: 'the first', checksum: '08041000' },
  { segment: 'a later', checksum: '080410ffffffff0f' },
])('$segment segment of the log names the member with all 64 bits', ({ checksum }) => {
  const head = Buffer.concat([frame(checksum), METADATA, Buffer.alloc(32)]);
  expect(identityInWal(head, '/data')).toEqual({ memberId: '18446744073709551615', clusterId: '7' });
});

test.each([Buffer.alloc(0), Buffer.alloc(96), Buffer.alloc(96, 0xff)])(
  'a damaged log is never taken for none',
  (head) => {
    expect(() => identityInWal(head, '/data')).toThrow('damaged');
  },
);

const facts = {
  routeDevice: 'eth0',
  addresses: [
    { device: 'eth0', address: '192.0.2.100' },
    { device: 'eth0', address: '192.0.2.5' },
    { device: 'eth1', address: '2001:db8::5' },
    { device: 'eth1', address: '10.0.0.5' },
  ],
};

test.each([
  { by: 'the default route, passing over the VIP', config: {}, address: '192.0.2.5' },
  { by: 'node-ip, the first of two families', config: { 'node-ip': '10.0.0.5,2001:db8::5' }, address: '10.0.0.5' },
  { by: 'flannel-iface', config: { 'flannel-iface': 'eth1' }, address: '2001:db8::5' },
  { by: 'a CIDR', config: {}, network: '10.0.0.0/8', address: '10.0.0.5' },
  { by: 'an interface that is not there', config: {}, network: 'eth9', address: undefined },
])('the node address is chosen by $by', ({ config, network, address }) => {
  expect(nodeAddress(facts, config, network, '192.0.2.100')).toBe(address);
});

test.each([
  ['x86_64', 'k3s', 'sha256sum-amd64.txt'],
  ['aarch64', 'k3s-arm64', 'sha256sum-arm64.txt'],
  ['armv7l', 'k3s-armhf', 'sha256sum-arm.txt'],
])("an unpinned %s host downloads %s in the cluster's version", (machine, binary, sums) => {
  const host = { settings: { release: 'stable', releasesUrl: 'https://r' }, facts: { machine, binary: {} } };
  const folder = 'https://r/releases/download/v1.30.1%2Bk3s1';
  expect(binarySource(host, distributions.k3s, 'v1.30.1+k3s1')).toEqual({
    from: 'release',
    version: 'v1.30.1+k3s1',
    url: `${folder}/${binary}`,
    checksums: `${folder}/${sums}`,
  });
});

test('only listening sockets count as taken, and cgroup v2 is read from its own list', () => {
  const sockets = '  0: 00000000:192B 00000000:0000 0A 0\n  1: 0100007F:094B 0100007F:C350 01 0\n';
  const sections = new Map(
    Object.entries({ sockets, 'cgroup v2': 'cpuset cpu io\n', 'cgroup v1': '0::/\n', disk: '10 4096' }),
  );
  expect(parseFitness(sections)).toEqual({
    listening: [6443],
    cgroupVersion: 2,
    cgroups: ['cpuset', 'cpu', 'io'],
    freeBytes: 40960,
  });
});

test("a wipe ends this containerd's shims with all below them, and not Docker's or a user's ctr", () => {
  const parents = [
    [10, 1],
    [11, 10],
    [12, 11],
    [20, 1],
    [21, 20],
    [30, 5],
  ];
  const sections = new Map([
    ['parents', parents.map(([pid, parent]) => `/proc/${pid}/status:PPid:\t${parent}`).join('\n')],
    ['shims', '/proc/10/cmdline\n/proc/20/cmdline\n'],
    ['ours', '/proc/10/cmdline\n/proc/30/cmdline\n'],
  ]);
  expect(podProcessesIn(sections)).toEqual([10, 11, 12]);
});

test("a wipe unmounts what is the pods', the deepest first, and none of the user's disks", () => {
  const points = [
    '/var/lib/kubelet',
    '/var/lib/kubelet/pods/a\\040b',
    '/var/lib/kubelet/pods/a\\040b/c',
    '/run/k3s-other',
  ];
  const mountinfo = points.map((point) => `1 0 8:1 / ${point} rw - ext4 /dev/sda rw\n`).join('');
  expect(podMountsAmong(mountPointsIn(mountinfo), distributions.k3s)).toEqual([
    '/var/lib/kubelet/pods/a b/c',
    '/var/lib/kubelet/pods/a b',
  ]);
});

test.each([
  ['level=fatal msg="flag provided but not defined: -x"', /k3s_server or k3s_agent/, true],
  ['level=info msg="Waiting for etcd server to become available"', /no quorum.*2380/, false],
  [
    'controller waiting for removal of node.cloudprovider.kubernetes.io/uninitialized taint',
    /cloud controller is disabled/,
    false,
  ],
  ['level=error msg="something new"', /^Its log says/, false],
])('the log line %j is explained and quoted', (line, cause, fatal) => {
  const diagnosis = diagnose(`level=info msg="noise"\n${line}\nlevel=info msg="noise"\n`);
  expect(diagnosis).toEqual({ fatal, text: expect.stringMatching(cause) });
  expect(diagnosis.text).toContain(line);
  expect(diagnosis.text).not.toContain('noise');
});
