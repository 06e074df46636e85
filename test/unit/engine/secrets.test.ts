import { expect, test } from 'vitest';
import { Secrets } from '../../../runner/engine/secrets.ts';
import { RefusedError } from '../../../runner/source/errors.ts';
import { vaultSecrets } from '../../../runner/source/vault/secrets.ts';
import { play, run, standInForFail } from './harness.ts';

const SECRET = 'hunter.2';

test.each([
  ['a result', `- { command: echo ${SECRET}, no_log: true }`],
  ['a failure', `- { shell: "echo ${SECRET} >&2; false", no_log: true }`],
  ['an item', `- { debug: {}, loop: [${SECRET}], no_log: true }`],
  ['a diff', `- { copy: { content: ${SECRET}, dest: "{{ playbook_dir }}/out" }, no_log: true }`],
  ['a task in a block', `- { block: [debug: msg=${SECRET}], no_log: "{{ true }}" }`],
  ['an included task', '- { include_tasks: tell.yml, no_log: true }'],
  ['a loop by its item', `- { debug: , loop: [open, ${SECRET}], no_log: "{{ item != 'open' }}" }`],
  ['a task whose no_log is broken', `- { debug: msg=${SECRET}, no_log: "{{ nothing }}" }`],
])('no_log hides %s', async (_what, task) => {
  const files = { 'site.yml': play(task), 'tell.yml': `- debug: msg=${SECRET}` };
  const { events, reports } = await run(files, { diff: true, verbosity: 4 });
  expect(reports.at(-1).result).toEqual({ censored: 'Hidden by no_log.' });
  expect(JSON.stringify(events)).not.toContain(SECRET);
});

test('no_log hides nothing from later tasks', async () => {
  const site = play('- { command: echo hi, no_log: true, register: r }\n- debug: msg={{ r.stdout }}');
  expect((await run(site, { limit: 'a' })).said).toBe('a:hi');
});

test.each([
  { from: 'a flag', options: { becomePassword: SECRET } },
  { from: '-e', options: { extraVars: { ansible_password: SECRET } } },
  { from: 'the inventory', files: { 'host_vars/c.yml': `ansible_become_pass: ${SECRET}` } },
])('a password from $from is masked', async ({ options, files }) => {
  const site = play(`- { name: is ${SECRET}, debug: "msg={{ item }}-hunterx2", loop: [${SECRET}] }`);
  const { events, said } = await run({ 'site.yml': site, ...files }, { ...options, limit: 'a' });
  expect(said).toBe('a:********-hunterx2');
  expect(JSON.stringify(events)).not.toContain(SECRET);
});

test('a text that a module keeps secret is masked in all that it says', async () => {
  standInForFail({
    async probe(_args, task) {
      task.keepSecret(`${SECRET}\n`);
      task.warn(SECRET);
      if (task.host === 'b') throw new RefusedError(SECRET, { remedy: SECRET });
    },
    decide: () => ({
      steps: [{ summary: SECRET, diff: { path: SECRET, before: SECRET, after: SECRET } }],
      result: { [SECRET]: [{ deep: SECRET }] },
      show: SECRET,
    }),
    apply: async () => {},
  });
  const { events, code } = await run(play('- fail:'), { diff: true });
  expect(code).toBe(3);
  expect(JSON.stringify(events)).not.toContain(SECRET);
});

test.each([
  { secret: 'pi', result: { api: 'up', pi: 'pi' }, shown: { api: 'up', '********': '********' } },
  { secret: 'long-secret', result: { 'user:long-secret': 1 }, shown: { 'user:********': 1 } },
])('the secret $secret is masked in a result, whose fields keep their names', ({ secret, result, shown }) => {
  const secrets = new Secrets();
  secrets.keep(secret);
  const report = { status: 'ok', steps: [], diffs: [], result };
  const event = secrets.clean({ type: 'result', host: 'h', status: 'ok', ignored: false, reports: [report] }, false);
  expect(event.reports[0].result).toEqual(shown);
});

test('what comes out of a vault is masked from then on, however many there are', () => {
  const secrets = new Secrets();
  const shown = (text) => secrets.clean({ type: 'warning', text }, false).text;
  for (let index = 0; index < 600; index++) {
    vaultSecrets.add(`vaulted-${index}-value`);
    expect(shown(`vaulted-0-value, vaulted-${index}-value.`)).toBe('********, ********.');
  }
  vaultSecrets.add('is vaulted-0-value too');
  expect(shown('this is vaulted-0-value too')).toBe('this ********');
});
