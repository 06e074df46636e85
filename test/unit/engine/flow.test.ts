import { expect, test } from 'vitest';
import { play, run } from './harness.ts';

const failOn = (host) => `{ fail: {}, when: inventory_hostname == '${host}' }`;

test.each([
  {
    rule: 'all hosts finish a task before the next starts',
    site: play('- debug: msg=1\n- ansible.builtin.debug: { msg: 2 }'),
    said: 'a:1 b:1 c:1 a:2 b:2 c:2',
  },
  {
    rule: 'a failed host sits out the rest, later plays included',
    site: play(`- ${failOn('b')}\n- debug: msg=1`) + play('- debug: msg=2'),
    said: 'a:1 c:1 a:2 c:2',
    code: 2,
  },
  {
    rule: 'an ignored failure is registered and stops nothing',
    site: play('- { fail: {}, ignore_errors: true, register: r }\n- debug: msg={{ r is failed }}'),
    said: 'a:true b:true c:true',
  },
  {
    rule: 'any_errors_fatal ends the run for all',
    site: play(`- ${failOn('b')}\n- debug: msg=1`, 'any_errors_fatal: true') + play('- debug: msg=2'),
    said: '',
    code: 2,
  },
  {
    rule: 'a rescue takes the failed hosts, and always takes all',
    site: play(`
      - block: [{ name: boom, fail: { msg: why }, when: inventory_hostname == 'b' }, debug: msg=block]
        rescue: [debug: { msg: "{{ ansible_failed_task.name }}/{{ ansible_failed_result.msg }}" }]
        always: [debug: msg=always]
      - debug: msg=after`),
    said: 'a:block c:block b:boom/why a:always b:always c:always a:after b:after c:after',
  },
  {
    rule: 'a host that fails without a rescue runs always and stays failed',
    site: play(`- { block: [${failOn('a')}], always: [debug: msg=always] }\n- debug: msg=after`),
    said: 'a:always b:always c:always b:after c:after',
    code: 2,
  },
  {
    rule: 'a failure in a rescue reaches the outer rescue',
    site: play(`- { block: [{ block: [${failOn('a')}], rescue: [fail: ] }], rescue: [debug: msg=outer] }`),
    said: 'a:outer',
  },
  {
    rule: "a block's condition is judged anew for each task",
    site: play('- { block: [set_fact: x=1, debug: msg=no], when: x is not defined }'),
    said: '',
  },
  {
    rule: 'serial runs the whole play on each batch',
    site: play('- debug: msg=1\n- debug: msg={{ ansible_play_batch | join }}', 'serial: [1, 70%]'),
    said: 'a:1 a:a b:1 c:1 b:bc c:bc',
  },
  {
    rule: 'a batch that fails whole ends the run',
    site: play(`- ${failOn('b')}\n- debug: msg=1`, 'serial: 1'),
    said: 'a:1',
    code: 2,
  },
  {
    rule: 'run_once gives every host the result',
    site: play(`
      - { command: "echo {{ inventory_hostname }}", run_once: true, register: r }
      - debug: msg={{ r.stdout_lines[0] }}`),
    said: 'a:a b:a c:a',
  },
  {
    rule: 'a run_once failure fails every host',
    site: play('- { fail: {}, run_once: true }\n- debug: msg=1'),
    said: '',
    code: 2,
  },
  {
    rule: 'end_host ends one host without a failure',
    site: play(`- { meta: end_host, when: inventory_hostname == 'a' }\n- debug: msg=1`) + play('- debug: msg=2'),
    said: 'b:1 c:1 a:2 b:2 c:2',
  },
  {
    rule: 'end_play ends later batches too',
    site: play('- debug: msg=1\n- meta: end_play\n- debug: msg=no', 'serial: 1') + play('- debug: msg=2'),
    said: 'a:1 a:2 b:2 c:2',
  },
  {
    rule: 'ansible_play_hosts leaves out the failed',
    site: play(`- ${failOn('a')}\n- debug: msg={{ ansible_play_hosts | join }}/{{ ansible_play_hosts_all | join }}`),
    said: 'b:bc/abc c:bc/abc',
    code: 2,
  },
  {
    rule: 'hosts may be a template over groups and variables',
    site: `- { hosts: "{{ groups[which][-1] }}", vars: { which: web }, gather_facts: no, tasks: [debug: msg=1] }`,
    said: 'b:1',
  },
  {
    rule: 'the shell survives reset_connection',
    site: play('- command: "true"\n- meta: reset_connection\n- command: "true"\n- meta: noop'),
    said: '',
  },
])('$rule', async ({ site, said, code = 0 }) => {
  expect(await run(site)).toMatchObject({ said, code });
});

const change = (notify, more = '') => `- { command: "true", notify: ${notify}${more} }`;
const HANDLERS = `
  handlers:
    - { name: one, debug: msg=one, listen: both }
    - { name: two, debug: msg=two, listen: both }
    - { name: back, command: "true", notify: [one, back] }`;

test.each([
  { rule: 'run once, in written order', tasks: [change('two'), change('[one, two]')], said: 'a:one a:two' },
  { rule: 'answer to a topic', tasks: [change('both')], said: 'a:one a:two' },
  { rule: 'need a change', tasks: [change('one', ', changed_when: false')], said: '' },
  { rule: 'may notify each other', tasks: [change('back')], said: 'a:one' },
  { rule: 'do not run on a failed host', tasks: [change('one'), '- fail:'], said: '' },
  { rule: 'may be notified by a block', tasks: ['- { block: [command: "true"], notify: two }'], said: 'a:two' },
  {
    rule: 'run at a flush, and again if notified again',
    tasks: [change('one'), '- meta: flush_handlers', '- debug: msg=between', change('one')],
    said: 'a:one a:between a:one',
  },
])('handlers $rule', async ({ tasks, said }) => {
  expect((await run(play(tasks.join('\n'), HANDLERS), { limit: 'a' })).said).toBe(said);
});

test('handlers run after pre_tasks, after tasks and after post_tasks', async () => {
  const keywords = `${HANDLERS}\n  pre_tasks: [{ command: "true", notify: two }]\n  post_tasks: [debug: msg=post]`;
  expect((await run(play(change('one'), keywords), { limit: 'a' })).said).toBe('a:two a:one a:post');
});

test.each([
  { tags: [], skipTags: [], said: 'plain x always xy' },
  { tags: ['x'], skipTags: [], said: 'x always xy' },
  { tags: ['x'], skipTags: ['y', 'always'], said: 'x' },
  { tags: ['rare'], skipTags: [], said: 'always never' },
  { tags: ['untagged'], skipTags: [], said: 'plain always' },
  { tags: ['tagged'], skipTags: [], said: 'x always xy' },
  { tags: [], skipTags: ['all'], said: 'always' },
])('--tags $tags --skip-tags $skipTags selects $said', async ({ said, ...options }) => {
  const site = play(`
    - debug: msg=plain
    - { debug: msg=x, tags: x }
    - { debug: msg=always, tags: always }
    - { debug: msg=never, tags: [never, rare] }
    - { block: [{ debug: msg=xy, tags: y }], tags: x }`);
  expect((await run(site, { ...options, limit: 'a' })).said.replaceAll('a:', '')).toBe(said);
});

test('the recap counts as Ansible does', async () => {
  const { tallies } = await run(
    play(`
      - command: "true"
      - { debug: {}, when: false }
      - { command: "false", ignore_errors: true }
      - { block: [fail: ], rescue: [debug: ] }
      - fail:`),
    { limit: 'a' },
  );
  expect(tallies).toEqual({ a: { ok: 3, changed: 2, unreachable: 0, failed: 1, skipped: 1, rescued: 1, ignored: 1 } });
});

test('a pattern that matches nothing warns, with a suggestion', async () => {
  const { code, ofType } = await run('- { hosts: we, gather_facts: no }');
  expect(code).toBe(0);
  expect(ofType('warning')[0].text).toBe('No host or group matches "we". Did you mean "web"?');
});

test('a limit that leaves no host in any play is bad input', async () => {
  const { code, events } = await run('- { hosts: web, gather_facts: no }', { limit: 'db' });
  expect(code).toBe(1);
  expect(events).toMatchObject([{ type: 'error', problem: { message: '--limit "db" leaves no host in any play.' } }]);
});

test('throttle keeps hosts from overlapping', async () => {
  const task =
    '- { shell: "mkdir {{ playbook_dir }}/lock && sleep 0.05 && rmdir {{ playbook_dir }}/lock", throttle: 1 }';
  expect((await run(play(task), { forks: 3 })).code).toBe(0);
});

test('hosts run at the same time', async () => {
  const meet = 'touch {{ inventory_hostname }}.here; until [ -e a.here -a -e c.here ]; do sleep 0.02; done';
  expect((await run(play(`- shell: "${meet} chdir={{ playbook_dir }}"`), { forks: undefined })).code).toBe(0);
});
