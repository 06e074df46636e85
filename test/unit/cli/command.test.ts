import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith } from '../inventory/files.ts';
import { BATON } from './baton.ts';

const HOSTS = '[web]\nw1\nw2\n[web:vars]\nansible_connection=local';
const RUN = ['run', 'site.yml', '-i', 'hosts'];
// Marks that it has started, and ends when the test lets it.
const GATE = { shell: 'touch started; for i in $(seq 300); do [ -e go ] && break; sleep 0.1; done; touch finished' };

/** Starts the built command in a folder of its own, on hosts with a local connection. */
function start(
  args,
  tasks = [{ name: 'Greet', debug: { msg: "{{ who | default('you') }}" }, tags: 'hi' }],
  input = '',
) {
  const site = JSON.stringify([{ name: 'Site', hosts: 'web', gather_facts: false, tasks }]);
  const cwd = folderWith({ hosts: HOSTS, 'site.yml': site, 'vars.yml': 'who: file' });
  const child = spawn(process.execPath, [BATON, ...args], { cwd });
  child.stdin.end(input);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  return {
    child,
    cwd,
    has: (name) => existsSync(join(cwd, name)),
    output: () => output,
    ended: once(child, 'close').then(([code]) => ({ code, output })),
  };
}

const until = (condition) => vi.waitUntil(condition, { timeout: 20_000 });

test.each([
  [['--version'], 0, /^\d+\.\d+\.\d+\n$/],
  [['run', '--help'], 0, /Examples:/],
  [RUN, 0, /^w2 : ok=1 changed=0 unreachable=0 failed=0/m],
  [[...RUN, '-e', 'who=pair', '-e', '@vars.yml', '-l', 'w2'], 0, /\*\nok: \[w2\]\n {4}file\n\n/],
  [[...RUN, '--list-hosts', '-l', '!w1'], 0, /hosts \(1\):\n {4}w2\n$/],
  [[...RUN, '--list-tasks'], 0, /Greet\tTAGS: \[hi\]/],
  [[...RUN, '--list-tags'], 0, /TASK TAGS: \[hi\]/],
  [[...RUN, '--syntax-check'], 0, /^playbook: site.yml\n$/],
  [
    ['exec', 'web', '-i', 'hosts', '-f', '1', '-a', 'echo {{ inventory_hostname }}'],
    0,
    /^w1 \| CHANGED \| rc=0 >>\nw1\nw2 /,
  ],
  [
    ['exec', 'w1', '--inventory-file', 'hosts', '-om', 'debug', '-a', '{"msg": [1]}'],
    0,
    /^w1 \| SUCCESS => \{"msg":\[1\]/,
  ],
  [
    ['exec', 'w1', '-i', 'hosts', '-m', 'shell', '-a', '{ echo no >&2; exit 3; }'],
    2,
    /^w1 \| FAILED \| rc=3 >>\nno\n$/,
  ],
  [['exec', 'webs', '-i', 'hosts', '-a', 'true'], 1, /Did you mean "web"/],
  [['status', '--help'], 0, /2 unhealthy/],
  [['status'], 1, /No inventory was given/],
  [['status', '-i', 'hosts', '-l', 'w3'], 1, /matches no host/],
  [['status', '-i', 'hosts', '-e', 'k3s_dead=w3'], 1, /k3s_dead names "w3"/],
  [['status', '-i', 'hosts', '-e', 'k3s_cluster_group=none'], 1, /No host of a cluster was selected/],
  [[...RUN, '--chek'], 1, /Did you mean --check/],
  [[...RUN, '-f', '0'], 1, /whole number/],
  [[...RUN, '-l', 'w1', '-l', 'w2'], 1, /Give it once/],
  [[...RUN, '-l', ''], 1, /^error: --limit is empty/],
  [[...RUN, '-K'], 1, /standard input gave none/],
  [['run', 'site.yml'], 1, /no inventory was given/],
  [['run', 'none.yml'], 1, /^error: Cannot read none.yml: no such file or directory.\n$/],
])('baton %j exits with %i', async (args, code, output) => {
  expect(await start(args).ended).toEqual({ code, output: expect.stringMatching(output) });
});

test('a failed task exits with 2, and shows its stderr and position', async () => {
  const { code, output } = await start(RUN, [{ shell: 'echo oo"ps" >&2; exit 1' }]).ended;
  expect([code, output]).toEqual([2, expect.stringMatching(/oops\n {4}in site.yml:1:/)]);
});

test('-K reads a line of standard input, and the password is masked from then on', async () => {
  const { code, output } = await start([...RUN, '-K', '-e', 'who=hunter2'], undefined, 'hunter2\r\n').ended;
  expect([code, output]).toEqual([0, expect.not.stringContaining('hunter2')]);
});

test('a closed pipe does not stop the run', async () => {
  const run = start(RUN, [{ debug: { msg: 'unread' } }, { command: 'touch finished' }]);
  run.child.stdout.destroy();
  expect([(await run.ended).code, run.has('finished')]).toEqual([0, true]);
});

test('an interrupt lets the running step finish, and starts no other', async () => {
  const run = start([...RUN, '-l', 'w1'], [GATE, { command: 'touch next' }]);
  await until(() => run.has('started'));
  run.child.kill('SIGINT');
  await until(() => run.output().includes('Interrupted'));
  writeFileSync(join(run.cwd, 'go'), '');
  expect([(await run.ended).code, run.has('finished'), run.has('next')]).toEqual([130, true, false]);
});
