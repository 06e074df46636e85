import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { play, run, standInForFail } from './harness.ts';

const JOBS = 'vars: { ansible_async_dir: "{{ playbook_dir }}/jobs" }';
const runJobs = (tasks, options) => run(play(tasks, JOBS), { limit: 'a', ...options });

test('a timeout stops the command, and the shell goes on', async () => {
  const { problems, said } = await runJobs(`
    - { shell: "echo $$ >{{ playbook_dir }}/pid; exec sleep 60", timeout: 0.3, ignore_errors: true }
    - { shell: "kill -0 $(cat {{ playbook_dir }}/pid)", register: r, until: r.rc != 0, delay: 0.05, retries: 40, failed_when: false }
    - debug: msg={{ r.rc }}`);
  expect([problems, said]).toEqual([['Timed out after 0.3 second(s).'], 'a:1']);
});

test('the configured timeout ends a wait on the controller', async () => {
  expect((await runJobs('- pause: minutes=5', { taskTimeoutSeconds: 0.05 })).problems).toEqual([
    'Timed out after 0.05 second(s).',
  ]);
});

test('a job outlives the run, and a later run finds it', async () => {
  const task = `- { shell: "until [ -e go ]; do sleep 0.02; done; cat; touch done", args: { chdir: "{{ playbook_dir }}", stdin: in }, async: 60, poll: 0 }`;
  const { folder, reports } = await runJobs(task);
  expect(existsSync(join(folder, 'done'))).toBe(false);
  writeFileSync(join(folder, 'go'), '');
  const jid = reports[0].result.ansible_job_id;
  await vi.waitFor(() => expect(readdirSync(join(folder, 'jobs', jid))).toContain('end'), { timeout: 20_000 });
  expect(readdirSync(join(folder, 'jobs', jid)).filter((name) => /\.(?:sh|in)$/.test(name))).toEqual([]);

  const later = await runJobs(`- async_status: jid=${jid}`, { extraVars: { ansible_async_dir: join(folder, 'jobs') } });
  expect(later.reports).toMatchObject([{ status: 'changed', result: { finished: true, rc: 0, stdout: 'in' } }]);
});

test('a job that overstays is killed with its children, and leaves no files', async () => {
  const { problems, reports, folder } = await runJobs(`
    - { shell: "sleep 60 & echo $! >{{ playbook_dir }}/pid; wait", async: 1, poll: 1, ignore_errors: true }
    - shell: "! grep -q sleep /proc/$(cat {{ playbook_dir }}/pid)/cmdline"`);
  expect([problems, reports[1].status]).toEqual([['The job took longer than "async" allows.'], 'changed']);
  expect(readdirSync(join(folder, 'jobs'))).toEqual([]);
});

test('the run waits for a job that needs Baton', async () => {
  const done = vi.fn();
  standInForFail({ decide: () => ({ steps: [{ summary: 'wait' }] }), apply: () => setTimeout(100).then(done) });
  const seen = [];
  await runJobs('- { fail: , async: 5, poll: 0 }', {
    onEvent: ({ type }) => seen.push([type, done.mock.calls.length]),
  });
  expect(Object.fromEntries(seen)).toMatchObject({ result: 0, recap: 1 });
});

test('check mode starts no job', async () => {
  const { folder, reports } = await runJobs(
    `- { command: "touch {{ playbook_dir }}/x creates=/nothing", async: 5, poll: 0 }`,
    { check: true },
  );
  expect([reports[0].status, readdirSync(folder).sort()]).toEqual(['changed', ['hosts', 'site.yml']]);
});

test('the configured timeout does not reach into for_hosts', async () => {
  const files = { 'site.yml': play('- { include_tasks: x.yml, for_hosts: [a] }'), 'x.yml': '- command: sleep 0.2' };
  expect((await run(files, { taskTimeoutSeconds: 0.05 })).code).toBe(0);
});
