import { expect, test } from 'vitest';
import { guardDatastoreToken, guardVip } from '../../../runner/cluster/guards/founding.ts';
import { guardBinary } from '../../../runner/cluster/guards/moment.ts';
import { guardStop } from '../../../runner/cluster/guards/quorum.ts';
import { guardEtcdStep } from '../../../runner/cluster/guards/versions.ts';
import { guardReadable } from '../../../runner/cluster/plan/plan.ts';
import { guardValid } from '../../../runner/cluster/plan/rest.ts';
import { guardBackup, guardBackupVersion } from '../../../runner/cluster/plan/restore.ts';

const server = (name, { etcd = '3.5.16', ca = 'ours', config = {} } = {}) => ({
  name,
  nodeName: name,
  address: `192.0.2.${name.charCodeAt(0)}`,
  role: 'server',
  wantedRole: 'server',
  state: 'member',
  healthy: true,
  voting: true,
  node: { ready: true },
  health: { version: etcd },
  settings: { sshAddress: name, serverConfig: config, agentConfig: {}, release: 'stable' },
  facts: { machine: 'x86_64', binary: { version: 'v1.33.4+k3s1' }, data: { ca, token: 'secret' } },
});

const [a, b, c] = [server('a'), server('b'), server('c')];
const view = { hosts: [a, b, c], members: [{}, {}, {}], datastore: 'etcd', live: true, token: 'secret' };
const request = { operation: 'backup', settings: { distribution: { program: 'k3s' } }, commands: { shipped: String } };
const backup = { distribution: 'k3s', ca: 'ours', token: 'secret', version: 'v1.33.1+k3s1' };
const external = server('a', { config: { 'datastore-endpoint': 'postgres://db' } });
const upToDate = { ...view, hosts: [server('a', { etcd: '3.5.26' })] };

test.each([
  ["the cluster's own backup", guardBackup(view, backup, request)],
  ['a backup of the minor before', guardBackupVersion(a, { version: 'v1.32.3+k3s1' }, true)],
  ['a binary of a later patch', guardBinary(view, a, 'v1.33.7+k3s3')],
  ['an external datastore with a token', guardDatastoreToken(external, 'secret')],
  ['the step to etcd 3.6 from 3.5.26', guardEtcdStep(upToDate, a, 'v1.34.3+k3s1')],
  ['a backup of a running cluster', guardReadable(view, request)],
  ['stopping one server of three', guardStop(view, [a])],
  ['stopping every server', guardStop(view, [a, b, c])],
  ['validating a healthy node', guardValid(a)],
  ['kube-vip on an unused address', guardVip(view, { kubeVip: true, registrationAddress: '192.0.2.200' })],
])('%s is allowed', (_, refusal) => {
  expect(refusal).toBeUndefined();
});

test.each([
  ["another cluster's backup", guardBackup(view, { ...backup, ca: 'theirs' }, request), /another CA or token/],
  ['a backup with another token', guardBackup(view, { ...backup, token: 'rotated' }, request), /another CA or token/],
  ['a backup of another distribution', guardBackup(view, { ...backup, distribution: 'k8e' }, request), /is of k8e/],
  ['a backup of a later minor', guardBackupVersion(a, { version: 'v1.34.3+k3s1' }, true), /cannot open/],
  ['a binary that does not run', guardBinary(view, a, undefined), /does not run/],
  ['a binary that turns out older', guardBinary(view, a, 'v1.32.3+k3s1'), /cannot be downgraded/],
  ['an external datastore without a token', guardDatastoreToken(external, undefined), /do not prove/],
  ['the step to etcd 3.6 from 3.5.16', guardEtcdStep(view, a, 'v1.34.3+k3s1'), /a has 3\.5\.16/],
  ['a backup of a stopped cluster', guardReadable({ ...view, live: false }, request), /does not answer/],
  ['a backup of an external datastore', guardReadable({ ...view, datastore: 'external' }, request), /external/],
  ['stopping two servers of three', guardStop(view, [a, b]), /leaves 1 etcd voter/],
  ['validating a Node that is not Ready', guardValid({ ...a, node: { ready: false } }), /not healthy/],
  [
    "kube-vip on a server's own address",
    guardVip(view, { kubeVip: true, registrationAddress: a.address }),
    /away from a/,
  ],
])('%s is refused', (_, refusal, cause) => {
  expect(refusal?.cause).toMatch(cause);
});
