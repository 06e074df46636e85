import { describe, expect, test } from 'vitest';
import { KUBECONFIG } from './harness/inventory.ts';
import { servesApi } from './model/kubernetes.ts';
import { PATHS, VIP } from './model/world.ts';
import { killedAfter, stage, writesOf, writeThat } from './stage.ts';

/* Failures that operators have met with other tools. Servers a, b and c, of which a founded the cluster. */

const ORDERS = ['abc', 'acb', 'bac', 'bca', 'cab', 'cba'];
const REMOVE_A = 'shrink --limit a -e k3s_handoff=auto';

describe('the first server', () => {
  test.each(ORDERS)('each server is removed and added again in the order %s, and no other restarts', async (order) => {
    const { happen, succeeds, expectServers } = await stage();
    happen(...[...order].reverse().map((name) => `${name} is listed first`));
    for (const name of 'abc') {
      const runs = [await succeeds(`shrink --limit ${name} -e k3s_handoff=auto`), await succeeds('site')];
      expect(runs.flatMap(({ did }) => did).filter((step) => / (re)?start$/.test(step))).toEqual([`${name} start`]);
      expectServers('a', 'b', 'c');
    }
  });

  test.each(['site', 'site --limit a'])('wiped without being removed, it joins under "%s"', async (line) => {
    const { cluster, happen, succeeds, expectServers } = await stage();
    const [stale] = cluster().members;
    happen('a is reimaged');
    await succeeds(line);
    expect(cluster().members).not.toContain(stale);
    expectServers('a', 'b', 'c');
  });

  test("while it is empty, the survivors' token and config and the kubeconfig's CA stay as they are", async () => {
    const { scene, host, happen, succeeds } = await stage();
    const kept = () => [
      ...['b', 'c'].map(host).map(({ files, data }) => [files[PATHS.token], files[PATHS.config], data.token]),
      /authority-data: \S+/.exec(scene.disk[KUBECONFIG])?.[0],
    ];
    const before = kept();
    happen('a is reimaged');
    await succeeds('site');
    expect(kept()).toEqual(before);
  });

  test('rebooted after a run that was killed just as it left etcd, it neither founds nor rejoins', async () => {
    const { scene, cluster, happen, run, joinsThrough, succeeds, expectServers } = await stage();
    expect(['a', 'b', 'c'].map(joinsThrough)).toEqual(['10.0.0.2', '10.0.0.1', '10.0.0.1']);
    await run(REMOVE_A, killedAfter(await writeThat('a remove member', REMOVE_A)));
    happen('a reboots');
    expect([scene.world.clusters.length, cluster().members.length]).toEqual([1, 2]);
    await succeeds(REMOVE_A);
    expectServers('b', 'c');
  });

  test('switched off, it is removed through the others, and stays out when it boots again', async () => {
    const { scene, host, happen, succeeds, expectServers } = await stage();
    happen('a crashes');
    const { did, warnings } = await succeeds(`${REMOVE_A} -e k3s_dead=a`);
    expect(did.filter((step) => step.startsWith('a '))).toEqual([]);
    expect(warnings).toContain('a is dead, so its disk is not cleaned.');
    happen('a comes back');
    happen('a reboots');
    expect(host('a')).toMatchObject({ process: undefined, data: { tombstone: true } });
    expect(scene.world.clusters).toHaveLength(1);
    expectServers('b', 'c');
  });

  test('once it is removed, no config or kubeconfig names it, and every node restarts cleanly', async () => {
    const { scene, host, happen, succeeds } = await stage({ servers: 3, agents: 1 });
    await succeeds(REMOVE_A);
    expect(JSON.stringify([scene.disk, scene.world.hosts.map(({ files }) => files)])).not.toContain('10.0.0.1:');
    for (const name of ['b', 'c', 'w1']) {
      happen(`${name} reboots`);
      expect(host(name).process).toMatchObject({ notified: true, registered: true });
    }
  });
});

describe('membership and quorum', () => {
  test('three servers shrink to two and to one, and the last but one leaves etcd while it runs', async () => {
    const { scene, host, succeeds, expectServers } = await stage();
    for (const name of 'cb') {
      const { did } = await succeeds(`shrink --limit ${name}`, { pace: 1 });
      expect(did.indexOf(`${name} remove member`)).toBeLessThan(did.indexOf(`${name} stop`));
      expect(servesApi(scene.world, host('a'))).toBe(true);
    }
    expectServers('a');
  });

  test('a healthy server is not removed while another is down', async () => {
    const { happen, isRefused } = await stage();
    happen('b crashes');
    await isRefused('shrink --limit c', /c is healthy and cannot leave while another etcd member is not: b/);
  });

  test('a member that has outlived its Node is removed by its ID when the host is added again', async () => {
    const { cluster, happen, succeeds, expectServers } = await stage();
    happen('c is reimaged');
    delete cluster().nodes.c;
    expect((await succeeds('extend --limit c')).did).toContain('a remove member');
    expectServers('a', 'b', 'c');
  });

  test('a dead server leaves before its replacement joins, and nothing joins until it is marked', async () => {
    const { happen, isRefused, succeeds, expectServers } = await stage();
    happen('c dies', 'd is listed');
    await isRefused('site', /d cannot join while an etcd member is not healthy: c.*k3s_dead=c/s);
    const { did } = await succeeds('site -e k3s_dead=c');
    expect(did.filter((step) => /remove member|start/.test(step))).toEqual(['a remove member', 'd start']);
    expectServers('a', 'b', 'd');
  });

  test('one server grows to five, and each joiner votes before the next one starts', async () => {
    const { happen, succeeds, expectServers } = await stage({ servers: 1 });
    happen(...[...'bcde'].map((name) => `${name} is listed`));
    const { writes } = await succeeds('site');
    const turns = writes.map(({ host }) => host.name).filter((name) => name !== 'a');
    expect(turns).toEqual(turns.toSorted());
    expectServers(...'abcde');
  });

  test('a joiner whose peer port is blocked after preflight fails in time, and leaves no learner', async () => {
    const { scene, host, happen, run, isRefused, expectServers } = await stage();
    happen('d is listed');
    const began = scene.world.now;
    const { exit, said } = await run('site', { upsets: [{ after: 1, event: 'd has: peer port blocked' }] });
    expect([exit, host('d').enabled]).toEqual([2, false]);
    expect(said).toMatch(/port 2380 is blocked/);
    expect(scene.world.now - began).toBeLessThanOrEqual(65_000);
    expectServers('a', 'b', 'c');
    await isRefused('site', /cannot reach d \(10.0.0.4\) on TCP port 2380/);
  });

  test('a server is drained, then leaves etcd, and is wiped last', async () => {
    const { did } = await (await stage()).succeeds(REMOVE_A);
    const order = [
      'b snapshot',
      'b drain',
      'a disable',
      'a move leader',
      'a remove member',
      'b release locks',
      'b delete node',
      'a erase data',
    ];
    expect([...new Set(did.filter((step) => order.includes(step)))]).toEqual(order);
  });

  test('if a server cannot leave etcd, nothing is wiped', async () => {
    const { host, run } = await stage();
    const after = await writeThat('c disable', 'shrink --limit c');
    const { exit } = await run('shrink --limit c', { upsets: [{ after, event: 'b crashes' }] });
    expect(exit).toBe(2);
    expect(host('c').data.wal).toBeDefined();
  });

  test('a removal that is killed after any step ends, when run again, with no member, Node or password', async () => {
    for (const after of await writesOf(REMOVE_A)) {
      const { cluster, run, succeeds, expectServers } = await stage();
      expect((await run(REMOVE_A, killedAfter(after))).exit).toBe('killed');
      await succeeds(REMOVE_A);
      expect(Object.keys(cluster().nodePasswords)).toEqual(['b', 'c']);
      expectServers('b', 'c');
    }
  });
});

describe('tokens, names and addresses', () => {
  test('with no token set, another workstation adds an agent while the first server is down', async () => {
    const { scene, cluster, happen, succeeds } = await stage();
    scene.disk = {};
    happen('a crashes', 'w1 is listed');
    await succeeds('extend --limit w1');
    expect(cluster().nodes.w1).toBeDefined();
  });

  test.each(['eth1', '10.0.0.0/24'])(
    'on hosts with two networks, the address on %s is tried and pinned',
    async (network) => {
      const { scene, cluster, host, isRefused, succeeds } = await stage({ servers: 3, bare: true });
      for (const [index, name] of [...'abc'].entries())
        host(name).detected = { device: 'eth0', address: `203.0.113.${index + 1}` };
      await isRefused('site', /cannot reach b \(203.0.113.2\) on TCP port 2380.*k3s_node_network/s);
      scene.listing.vars.k3s_node_network = network;
      await succeeds('site');
      expect(cluster().members.map(({ address }) => address)).toEqual(['10.0.0.1', '10.0.0.2', '10.0.0.3']);
    },
  );

  test('a server that would now detect an IPv6 address restarts with the one that etcd knows', async () => {
    const { host, happen, succeeds } = await stage();
    host('b').detected = { device: 'eth0', address: '2001:db8::2' };
    happen('all gets a label');
    expect((await succeeds('site')).did).toContain('b restart');
    expect(host('b').process?.address).toBe('10.0.0.2');
  });

  test("a restart with another address than the member's is refused", async () => {
    const { happen, isRefused } = await stage();
    happen('b gets a foreign node-ip');
    await isRefused('site', /etcd knows b at 10.0.0.2, but it would start with 10.9.9.9/);
  });

  test('a joiner that holds the VIP for now does not take it as its address', async () => {
    const { host, happen, succeeds } = await stage({ servers: 3, vip: true });
    host('d').detected = { device: 'eth1', address: VIP };
    happen('d is listed');
    await succeeds('site');
    expect(host('d').data.wal?.member.address).toBe('10.0.0.4');
  });
});

describe('the runner', () => {
  test('--limit restricts only what is changed, and a worker never becomes a server', async () => {
    const { host, happen, succeeds, expectServers } = await stage({ servers: 3, agents: 1 });
    const { did } = await succeeds('site --limit w1 -e k3s_state=uninstalled');
    expect(did.filter((step) => !step.startsWith('w1 '))).toEqual([
      'a cordon',
      'a drain',
      'a delete password',
      'a delete node',
    ]);
    happen('w1 is listed first');
    await succeeds('site --limit w1');
    expect(host('w1').process?.role).toBe('agent');
    expectServers('a', 'b', 'c');
  });

  test.each([
    { line: 'install', bare: true, before: [] },
    { line: 'site', bare: true, before: [] },
    { line: 'site', before: ['all gets a label'] },
    { line: 'site -e k3s_dead=c', before: ['c dies', 'd is listed'] },
    { line: 'extend', before: ['d is listed', 'w2 is listed'] },
    { line: REMOVE_A, before: [] },
    { line: 'handoff', before: [] },
    { line: 'replace --limit a -e k3s_confirm=destroy -e k3s_handoff=b', before: [] },
    { line: 'uninstall -e k3s_confirm=destroy', before: [] },
  ])('check mode writes nothing and lists the steps of "$line" after $before', async ({ line, bare, before }) => {
    const { happen, succeeds } = await stage({ servers: 3, agents: 1, bare });
    happen(...before);
    const listed = await succeeds(`${line} --check`);
    expect(listed.steps).not.toEqual([]);
    expect(listed.steps.toSorted()).toEqual((await succeeds(line)).steps.toSorted());
  });

  test('check mode forecasts a recovery', async () => {
    const { happen, succeeds } = await stage();
    happen('a dies', 'b dies');
    expect((await succeeds('recover -e k3s_dead=a,b --check')).steps).toContain('c: reset etcd to this one member');
  });

  test.each([0, 1])('of two runs, one is refused and told who holds the lock, after %i writes', async (after) => {
    const { happen, run, expectServers } = await stage();
    happen('d is listed');
    const first = await run('site', { upsets: [{ after, event: 'second run' }] });
    const refused = [first, first.second].filter((each) => each?.exit === 3);
    expect(refused.map((each) => each?.problems[0].message)).toEqual([
      expect.stringMatching(/holds the lock on a: .*site.yml/),
    ]);
    expectServers('a', 'b', 'c', 'd');
  });
});
