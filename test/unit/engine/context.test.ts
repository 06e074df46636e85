import { expect, onTestFinished, test, vi } from 'vitest';
import { Connections } from '../../../runner/connection/connections.ts';
import { InputError, RefusedError, TaskError, UnreachableError } from '../../../runner/source/errors.ts';
import { variable } from '../../../runner/template/index.ts';
import { play, run, standInForFail } from './harness.ts';

const SHIELDED = play(`
  - block: [{ fail: {}, ignore_errors: true, failed_when: false }]
    rescue: [debug: msg=rescue]
    always: [debug: msg=always]`);

test.each([
  { error: new RefusedError('No.', { remedy: 'Hand off.' }), once: false, type: 'refusal', code: 3 },
  { error: new InputError('No.', { remedy: 'Hand off.' }), once: true, type: 'error', code: 1 },
])('nothing ignores or rescues a $type', async ({ error, once, type, code }) => {
  const cleanUp = vi.fn(async () => {});
  standInForFail({
    once,
    async probe(_args, task) {
      task.play.atEnd(cleanUp);
      throw error;
    },
  });
  const result = await run(SHIELDED + play('- debug:'));
  expect(result).toMatchObject({ code, said: '' });
  expect(result.events.slice(-3)).toMatchObject([
    { type: 'task-end' },
    { type, problem: { message: 'No.', remedy: 'Hand off.' } },
    { type: 'recap' },
  ]);
  expect(cleanUp).toHaveBeenCalledTimes(1);
});

test.each([
  { error: new TaskError('No.'), code: 2 },
  { error: new UnreachableError('No.'), code: 4 },
])('a once module that fails takes the batch with it, with exit code $code', async ({ error, code }) => {
  standInForFail({ once: true, probe: () => Promise.reject(error) });
  expect(await run(play('- fail:\n- debug:'))).toMatchObject({ code, said: '', problems: ['No.'] });
});

test('a fault in Baton is thrown, after the clean-up', async () => {
  const cleanUp = vi.fn(async () => {});
  standInForFail({
    async probe(_args, task) {
      task.play.atEnd(cleanUp);
      throw new TypeError('fault');
    },
  });
  await expect(run(SHIELDED)).rejects.toThrow(TypeError);
  expect(cleanUp).toHaveBeenCalled();
});

test('stop lets the running step finish and starts no other', async () => {
  const applied = [];
  standInForFail({
    decide: () => ({ steps: [{ summary: 'first' }, { summary: 'second' }] }),
    async apply({ summary }, task) {
      task.play.stop(new TaskError('The lock is lost.'));
      applied.push(summary);
    },
  });
  const { code, said, ofType } = await run(SHIELDED);
  expect([code, said, applied]).toEqual([2, '', ['first']]);
  expect(ofType('error')[0].problem.message).toBe('The lock is lost.');
});

test('an interrupt ends a delay, starts no task and gives 130', async () => {
  const controller = new AbortController();
  const site = play('- { block: [{ debug: msg=x, until: false, delay: 600 }], always: [debug: msg=always] }');
  const onEvent = ({ type }) => type === 'progress' && controller.abort();
  const result = await run(site, { signal: controller.signal, onEvent });
  expect(result).toMatchObject({ code: 130, said: '', problems: ['Interrupted.'], tallies: { a: { failed: 1 } } });
});

test('inside for_hosts a module sees the outer play, and any host with the variables of the task', async () => {
  const seen = [];
  standInForFail({
    async probe(_args, { host, play }) {
      if (host === 'b') throw new UnreachableError('Down.');
      seen.push({ ...play, host, word: variable('word', play.varsOf('b')) });
    },
  });
  const files = {
    'site.yml': `- { hosts: web, gather_facts: no, tasks: [{ fail: {}, vars: { word: 1 } }, include_role: name=r] }`,
    'roles/r/defaults/main.yml': 'word: "{{ inventory_hostname }}-role"',
    'roles/r/tasks/main.yml': '- { include_tasks: inner.yml, for_hosts: [c] }',
    'roles/r/tasks/inner.yml': '- fail:',
  };
  await run(files);
  const outer = { pattern: 'web', allHosts: ['a', 'b'], activeHosts: ['a'], unreachableHosts: ['b'] };
  expect(seen[1]).toMatchObject({ ...outer, host: 'c', word: 'b-role' });
  expect(seen[1].batch).toBe(seen[0].batch);
});

/** The logins that a task asks for. The shell is a stand-in, so nothing is connected to. */
async function loginsOf(hostVars, keywords, options, use = (task) => task.shell) {
  const shell = vi.spyOn(Connections.prototype, 'shell').mockReturnValue({ run: async () => ({}) });
  onTestFinished(() => shell.mockRestore());
  standInForFail({ probe: async (_args, task) => use(task).run({ script: { text: ':' } }) });
  const hosts = `all: { hosts: { a: { ${hostVars} }, b: { ansible_host: 127.0.0.2, ansible_become_pass: of-b } } }`;
  const { problems } = await run(
    { hosts, 'site.yml': play(`- { fail: {}, ${keywords} }`) },
    { ...options, limit: 'a' },
  );
  const [login, become] = shell.mock.calls[0] ?? [];
  return { ...login, become, problems };
}

test.each([
  ['', '', {}, { transport: 'ssh', address: 'a', user: undefined, become: undefined }],
  ['', '', { user: 'flag', become: true }, { user: 'flag', become: { user: 'root' } }],
  ['', 'remote_user: key, become: no', { user: 'flag', become: true }, { user: 'key', become: undefined }],
  ['ansible_user: var, ansible_become: no', 'remote_user: key, become: yes', {}, { user: 'var', become: undefined }],
  ['', 'become_user: db', {}, { become: undefined }],
  ['', 'become: yes, become_user: db', { becomePassword: 'pw' }, { become: { user: 'db', password: 'pw' } }],
  ['ansible_ssh_host: 127.0.0.3, ansible_ssh_port: "{{ 20 + 2 }}"', '', {}, { address: '127.0.0.3', port: 22 }],
  ['ansible_ssh_extra_args: -4', '', { sshCommonArgs: '-C' }, { sshArguments: '-C -4' }],
  ['', '', { connection: 'local' }, { transport: 'local' }],
  ['', 'connection: ssh', { connection: 'local' }, { transport: 'ssh' }],
  ['ansible_user: var', 'delegate_to: b', {}, { name: 'b', address: '127.0.0.2', user: undefined }],
  ['ansible_host: 127.0.0.3', 'delegate_to: localhost', {}, { transport: 'local' }],
  ['ansible_become_method: su', 'become: yes', {}, { problems: ['Baton does not support the become method "su".'] }],
  ['ansible_connection: winrm', '', {}, { problems: ['Baton does not support the connection "winrm".'] }],
])('variables {%s}, keywords {%s} and flags %j', async (hostVars, keywords, options, login) => {
  expect(await loginsOf(hostVars, keywords, options)).toMatchObject(login);
});

test("a root shell has the other host's login and password, whatever become says", async () => {
  const login = await loginsOf('', 'remote_user: ops, become: no', {}, (task) => task.play.rootShell('b'));
  expect(login).toMatchObject({ address: '127.0.0.2', user: 'ops', become: { user: 'root', password: 'of-b' } });
});
