import { describe, expect, test } from 'vitest';
import { configOf, writeFile } from './model/config.ts';
import { hasQuorum, removeMember } from './model/etcd.ts';
import { isReady } from './model/kubernetes.ts';
import { PATHS } from './model/world.ts';
import { killedAfter, simulator, stage, writeThat } from './stage.ts';

/* What a real server was seen to do. Each test shows that the model does it too, and what Baton makes of it. */

const REMOVE_A = 'shrink --limit a -e k3s_handoff=auto';

const lastLine = ({ log }) => log.at(-1)?.line;

describe('server and cluster-init', () => {
  test('a primary with both keys and its data restarts as the same member', async () => {
    const { host, happen, expectServers } = await stage();
    const member = host('a').data.wal?.member;
    expect(configOf(host('a'))).toMatchObject({ 'cluster-init': true, server: 'https://10.0.0.2:6443' });
    happen('a reboots');
    expect(host('a').data.wal?.member).toBe(member);
    expectServers('a', 'b', 'c');
  });

  test('a primary that has lost its database joins by itself once its member is removed', async () => {
    const { scene, cluster, happen, expectServers } = await stage();
    removeMember(scene.world, cluster(), cluster().members[0]);
    happen('a loses its database');
    expectServers('a', 'b', 'c');
  });

  test('while its member is there it loops on the duplicate name, until Baton clears that', async () => {
    const { host, happen, succeeds, expectServers } = await stage();
    happen('a loses its database');
    expect(lastLine(host('a'))).toMatch(/duplicate node name/);
    await succeeds('site');
    expectServers('a', 'b', 'c');
  });

  test.each(['is down', 'is itself'])('a wiped primary whose peer %s waits, and founds nothing', async (peer) => {
    const { scene, host, happen } = await stage();
    if (peer === 'is down') happen('b crashes');
    else writeFile(host('a'), PATHS.join, host('a').files[PATHS.join].replace('10.0.0.2', '10.0.0.1'));
    happen('a loses its data');
    expect(lastLine(host('a'))).toMatch(/failed to get CA certs/);
    expect(scene.world.clusters).toHaveLength(1);
  });

  test('servers that name each other start from cold, all at once', async () => {
    const { happen, succeeds, expectServers } = await stage();
    happen('a is stopped', 'b is stopped', 'c is stopped');
    expect((await succeeds('site')).did).toEqual(['a start', 'b start', 'c start']);
    expectServers('a', 'b', 'c');
  });

  test('two of them start from cold while the third drops all packets', async () => {
    const { scene, host, happen, run } = await stage();
    happen('a is cut off', 'b is stopped', 'c is stopped');
    expect((await run('site')).exit).toBe(4);
    expect(hasQuorum(scene.world, host('b'))).toBe(true);
  });

  test("a removed server whose peer is down founds a rival, and only the unit's guard stops that", async () => {
    const { scene, host, happen, succeeds } = await stage({ servers: 5 });
    happen('e crashes');
    await succeeds('shrink --limit e -e k3s_dead=e');
    happen('a crashes', 'e comes back');
    happen('e reboots');
    expect(lastLine(host('e'))).toMatch(/was removed from etcd/);
    expect(scene.world.clusters).toHaveLength(1);

    writeFile(host('e'), PATHS.unit, host('e').files[PATHS.unit].replace(/^ExecStartPre=.*tombstone.*$/m, ''));
    expect(() => happen()).toThrow(/founded a second cluster/);
    expect(scene.world.clusters[1].ca).toBe(scene.world.clusters[0].ca);
  });

  test.each(['a rival', 'a rival with the same keys'])(
    '%s stops the run, and the named command discards it',
    async (rival) => {
      const { happen, isRefused, finish, expectServers } = await stage();
      happen(`a starts ${rival}`);
      await isRefused('site', /more than one cluster.*replace.yml .*--limit a /s);
      await finish('site');
      expectServers('a', 'b', 'c');
    },
  );
});

describe('handing off', () => {
  test('only configs are rewritten, and the agent stays Ready when the old primary goes', async () => {
    const { scene, cluster, host, succeeds } = await stage({ servers: 3, agents: 1 });
    const { process } = host('w1');
    expect((await succeeds('handoff')).did).toEqual(['b write', 'a write', 'c write', 'w1 write']);
    await succeeds('shrink --limit a', { pace: 1 });
    expect(host('w1').process).toBe(process);
    expect(isReady(scene.world, cluster().nodes.w1)).toBe(true);
  });

  test('an agent whose server is dead starts from its cache, so Baton leaves its address alone', async () => {
    const { host, happen, run, joinsThrough } = await stage({ servers: 3, agents: 1 });
    happen('a crashes', 'w1 reboots');
    expect(host('w1').process?.notified).toBe(true);
    await run('site');
    expect(joinsThrough('w1')).toBe('10.0.0.1');
  });

  test('an agent that is pointed at a dead server hangs, so Baton points it at a healthy one', async () => {
    const { host, happen, succeeds, joinsThrough } = await stage({ servers: 5, agents: 1 });
    happen('b crashes');
    await succeeds('handoff');
    expect(joinsThrough('w1')).toBe('10.0.0.3');

    writeFile(host('w1'), PATHS.join, host('w1').files[PATHS.join].replace('10.0.0.3', '10.0.0.2'));
    happen('w1 reboots');
    expect(host('w1').process?.notified).toBe(false);
  });
});

describe('leaving', () => {
  test('a removed server that is left running answers with a dead API, and the next run stops it first', async () => {
    const { scene, cluster, host, happen, succeeds, expectServers } = await stage();
    removeMember(scene.world, cluster(), cluster().members[2]);
    happen();
    expect(host('c')).toMatchObject({ process: { notified: true }, data: { tombstone: true } });
    const { did } = await succeeds('shrink --limit c');
    expect(did.indexOf('c stop')).toBeLessThan(did.indexOf('a delete node'));
    expectServers('a', 'b');
  });

  test('no kill parts the removal from the stop, and no reboot undoes them', async () => {
    const { cluster, host, happen, run } = await stage();
    await run(REMOVE_A, killedAfter(await writeThat('a remove member', REMOVE_A)));
    expect(host('a')).toMatchObject({ process: undefined, enabled: false });
    happen('a reboots');
    expect(host('a').process).toBeUndefined();
    expect(cluster().nodes.a.cordoned).toBe(true);
  });

  test("a leaver's controller lock is released, so its Node goes at once", async () => {
    const { scene, cluster, succeeds } = await stage();
    const began = scene.world.now;
    expect(cluster().controllerLock?.holder).toBe('a');
    await succeeds(REMOVE_A);
    expect(scene.world.now).toBe(began);
  });

  test("a dead server's controller lock is left to run out", async () => {
    const { scene, happen, succeeds } = await stage();
    happen('a dies');
    const began = scene.world.now;
    expect((await succeeds(`${REMOVE_A} -e k3s_dead=a`)).did).not.toContain('b release locks');
    expect(scene.world.now).toBeGreaterThan(began);
  });
});

describe('quorum and replacement', () => {
  test('two servers restart in turn, and the plan says that the API will pause', async () => {
    const { happen, succeeds } = await stage({ servers: 2 });
    happen('all gets a label');
    const { plans, did } = await succeeds('site');
    expect(plans[0]).toMatch(/restart +a \(the API will pause\), b \(the API will pause\)/);
    expect(did.filter((step) => step.endsWith('restart'))).toEqual(['b restart', 'a restart']);
  });

  test('when one of two servers stays down the other exits too, and both recover', async () => {
    const { host, happen, succeeds, expectServers } = await stage({ servers: 2 });
    happen('b is stopped');
    expect(host('a').process?.notified).toBe(false);
    await succeeds('site');
    expectServers('a', 'b');
  });

  test('a learner that is promoted after its death costs the quorum, and is started, not wiped', async () => {
    const { scene, host, happen, run, succeeds, expectServers } = await stage({ servers: 1 });
    happen('b is listed');
    await run('site', killedAfter(await writeThat('b start', 'site', { servers: 1 }, 'b is listed')));
    while (!host('b').data.wal) simulator.takeBeat(scene);
    expect(host('b').data.wal?.member.learner).toBe(true);
    happen('b is stopped');
    expect(hasQuorum(scene.world, host('a'))).toBe(false);
    expect((await succeeds('site')).did).toEqual(['b start']);
    expectServers('a', 'b');
  });

  test('a nameless learner makes the joiner panic even once the port is open, until Baton removes it', async () => {
    const { cluster, host, happen, run, succeeds, expectServers } = await stage({ servers: 1 });
    const after = await writeThat('b start', 'site', { servers: 1 }, 'b is listed');
    happen('b is listed');
    await run('site', {
      upsets: [
        { after: 1, event: 'b has: peer port blocked' },
        { after, event: 'kill' },
      ],
    });
    happen();
    host('b').flaws = [];
    happen();
    expect(cluster().members[1]).toMatchObject({ name: '', learner: true });
    expect(lastLine(host('b'))).toMatch(/slice bounds out of range/);
    await succeeds('site');
    expectServers('a', 'b');
  });

  test("a reimaged server's old member, Node and password go before it is installed, never after", async () => {
    const { happen, succeeds, expectServers } = await stage();
    happen('c is reimaged');
    const { did } = await succeeds('site');
    expect(did.filter((step) => /remove member|delete|start/.test(step))).toEqual([
      'a remove member',
      'a delete password',
      'a delete node',
      'c start',
    ]);
    expectServers('a', 'b', 'c');
  });

  test('a server that has rejoined by itself keeps the old Node, whose deletion would evict it', async () => {
    const { scene, cluster, happen, succeeds, expectServers } = await stage();
    removeMember(scene.world, cluster(), cluster().members[2]);
    happen('c loses its database');
    expect(cluster().nodes.c.annotated?.name).toBe(cluster().members[2].name);
    expect((await succeeds('site')).did).toEqual([]);
    expectServers('a', 'b', 'c');
  });

  test('a reimaged agent whose old Node still reads Ready is not taken for a member', async () => {
    const { scene, cluster, host, happen, succeeds } = await stage({ servers: 1, agents: 1 });
    host('w1').data.nodePassword = undefined;
    happen('w1 loses its data');
    expect(lastLine(host('w1'))).toMatch(/Node password rejected/);
    expect(isReady(scene.world, cluster().nodes.w1)).toBe(true);
    await succeeds('site');
    expect(host('w1').process?.registered).toBe(true);
  });

  test('servers that a recovery dropped, and that come back, are not taken for the cluster', async () => {
    const { happen, finish, isRefused, expectServers } = await stage();
    happen('a dies', 'b dies');
    await finish('site');
    expectServers('c');
    happen('a comes back');
    happen('b comes back');
    await isRefused('site', /more than one cluster/);
    await finish('site');
    expectServers('a', 'b', 'c');
  });
});
