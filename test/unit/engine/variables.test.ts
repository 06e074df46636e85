import { expect, test } from 'vitest';
import { play, run } from './harness.ts';

const LADDER = [
  'role defaults',
  'inventory group',
  'group_vars',
  'inventory host',
  'host_vars',
  'play vars',
  'vars_files',
  'role vars',
  'block vars',
  'task vars',
  'include_vars',
  'set_fact',
  'role parameters',
  'include vars',
  'extra vars',
];

test.each(LADDER)('%s beat all that is below them', async (top) => {
  const on = (level) => LADDER.indexOf(level) <= LADDER.indexOf(top);
  const pair = (level) => `${on(level) ? 'x' : 'other'}: ${level}`;
  const vars = (level) => `{ ${pair(level)} }`;
  const files = {
    hosts: `all: { hosts: { a: ${vars('inventory host')} }, vars: ${vars('inventory group')} }`,
    'group_vars/all.yml': vars('group_vars'),
    'host_vars/a.yml': vars('host_vars'),
    'file.yml': vars('vars_files'),
    'roles/r/defaults/main.yml': vars('role defaults'),
    'roles/r/vars/main.yml': vars('role vars'),
    'roles/r/vars/more.yml': vars('include_vars'),
    'roles/r/tasks/main.yml': `
      - set_fact: ${vars('set_fact')}
      - include_vars: more.yml
      - { include_tasks: show.yml, vars: ${vars('include vars')} }`,
    'roles/r/tasks/show.yml': `
      - block: [{ debug: "msg={{ x }}", vars: ${vars('task vars')} }]
        vars: ${vars('block vars')}`,
    'site.yml': `
      - hosts: all
        gather_facts: false
        vars: ${vars('play vars')}
        vars_files: file.yml
        roles: [{ role: r, ${pair('role parameters')} }]`,
  };
  const extraVars = on('extra vars') ? { x: 'extra vars' } : {};
  expect((await run(files, { extraVars })).said).toBe(`a:${top}`);
});

test.each([
  ['inventory_hostname ~ group_names', "a['web']"],
  ['groups.web | join', 'ab'],
  ['hostvars.c.mine', 'c-own'],
  ['hostvars.c.played is defined', 'false'],
  ['hostvars | length', '3'],
  ['hostvars.localhost.ansible_connection', 'local'],
  ['ansible_check_mode', 'false'],
  ['ansible_limit', 'a'],
  ['ansible_play_name', 'all'],
  ['ansible_user', 'ops'],
  ['ansible_version.minor', '19'],
  ['role_path is defined', 'false'],
])('{{ %s }} is %s', async (expression, value) => {
  const files = {
    'host_vars/c.yml': 'mine: "{{ inventory_hostname }}-own"',
    'site.yml': play(`- debug: { msg: "{{ ${expression} }}" }`, 'vars: { played: 1 }\nremote_user: ops'),
  };
  expect((await run(files, { limit: 'a' })).said).toBe(`a:${value}`);
});

test('facts have both spellings, beat the inventory, and may name a vars file', async () => {
  const files = {
    'host_vars/a.yml': 'ansible_system: mine',
    'vars/Linux.yml': 'found: yes',
    'site.yml': `
      - hosts: a
        environment: { PATH: "{{ ansible_env.PATH }}:/more" }
        vars_files: [["{{ ansible_system }}.yaml", "{{ ansible_system }}.yml"]]
        tasks: [debug: { msg: "{{ ansible_system }} {{ ansible_facts.system }} {{ found }}" }]`,
  };
  expect(await run(files)).toMatchObject({ said: 'a:Linux Linux True', problems: [] });
});

test('environments merge from play to task, and values stay text', async () => {
  const site = play(
    `
    - { shell: 'echo "$ONE $TWO"', environment: { TWO: "it's $(two)" }, register: r }
    - debug: msg={{ r.stdout }}`,
    'environment: { ONE: 1, TWO: 2 }',
  );
  expect((await run(site, { limit: 'a' })).said).toBe("a:1 it's $(two)");
});

test.each([
  ['command: echo a=1  "b  c" chdir=/', 'a=1 b  c'],
  ['command: pwd chdir=/', '/'],
  ['command: echo "x chdir=/"', 'x chdir=/'],
  ['{ command: pwd, args: { chdir: / } }', '/'],
  ['{ command: { cmd: pwd }, args: "{{ dict(chdir=\'/\') }}" }', '/'],
  ['action: command echo hi', 'hi'],
  ['local_action: { module: shell, cmd: echo hi }', 'hi'],
  ['shell: "echo one\\necho  two"', 'one\ntwo'],
])('%s prints %j', async (task, stdout) => {
  expect((await run(play(`- ${task}`), { limit: 'a' })).reports[0].result.stdout).toBe(stdout);
});

test('a delegated task keeps its own variables, and its facts go to the delegate only on request', async () => {
  const site = play(`
    - { set_fact: "mine={{ inventory_hostname }}", delegate_to: c }
    - { set_fact: theirs=1, delegate_to: c, delegate_facts: true }
    - debug: msg={{ mine }}{{ hostvars.c.theirs }}{{ theirs | default('-') }}`);
  const { said, ofType } = await run(site, { limit: 'a' });
  expect(said).toBe('a:a1-');
  expect(ofType('result')[0].delegate).toBe('c');
});

test.each([
  { keyword: '', check: true, status: 'skipped' },
  { keyword: 'check_mode: false', check: true, status: 'changed' },
  { keyword: 'check_mode: "{{ 1 < 2 }}"', check: false, status: 'skipped' },
  { keyword: 'check_mode: "{{ \'ture\' }}"', check: false, status: 'failed' },
])('a command with "$keyword" and --check $check is $status', async ({ keyword, check, status }) => {
  expect((await run(play(`- { command: "true", ${keyword} }`), { check })).reports[0].status).toBe(status);
});
