import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { certificateIn } from '../../../runner/cluster/remote/certificates.ts';
import { alarmsIn, detailsInMetrics } from '../../../runner/cluster/status/inspect.ts';
import { KINDS } from '../../../runner/cluster/status/model.ts';
import { shippedPath } from '../../../runner/source/shipped.ts';
import { forget, inDays, lose, nodeOf, outvote, statusAfter, stop, wipe } from './fixture.ts';

const schema = JSON.parse(readFileSync(shippedPath('schemas/status.json'), 'utf8'));
const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(schema);

const RESTART = 'systemctl restart --no-block k3s';
const set = Object.assign;
const each = (hosts, ...changes) => hosts.map((host) => changes.map((change) => change(host)));
const alarm = (name) => ({ etcd: { hasLeader: true, alarms: [{ memberId: '3', alarm: name }] } });
const expiring = (days, authority = false) => ({
  certificates: [{ path: '/x.crt', authority, expires: inDays(days) }],
});

// A finding reads "kind hosts: command", with "!" before a problem and "@host" before a command for a host.
const CASES = [
  ['all is well', () => {}, []],
  ['nothing is installed', ({ a, b, c, w }) => each([a, b, c, w], wipe, forget), ['!no-cluster: install']],
  [
    'no host answers',
    ({ a, b, c, w }) => each([a, b, c, w], lose),
    ['!no-cluster', '!unreachable a', '!unreachable b', '!unreachable c', '!unreachable w'],
  ],
  ['a server is gone', ({ c }) => lose(c), ['!unreachable c: shrink c k3s_dead=c']],
  ['the primary is gone', ({ a }) => lose(a), ['!unreachable a: shrink a k3s_dead=a k3s_handoff=auto']],
  ['sudo refuses', ({ w }) => lose(w, true), ['!unreadable w']],
  [
    'a dead host is still a member',
    ({ c }) => [lose(c), set(c.settings, { dead: true })],
    ['!dead c: shrink c k3s_dead=c'],
  ],
  ['a dead host has been removed', ({ c }) => [lose(c), forget(c), set(c.settings, { dead: true })], ['unreachable c']],
  ['a dead host answers', ({ c }) => set(c.settings, { dead: true }), ['dead c']],
  ['an agent is stopped', ({ w }) => stop(w), ['!stopped w: extend w']],
  ['a service keeps starting', ({ w }) => set(w.facts.service, { state: 'activating' }), ['!not-starting w: extend w']],
  ['a service is disabled', ({ w }) => set(w.facts.service, { enabled: false }), ['not-enabled w: extend w']],
  [
    'two servers are stopped',
    ({ a, b, c }) => [outvote(a), stop(b), stop(c)],
    ['!no-quorum a,b,c: extend a,b,c', '!stopped b', '!stopped c'],
  ],
  [
    'two servers are gone',
    ({ a, b, c }) => [outvote(a), lose(b), lose(c)],
    ['!no-quorum a: recover k3s_dead=b,c k3s_confirm=destroy', '!unreachable b', '!unreachable c'],
  ],
  [
    'two servers have lost their data',
    ({ a, b, c }) => [outvote(a), wipe(b), wipe(c)],
    ['!no-quorum a: recover k3s_confirm=destroy', '!reimaged b', '!reimaged c'],
  ],
  ['the servers cannot reach each other', ({ a, b, c }) => each([a, b, c], outvote), ['!no-quorum a,b,c']],
  ['one server is cut off', ({ c }) => outvote(c), [`!not-voting c: @c ${RESTART}`]],
  ['an API server is down', ({ c }) => set(c.health, { apiReady: false }), [`!api-down c: @c ${RESTART}`]],
  ['a Node is not Ready', ({ w }) => set(w.node, { ready: false }), [`!not-ready w: @w ${RESTART}`]],
  [
    'there is no pod network',
    ({ w }) => set(w.node, { ready: false, reason: 'NetworkPluginNotReady' }),
    ['!not-ready w'],
  ],
  [
    'a Node is uninitialised',
    ({ w }) => set(w.node, { uninitialized: true }),
    ['!uninitialized w: kubectl --kubeconfig /kc taint node w node.cloudprovider.kubernetes.io/uninitialized-'],
  ],
  [
    'Baton left a cordon',
    ({ w }) => set(w.node, { unschedulable: true, cordonedByBaton: true }),
    ['!cordoned w: extend w'],
  ],
  ['an operator set a cordon', ({ w }) => set(w.node, { unschedulable: true }), []],
  ["an agent's Node was deleted", ({ w }) => forget(w), [`!no-node w: @w ${RESTART}`]],
  ['a server was reimaged', ({ c }) => wipe(c), ['!reimaged c: extend c']],
  [
    'a member outlived its Node',
    ({ c }) => [wipe(c), set(c, { node: undefined })],
    ['!member-without-node c: extend c'],
  ],
  [
    'a join broke off',
    ({ c }) => [wipe(c), forget(c), set(c.facts.data, { ca: 'c'.repeat(64) })],
    ['!half-joined c: extend c'],
  ],
  [
    'a join left a learner',
    ({ c }) => [wipe(c), set(c, { node: undefined }), set(c.member, { name: '', learner: true })],
    ['!nameless-learner c: extend c'],
  ],
  ['a removed server came back', ({ c }) => [forget(c), outvote(c)], ['!removed c: extend c']],
  [
    'a removed server is not wanted',
    ({ c }) => [forget(c), outvote(c), set(c.settings, { wanted: false })],
    ['!removed c: shrink c'],
  ],
  [
    'an agent has another CA',
    ({ w }) => set(w.facts.data, { ca: 'other' }),
    ['!rival w: replace w k3s_confirm=destroy'],
  ],
  ['a host has yet to join', ({ w }) => [wipe(w), forget(w)], ['!absent w: extend w']],
  ['a host has yet to leave', ({ w }) => set(w.settings, { wanted: false }), ['unwanted w: shrink w']],
  ['a host has left', ({ w }) => [wipe(w), forget(w), set(w.settings, { wanted: false })], []],
  ['a working Node is not listed', ({ extra }) => extra.nodes.push(nodeOf('x', '10.0.0.9')), ['stranger x']],
  [
    'a dead Node is not listed',
    ({ extra }) => extra.nodes.push(nodeOf('x', '10.0.0.9', { ready: false })),
    ['!stranger x: shrink x k3s_dead=x'],
  ],
  [
    'a member has neither Node nor host',
    ({ extra }) => extra.members.push({ id: '9', name: 'x-0123abcd', address: '10.0.0.9', learner: false }),
    ['!member-without-node x: shrink x k3s_dead=x'],
  ],
  [
    'a server has no join address',
    ({ b }) => set(b.facts.pointer, { server: undefined }),
    ['!join-address b: extend b'],
  ],
  [
    'a server names itself',
    ({ b }) => set(b.facts.pointer, { server: 'https://10.0.0.2:6443' }),
    ['!join-address b: extend b'],
  ],
  [
    'an agent names no member',
    ({ w }) => set(w.facts.pointer, { server: 'https://10.0.0.9:6443' }),
    ['!join-address w: extend w'],
  ],
  ['an agent names a VIP', ({ w }) => set(w.facts.pointer, { server: 'https://10.0.0.9:6443', fixed: true }), []],
  [
    'two hold cluster-init',
    ({ b }) => set(b.facts.pointer, { primary: { since: 2 } }),
    ['!two-primaries a,b: extend a,b'],
  ],
  [
    'an agent is older',
    ({ w }) => set(w.facts.binary, { version: 'v1.33.0+k3s1' }),
    ['versions w: site k3s_release_version=v1.34.3+k3s1'],
  ],
  [
    'a server is newer',
    ({ c }) => set(c.facts.binary, { version: 'v1.35.0+k3s1' }),
    ['versions c: site k3s_release_version=v1.35.0+k3s1'],
  ],
  [
    'files changed since the start',
    ({ c, w }) => [c, w].map(({ facts }) => set(facts.service, { outdated: true })),
    ['drift c,w: site c,w'],
  ],
  [
    'another tool installed a host',
    ({ w }) => set(w.facts, { role: undefined, foreignUnits: ['k3s-agent.service'] }),
    ['!foreign w'],
  ],
  [
    'there is a second unit',
    ({ w }) => set(w.facts, { foreignUnits: ['k3s-agent.service'] }),
    [expect.stringMatching(/^!stray-unit w: @w systemctl disable --now k3s-agent.service /)],
  ],
  [
    'etcd is full',
    ({ a, b }) => [a, b].map(({ inspection }) => set(inspection, alarm('NOSPACE'))),
    [`!etcd-alarm c: @c ${RESTART}`],
  ],
  ['etcd is corrupt', ({ a }) => set(a.inspection, alarm('CORRUPT')), ['!etcd-alarm c: replace c k3s_confirm=destroy']],
  ['a certificate has 90 days', ({ w }) => set(w.inspection, expiring(90)), []],
  ['a certificate has 89 days', ({ w }) => set(w.inspection, expiring(89)), [`certificate w: rotate-certs`]],
  ['a certificate has expired', ({ w }) => set(w.inspection, expiring(-0.01)), [`!certificate w: rotate-certs`]],
  [
    'the CA is about to expire',
    ({ a, w }) => [a, w].map(({ inspection }) => set(inspection, expiring(5, true))),
    ['certificate a'],
  ],
  ['a run holds the lock', ({ a }) => set(a.inspection, { lockHolder: 'ops@laptop' }), ['locked']],
];

function brief({ severity, kind, hosts, command, runOn }) {
  const subject = `${severity === 'problem' ? '!' : ''}${kind} ${hosts}`.trim();
  return command ? `${subject}: ${runOn ? `@${runOn} ` : ''}${command}` : subject;
}

test.each(CASES)('when %s', (_, change, expected) => {
  const status = statusAfter(change);
  const found = status.findings.map(brief);
  expect(found).toEqual(expected);
  expect(status.healthy).toBe(!found.some((text) => text.startsWith('!')));
  expect(fitsSchema(JSON.parse(JSON.stringify(status))), JSON.stringify(fitsSchema.errors)).toBe(true);
});

test('every kind of finding is in the table above, the schema and the docs', () => {
  const tested = new Set(CASES.flatMap(([, change]) => statusAfter(change).findings.map(({ kind }) => kind)));
  expect([...tested].sort()).toEqual(KINDS.toSorted());
  expect(schema.properties.findings.items.properties.kind.enum).toEqual(KINDS);
  const docs = readFileSync(shippedPath('docs/status.md'), 'utf8');
  expect(KINDS.filter((kind) => !docs.includes(`\`${kind}\``))).toEqual([]);
});

test.each([
  ['all vote', () => {}, { voters: 3, voting: 3, failuresTolerated: 1 }],
  ['one is stopped', ({ c }) => stop(c), { voters: 3, voting: 2, failuresTolerated: 0 }],
  ['one cannot be read', ({ c }) => lose(c), { voters: 3, voting: 2, failuresTolerated: 0 }],
  ['all are stopped', ({ a, b, c }) => each([a, b, c], stop), { voters: null, voting: 0, failuresTolerated: 0 }],
])('the failures tolerated when %s', (_, change, expected) => {
  expect(statusAfter(change).etcd).toMatchObject({ clusterId: 'ff', ...expected });
});

test.each([
  ['activating', 'failed to get CA certs', /still activating\. It cannot reach the server/],
  ['failed', 'flag provided but not defined: -x', /A key or value/],
  ['failed', 'Waiting for etcd', /is stopped\.$/],
])('a service that is %s and logs "%s"', (state, log, cause) => {
  const { findings } = statusAfter(({ w }) => [set(w.facts.service, { state }), set(w.inspection, { log })]);
  expect(findings[0].cause).toMatch(cause);
});

test("drift names the keys and no value, and allows for the user's own playbook", () => {
  const [drift] = statusAfter(({ w }) => set(w.facts.files, { config: 'vpn-auth: hunter2\n' })).findings;
  expect(drift.cause).toBe("The config differs from the inventory's, in vpn-auth, on w.");
  expect(drift.remedy).toMatch(/playbook of your own/);
});

test('what etcd and the disk say is read, and what is cut short is left out', () => {
  expect(alarmsIn(['etcdserver: no leader', 'memberID:18446744073709551615 alarm:NOSPACE '])).toEqual([
    { memberId: '18446744073709551615', alarm: 'NOSPACE' },
  ]);
  expect(detailsInMetrics('etcd_server_has_leader 0\netcd_server_version{server_version="3.5.9"} 1\n')).toEqual({
    version: '3.5.9',
    hasLeader: false,
    alarms: [],
  });
  expect(detailsInMetrics('')).toBeUndefined();
  expect(certificateIn('/x.crt', '-----BEGIN CERTIFICATE-----\nMII')).toBeUndefined();
});
