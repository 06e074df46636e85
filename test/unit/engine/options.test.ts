import { expect, test } from 'vitest';
import { play, run } from './harness.ts';

const FILES = {
  'group_vars/all.yml': 'm: { low: 1 }',
  'roles/r/defaults/main.yml': 'word: default',
};
const CHANGE = '- { debug: msg=x, changed_when: true, notify: h }';
const HANDLER = 'handlers: [{ name: h, debug: msg=handled }]';

test.each([
  [{ mergeHashes: true }, play('- debug: msg={{ m | join }}', 'vars: { m: { high: 1 } }'), 'a:lowhigh'],
  [{ privateRoleVars: true }, play('- debug: msg={{ word is defined }}', 'roles: [r]'), 'a:false'],
  [{ forceHandlers: true }, play(`${CHANGE}\n- fail:`, HANDLER), 'a:x a:handled'],
  [{ forceHandlers: true }, play(`${CHANGE}\n- fail:`, `${HANDLER}\nforce_handlers: false`), 'a:x'],
  [{ errorOnMissingHandler: false }, play(`${CHANGE}\n- debug: msg=on`), 'a:x a:on'],
  [{ noLog: true }, play('- debug: msg=x\n- { debug: msg=shown, no_log: false }'), 'a:shown'],
  [{ ansibleManaged: 'by {{ inventory_hostname }}' }, play('- debug: msg={{ ansible_managed }}'), 'a:by a'],
  [{ gathering: 'explicit' }, '- { hosts: a, tasks: [debug: "msg={{ ansible_facts | length }}"] }', 'a:0'],
  [{ anyErrorsFatal: true, limit: 'web' }, play(`- { fail: , when: inventory_hostname == 'a' }\n- debug:`), ''],
  [{ strategy: 'host_pinned', limit: 'web' }, play('- debug: msg=1\n- debug: msg=2'), 'a:1 a:2 b:1 b:2'],
  [
    { injectFactsAsVars: false, gatherSubset: ['min'] },
    '- { hosts: a, tasks: [debug: { msg: "{{ ansible_system is defined }} {{ ansible_facts.system }}" }] }',
    'a:False Linux',
  ],
  [
    { startAtTask: 'two (2)*', limit: 'web' },
    play('- debug: msg=1\n- { name: two (2) a/b, debug: msg=2 }', 'serial: 1'),
    'a:2 b:2',
  ],
])('%j', async (options, site, said) => {
  expect((await run({ ...FILES, 'site.yml': site }, { limit: 'a', ...options })).said).toBe(said);
});

test('smart gathering asks a host once', async () => {
  const { tallies } = await run('- { hosts: a }\n- { hosts: web }', { gathering: 'smart', gatherSubset: ['min'] });
  expect(tallies).toMatchObject({ a: { ok: 1 }, b: { ok: 1 } });
});

test('a task to start at that is not there is bad input, and nothing runs', async () => {
  const { code, events } = await run(play('- { name: Install, debug: }'), { startAtTask: 'Instal' });
  expect([code, events]).toMatchObject([1, [{ type: 'error', problem: { remedy: 'Did you mean "Install"?' } }]]);
});

test('a prompt asks until both answers agree, and a private answer is masked', async () => {
  const answers = ['first-try', 'slip', 'sec{{ ret }}', 'sec{{ ret }}', '', '{{ 1 }}'];
  const asked = [];
  const ask = async (...question) => asked.push(question) && answers.shift();
  const prompts = `vars_prompt:
  - { name: p, prompt: Password, confirm: true }
  - { name: q, private: false, default: 7 }
  - { name: r, private: false }`;
  const { said } = await run(play('- debug: msg="{{ p }} {{ p | length }} {{ q }} {{ r }}"', prompts), {
    limit: 'a',
    ask,
  });
  expect(said).toBe('a:******** 12 7 {{ 1 }}');
  expect(asked.slice(2)).toEqual([
    ['Password: ', true],
    ['confirm Password: ', true],
    ['q [7]: ', false],
    ['r: ', false],
  ]);
});

test('pause asks once for all hosts', async () => {
  const ask = async (question) => `to ${question}`;
  const { said } = await run(play('- { pause: prompt=Go, register: r }\n- debug: msg={{ r.user_input }}'), {
    limit: 'web',
    ask,
  });
  expect(said).toBe('a:to Go:  b:to Go: ');
});

test('a handler that is notified too late to run is warned of', async () => {
  const handlers = 'handlers: [{ name: early, debug: }, { name: h, debug: , changed_when: true, notify: early }]';
  const { ofType } = await run(`- { hosts: a, gather_facts: no, post_tasks: [${CHANGE.slice(2)}], ${handlers} }`);
  expect(ofType('warning')).toMatchObject([{ text: expect.stringContaining('has not run') }]);
});

test('a shuffle keeps every host', async () => {
  expect((await run(play('- debug: msg=1', 'order: shuffle'))).said.split(' ').sort()).toEqual(['a:1', 'b:1', 'c:1']);
});
