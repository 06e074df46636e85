import { basename } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { resolvePlaybookPath } from '../../../runner/playbook/load.ts';
import { InputError } from '../../../runner/source/errors.ts';
import { shippedPath } from '../../../runner/source/shipped.ts';
import { load, play, project, run } from '../engine/harness.ts';

async function complaint(files) {
  const error = await load(files).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return `${basename(error.position.file)}:${error.position.line} ${error.message} ${error.remedy ?? ''}`;
}

test.each([
  ['- debgu: {}', ':1 Baton has no module "debgu". Did you mean "debug"?'],
  ['- name: lonely', ':1 This task names no module.'],
  ['- debug: {}\n  fail: {}', ':2 This task names more than one module: debug, fail.'],
  ['- debug: {}\n  regster: r', ':2 "regster" is not a keyword of a task. Did you mean "register"?'],
  ['- debug:\n  msg: hi', ':2 "msg" is not a keyword of a task. If it is one of the module\'s options, indent'],
  ['- debug:\n    mesg: hi', ':2 debug has no option "mesg". Did you mean "msg"?'],
  ['- debug:\n    colour: red', ':2 Baton\'s debug has no option "colour".'],
  ['- debug: hello there', ':1 debug takes only name=value options'],
  ['- debug: [msg]', ':1 The options of debug must be a mapping.'],
  ['- assert: { quiet: true }', ':1 assert needs "that".'],
  ['- assert:\n    that: a ==', ':2 '],
  ['- debug: {}\n  when: a ==', ':2 '],
  ['- debug:\n    msg: "{{ a | lenght }}"', 'Did you mean "length"?'],
  ['- debug: {}\n  become: maybe', 'Write true or false.'],
  ['- debug: {}\n  become_method: su', ':2 Baton does not support the become method "su".'],
  ['- debug: {}\n  async: soon', 'Write a number.'],
  ['- debug: {}\n  register: my-result', "A variable's name holds letters"],
  ['- debug: {}\n  loop: names', 'Give a list, or a template that yields one.'],
  ['- debug: {}\n  loop: []\n  with_items: []', ':3 This task has both "loop" and "with_items".'],
  ['- debug: {}\n  with_nothing: []', 'nothing'],
  ['- debug: {}\n  for_hosts: [a]', ':2 "for_hosts" is not a keyword of this task.'],
  ['- debug: {}\n  notify: restrat', ':2 No handler is named "restrat" or listens to it. Did you mean "restart"?'],
  ['- block: []\n  loop: [1]', ':2 "loop" is not a keyword of a block.'],
  ['- block: "{{ tasks }}"', ':1 "block" cannot be a template.'],
  ['- meta: flush_handler', 'Did you mean "flush_handlers"?'],
  ['- import_tasks: tasks.yml', 'tasks.yml imports itself.'],
  ['- import_tasks: "{{ inventory_hostname }}.yml"', 'needed before any host is known'],
  ['- import_tasks: empty.yml\n  loop: [1]', ':2 "loop" is not a keyword of import_tasks. Use include_tasks.'],
  ['- include_tasks: emtpy.yml', 'Did you mean "empty.yml"?'],
  [
    '- include_tasks: empty.yml\n  become: true',
    ':2 "become" is not a keyword of include_tasks. Put it under "apply".',
  ],
  ['- include_tasks: empty.yml\n  serial: 1', ':2 "serial" is not a keyword of include_tasks.'],
  ['- include_tasks: { file: empty.yml, apply: { becom: true } }', 'Did you mean "become"?'],
  ['- include_role: name=wbe-server', 'Did you mean "web-server"?'],
  ['- include_role: name=web-server tasks_from=mian', ':1 Cannot find "mian".'],
  ['debug: {}', ':1 A file of tasks must be a list.'],
  ['- just words', 'must be a mapping'],
])('the included task %j is refused with %j', async (tasks, expected) => {
  const files = {
    'site.yml': play('- include_tasks: tasks.yml', 'handlers: [{ name: restart, debug: {} }]'),
    'tasks.yml': tasks,
    'empty.yml': '',
    'roles/web-server/tasks/main.yml': '',
  };
  const text = await complaint(files);
  expect(text).toMatch(/^tasks\.yml:/);
  expect(text).toContain(expected);
});

test.each([
  ['', 'site.yml:1 A playbook must be a list of one or more plays.'],
  ['hosts: all', 'site.yml:1 A playbook must be a list of one or more plays.'],
  ['- tasks: []', 'site.yml:1 This play names no hosts.'],
  ['- hosts: all\n  task: []', 'site.yml:2 "task" is not a keyword of a play. Did you mean "tasks"?'],
  ['- hosts: all\n  strategy: debug', 'site.yml:2 Baton does not support the strategy "debug".'],
  ['- hosts: all\n  vars_prompt: [{ name: a, privat: no }]', 'Did you mean "private"?'],
  ['- hosts: all\n  tags: "{{ t }}"', 'needed before any host is known'],
  ['- hosts: all\n  serial: some', 'Write a number of hosts'],
  ['- hosts: all\n  vars_files: [no.yml]', 'site.yml:2 Cannot find "no.yml".'],
  ['- hosts: all\n  vars:\n    x: "{{ a b }}"', 'site.yml:3'],
  ['- hosts: all\n  roles:\n    - nowhere', 'site.yml:3 Cannot find the role "nowhere".'],
  ['- hosts: all\n  roles: [{ tags: x }]', 'site.yml:2 This entry names no role.'],
  ['- hosts: all\n  roles: [circle]', 'circle imports itself.'],
  ['- hosts: all\n  handlers: [{ block: [], always: [debug: ] }]', 'site.yml:2 A block of handlers cannot have'],
  ['- hosts: all\n  tasks: [include_vars: site.yml]', 'site.yml:1 A file of variables must be a mapping.'],
  ['- import_playbook: site.yml', 'site.yml imports itself.'],
  ['- import_playbook: no.yml', 'site.yml:1 Cannot find "no.yml".'],
])('the playbook %j is refused with %j', async (site, expected) => {
  const files = { 'site.yml': site, 'roles/circle/meta/main.yml': 'dependencies: [circle]' };
  expect(await complaint(files)).toContain(expected);
});

test.each([
  'community.general.zfs: {}',
  'debug: { colour: red }',
  'win_ping: {}',
  'assert: { that: a == }',
  'debug: { msg: "{{.Names}}" }',
  'debug: { msg: "{{ 1 | no_such_filter }}" }',
  'include_role: name=nowhere',
  'import_tasks: nowhere.yml',
  'include_vars: nowhere.yml',
  'command: "true", notify: nobody',
])('behind a condition, {%s} is a warning, and fails where it is reached', async (task) => {
  const { ofType, tallies } = await run(play(`- { ${task}, when: inventory_hostname == 'b' }`));
  expect(ofType('warning')).toMatchObject([{ position: { line: 5 } }]);
  expect(tallies).toMatchObject({ a: { skipped: 1 }, b: { failed: 1 } });
});

test('a slip is an error even behind a condition', async () => {
  expect(await complaint(play('- { debug: { mesg: hi }, when: false }'))).toContain('Did you mean "msg"?');
});

test('a handler that only running can show is checked when it is notified', async () => {
  const site = play(
    '- { command: "true", notify: restart-a }',
    'handlers: [{ name: "restart-{{ inventory_hostname }}", debug: {} }]',
  );
  expect((await run(site)).tallies).toMatchObject({ a: { ok: 2 }, b: { failed: 1 } });
});

test('a file with a BOM and CRLF loads as a clean one', async () => {
  const site = `\uFEFF${play('- debug: msg=hi').replaceAll('\n', '\r\n').trimEnd()}`;
  expect((await run(site, { limit: 'a' })).said).toBe('a:hi');
});

test.each([
  { role: 'xanmanning.k3s', ours: true },
  { role: './roles/xanmanning.k3s', ours: false },
])('$role runs our role: $ours', async ({ role, ours }) => {
  const files = { 'site.yml': `- { hosts: all, roles: [${role}] }`, 'roles/xanmanning.k3s/tasks/main.yml': '' };
  const { playbooks, events } = await load(files);
  expect(playbooks[0].plays[0].sections[1][0].role.path === shippedPath('roles', 'k3s')).toBe(ours);
  expect(events.map(({ type }) => type)).toEqual(ours ? ['notice'] : []);
});

test('a playbook that is not on disk is the shipped one', () => {
  const start = process.cwd();
  process.chdir(project({ 'playbooks/extend.yml': '' }));
  onTestFinished(() => process.chdir(start));
  expect(resolvePlaybookPath('./playbooks/site.yml')).toBe(shippedPath('playbooks', 'site.yml'));
  expect(resolvePlaybookPath('playbooks/extend.yml')).toBe('playbooks/extend.yml');
  expect(() => resolvePlaybookPath('playbooks/nothing.yml')).toThrow('Cannot find playbooks/nothing.yml.');
});
