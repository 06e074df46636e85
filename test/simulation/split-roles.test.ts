import { expect, test } from 'vitest';
import { KUBECONFIG } from './harness/inventory.ts';
import { killedAfter, stage, writesOf } from './stage.ts';

/* a, b and c hold etcd only. d and e run the control plane only. */

const SPLIT = { servers: 5, split: 2, agents: 1 };
const EMPTY = { ...SPLIT, bare: true };
const startsIn = (did: string[]) => [...new Set(did.filter((step) => step.endsWith(' start')))];

test('the first etcd server is followed by a control plane, and clients are sent to that', async () => {
  const { scene, succeeds, expectServers, joinsThrough } = await stage(EMPTY);
  const { did } = await succeeds('site');
  expect(startsIn(did)).toEqual(['a start', 'd start', 'b start', 'c start', 'e start', 'w1 start']);
  expect(['d', 'e', 'w1'].map(joinsThrough)).toEqual(['10.0.0.1', '10.0.0.1', '10.0.0.4']);
  expect(scene.disk[KUBECONFIG]).toContain('https://10.0.0.4:6443');
  expectServers('a', 'b', 'c');
});

test('an install that is killed after any step is finished by the next run', async () => {
  const shape = { servers: 2, split: 1, bare: true };
  for (const step of await writesOf('site', shape)) {
    const { run, succeeds, expectServers } = await stage(shape);
    await run('site', killedAfter(step));
    await succeeds('site');
    expectServers('a');
  }
});

test('the role of primary goes only to a server with etcd', async () => {
  const { isRefused, succeeds, joinsThrough } = await stage(SPLIT);
  await isRefused('handoff -e k3s_handoff=d', /one of: b, c, auto/);
  await succeeds('shrink --limit a -e k3s_handoff=auto');
  expect(['d', 'e'].map(joinsThrough)).toEqual(['10.0.0.2', '10.0.0.2']);
});

test('the last API server leaves only once another has joined, which one run can do', async () => {
  const { scene, happen, isRefused, succeeds, joinsThrough } = await stage(SPLIT);
  await succeeds('shrink --limit d');
  await isRefused('shrink --limit e', /e runs the last API server/);
  happen('d is unlisted', 'e is unwanted', 'f is listed', 'f is to have no etcd');
  await succeeds('site');
  expect(joinsThrough('w1')).toBe('10.0.0.6');
  expect(scene.disk[KUBECONFIG]).toContain('https://10.0.0.6:6443');
});

test('control planes whose peer has died are pointed at a live one before they start', async () => {
  const { happen, succeeds, expectServers } = await stage(SPLIT);
  happen('a dies', 'd reboots', 'e reboots');
  await succeeds('site -e k3s_dead=a -e k3s_handoff=auto');
  expectServers('b', 'c');
});

test('with every control plane reimaged, etcd keeps the cluster and they join it again', async () => {
  const { happen, succeeds, expectServers } = await stage(SPLIT);
  happen('d is reimaged', 'e is reimaged');
  await succeeds('site');
  expectServers('a', 'b', 'c');
});

test('a lost quorum is recovered on a server that has no API', async () => {
  const { happen, succeeds, expectServers } = await stage(SPLIT);
  happen('a dies', 'b dies');
  await succeeds('recover -e k3s_dead=a,b -e k3s_confirm=destroy -e k3s_handoff=c');
  expectServers('c');
});

test('a member does not change which parts it runs', async () => {
  const { happen, isRefused } = await stage();
  happen('c is to have no etcd');
  await isRefused('site', /c is a member, so its role cannot change/);
});
