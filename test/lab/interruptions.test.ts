import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, FULL, TestCluster } from './support/cluster.ts';
import {
  expectNoChange,
  expectNothingRunning,
  expectStatus,
  stepsIn,
  watchIdentity,
  withoutRestartOf,
} from './support/expectations.ts';
import { PROJECT } from './support/paths.ts';
import { run } from './support/run.ts';

// Two servers are the hard case: a leaver that is stopped too early, or a joiner that is dropped, costs the quorum.

const BOTH = ['stays', 'moves'];
const SHRINK = 'playbooks/shrink.yml --limit moves -e k3s_handoff=auto';
const EXTEND = 'playbooks/extend.yml --limit moves';
const MOST_STEPS = 20;
/** Each round removes and adds a server. By default only every seventh is played, to keep the suite short. */
const ROUNDS = [...Array(MOST_STEPS).keys()].filter((round) => FULL || round % 7 === 0);

let cluster;
let expectCluster;

beforeAll(async () => {
  cluster = await TestCluster.start({ stays: {}, moves: {} }, { ansible_user: 'ops', k3s_control_node: true });
  expectStatus(await cluster.run('playbooks/site.yml'), 0);
  expectCluster = await watchIdentity(cluster, 'stays');
});
afterAll(() => cluster?.stop());

/** The steps in the order in which they are taken, whichever host they are on. */
async function stepsOf(line) {
  const { stdout } = expectStatus(await cluster.run(`${line} --check`), 0);
  return Array.from(stdout.matchAll(/^ {4}- (.*)$/gm), ([, step]) => step);
}

async function killAfter(line, round) {
  const steps = await stepsOf(line);
  expect(steps.length).toBeLessThanOrEqual(MOST_STEPS);
  const script = [
    process.execPath,
    '--import',
    import.meta.resolve('tsx'),
    join(PROJECT, 'test/lab/support/kill-after.ts'),
  ];
  const env = { ...process.env, HOME: cluster.lab.home };
  expectStatus(
    await run([...script, line.split(' ')[0], 'moves', steps[round % steps.length]], { cwd: cluster.lab.dir, env }),
    137,
  );
}

test.each(ROUNDS)('a shrink and an extend that are killed after step %i both finish on the next run', async (round) => {
  expectStatus(await cluster.run('playbooks/handoff.yml -e k3s_handoff=moves'), 0);
  await cluster.makeLeader('moves', BOTH);
  await withoutRestartOf(cluster, ['stays'], async () => {
    await killAfter(SHRINK, round);
    expectStatus(await cluster.run(SHRINK), 0);
    await expectCluster(['stays']);
    await expectNothingRunning(cluster, 'moves');
    expect(await cluster.kubectl(['get', 'secrets', '-n', 'kube-system', '-o', 'name'])).not.toContain('moves');

    await killAfter(EXTEND, round);
    expectStatus(await cluster.run(EXTEND), 0);
    await expectCluster(BOTH);
  });
  expectNoChange(await cluster.run('playbooks/site.yml'));
});

/** Sends a signal once, when the output first matches. */
function signalAt(pattern, signal, then = (_) => {}) {
  let sent = false;
  const watch = (output, child) => {
    if (sent || !pattern.test(output)) return;
    sent = child.kill(signal);
    then(child);
  };
  return { watch };
}

test('Ctrl-C stops between two steps and says how to go on, and site.yml undoes a removal that is given up', async () => {
  expectStatus(await cluster.run('playbooks/handoff.yml -e k3s_handoff=stays'), 0);
  const interrupted = expectStatus(await cluster.run(SHRINK, signalAt(/- cordon moves/, 'SIGINT')), 130);
  expect(interrupted.stderr).toContain('Run the same command again');

  const undone = await withoutRestartOf(cluster, BOTH, async () =>
    expectStatus(await cluster.run('playbooks/site.yml'), 0),
  );
  expect(stepsIn(undone).moves).toContain('uncordon moves');
  await expectCluster(BOTH);
});

test('of two runs that start together, one is refused and told who holds the lock', async () => {
  const results = await Promise.all([cluster.run(SHRINK), cluster.run(SHRINK)]);
  const [winner, loser] = results.toSorted((a, b) => a.status - b.status);
  expectStatus(winner, 0);
  expect(expectStatus(loser, 3).stderr).toMatch(
    /holds the lock on moves: root@\S+, process \d+, playbooks\/shrink\.yml, since/,
  );
  await expectCluster(['stays']);
});

test('the lock of a run that hangs is freed, and that run then stops', async () => {
  const { promise: frozen, resolve } = withResolvers();
  const hanging = cluster.run(EXTEND, signalAt(/- start /, 'SIGSTOP', resolve));
  const child = await frozen;
  try {
    expect((await cluster.lab.hosts.stays.exec('flock -n /run/baton.lock true')).status).toBe(1);
    await eventually('the lock to be free', () => cluster.sh('stays', 'flock -n /run/baton.lock echo free'), 60);
  } finally {
    child.kill('SIGCONT');
  }
  expect(expectStatus(await hanging, 2).stderr).toMatch(/run lock on \w+ was lost/);
  expectStatus(await cluster.run(EXTEND), 0);
  await expectCluster(BOTH);
});

function withResolvers() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
