import { expect, test } from 'vitest';
import { stage } from './stage.ts';

/* Work on a cluster that is well. Servers a, b and c, of which a founded the cluster. */

test('with no token set, another workstation adds a server in the place of the dead first one', async () => {
  const { scene, happen, succeeds, expectServers } = await stage();
  scene.disk = {};
  happen('a dies', 'd is listed');
  await succeeds('site -e k3s_dead=a -e k3s_handoff=auto');
  expectServers('b', 'c', 'd');
});

test('five servers could spare two, and still only one is down at a time', async () => {
  const { happen, succeeds } = await stage({ servers: 5 });
  expect((await succeeds('site')).did).toEqual([]);
  happen('all gets a label');
  const made = await succeeds('site', { pace: 1 });
  expect(made.did.filter((step) => step.endsWith('restart'))).toHaveLength(5);
  // Each server's writes come together, so none begins before the last is back.
  const turns = made.writes.filter(({ verb }) => /^(write|restart)$/.test(verb)).map(({ host }) => host.name);
  expect(turns.filter((name, at) => name !== turns[at - 1])).toEqual([...'bcdea']);
});

test('when one run restarts servers and removes another, no restart follows the removal', async () => {
  const { happen, succeeds, expectServers } = await stage();
  happen('all gets a label', 'a is unwanted');
  const { did } = await succeeds('site -e k3s_handoff=auto');
  expect(did.findLastIndex((step) => step.endsWith('restart'))).toBeLessThan(did.indexOf('a remove member'));
  expectServers('b', 'c');
});

test('a snapshot comes before a server joins', async () => {
  const { happen, succeeds } = await stage({ servers: 1 });
  happen('b is listed');
  const { did } = await succeeds('site');
  expect(did.filter((step) => /snapshot|start/.test(step))).toEqual(['a snapshot', 'b start']);
});

test.each(['k3s_control_delegate', 'k3s_primary_control_node'])(
  '%s picks the founder, and moves no primary later',
  async (variable) => {
    const { scene, joinsThrough, succeeds } = await stage({ servers: 3, bare: true });
    const choose = (name) => {
      for (const { name: host, vars } of scene.listing.hosts)
        vars[variable] = variable.endsWith('delegate') ? name : host === name;
    };
    choose('c');
    await succeeds('site');
    expect(['a', 'b'].map(joinsThrough)).toEqual(['10.0.0.3', '10.0.0.3']);
    choose('b');
    expect((await succeeds('site')).did).toEqual([]);
  },
);

test.each(['backup', 'kubeconfig', 'site -e k3s_state=restarted'])(
  'check mode lists the steps of "%s"',
  async (line) => {
    const { scene, run } = await stage({ servers: 3, agents: 1 });
    scene.disk = {};
    const listed = await run(`${line} --check`);
    const made = await run(line);
    expect([listed.exit, made.exit]).toEqual([0, 0]);
    expect(listed.steps).not.toEqual([]);
    expect(listed.steps).toEqual(made.steps);
  },
);
