import { expect, test } from 'vitest';
import { listPlays } from '../../../runner/engine/list.ts';
import { load, play, run } from './harness.ts';

const FILES = {
  'roles/base/defaults/main.yml': 'word: base-default\nlow: from-base',
  'roles/base/tasks/main.yml': '- debug: msg=base:{{ word }}',
  'roles/base/tasks/other.yaml': '- debug: msg={{ role_name }}:{{ role_path | basename }}',
  'roles/app/meta/main.yml': 'dependencies: [base]',
  'roles/app/defaults/main/one.yml': 'port: 1',
  'roles/app/defaults/main/two.yml': 'port: 2',
  'roles/app/tasks/main.yml':
    '- { debug: "msg=app:{{ port }}:{{ low }}", changed_when: true, notify: "app : restart" }',
  'roles/app/handlers/main.yml': '- { name: restart, debug: "msg=restart:{{ port }}" }',
  'roles/outer/defaults/main.yml': 'one: default',
  'roles/outer/vars/main.yml': 'two: var',
  'roles/outer/tasks/main.yml': '- include_role: name=inner',
  'roles/inner/tasks/main.yml': '- debug: msg={{ one }}/{{ two }}/{{ three }}',
  'tasks/say.yml': '- debug: msg={{ word | default(item) }}\n- { debug: msg=tagged, tags: inner }',
  'tasks/set.yml': '- set_fact: done=1\n- debug: msg=second',
  'tasks/down.yml':
    '- set_fact: { n: "{{ n | default(3) - 1 }}" }\n- debug: msg={{ n }}\n- { include_tasks: down.yml, when: n > 0 }',
};
const roles = (list, tasks = '[]') => `- { hosts: all, gather_facts: no, roles: ${list}, tasks: ${tasks} }`;

test.each([
  ['a dependency runs first and once', roles('[base, app]'), 'base:base-default app:2:from-base restart:2'],
  ['other parameters run it again', roles('[base, { role: base, word: x }, base]'), 'base:base-default base:x'],
  [
    'a skipped role may run later',
    roles('[{ role: base, when: false }]', '[import_role: name=base]'),
    'base:base-default',
  ],
  [
    "a play's tasks see its roles' defaults",
    roles('[base]', '[debug: "msg={{ low }}"]'),
    'base:base-default from-base',
  ],
  ["an included role sees the including role's", roles('[{ role: outer, three: parameter }]'), 'default/var/parameter'],
  ['a path names a role', roles('[./roles/base]'), 'base:base-default'],
  ['tasks_from picks a file', play('- include_role: { name: base, tasks_from: other }'), 'base:base'],
  [
    'an included role brings its handlers',
    play('- include_role: name=app'),
    'base:base-default app:2:from-base restart:2',
  ],
  [
    'an included role is private',
    play('- include_role: name=base\n- debug: msg={{ low is defined }}'),
    'base:base-default false',
  ],
  [
    'unless it is public',
    play('- include_role: name=base public=yes\n- debug: msg={{ low }}'),
    'base:base-default from-base',
  ],
  ['an include loops', play('- { include_tasks: tasks/say.yml, loop: [1, 2] }'), '1 tagged 2 tagged'],
  [
    "an import's condition is judged for each task",
    play('- { import_tasks: tasks/set.yml, when: done is undefined }'),
    '',
  ],
  [
    "an include's condition is judged once",
    play('- { include_tasks: tasks/set.yml, when: done is undefined }'),
    'second',
  ],
  [
    "an import's name may read variables",
    play('- { import_tasks: "tasks/{{ word }}.yml", vars: { word: say } }'),
    'say tagged',
  ],
  ['a file may include itself', play('- include_tasks: tasks/down.yml'), '2 1 0'],
])('%s', async (_rule, site, said) => {
  const result = await run({ ...FILES, 'site.yml': site }, { limit: 'a' });
  expect([result.said.replaceAll('a:', ''), result.code]).toEqual([said, 0]);
});

test.each([
  ['import_tasks: tasks/say.yml, tags: t', 't', 'a:w a:tagged'],
  ['include_tasks: tasks/say.yml, tags: t', 't', ''],
  ['include_tasks: tasks/say.yml', 'inner', ''],
  ['include_tasks: tasks/say.yml, tags: always', 'inner', 'a:tagged'],
  ['include_tasks: { file: tasks/say.yml, apply: { tags: t } }, tags: t', 't', 'a:w a:tagged'],
])('%s with --tags %s says "%s"', async (task, tag, said) => {
  const site = play(`- { ${task} }`, 'vars: { word: w }');
  expect((await run({ ...FILES, 'site.yml': site }, { limit: 'a', tags: [tag] })).said).toBe(said);
});

test('hosts that include the same file go through it together', async () => {
  const tasks = (name) => `- debug: msg=${name}1\n- debug: msg=${name}2`;
  const site = play('- include_tasks: "{{ group_names[0] }}.yml"');
  const { said } = await run({ 'site.yml': site, 'web.yml': tasks('web'), 'db.yml': tasks('db') });
  expect(said).toBe('a:web1 b:web1 a:web2 b:web2 c:db1 c:db2');
});

test('a file that a host cannot include fails that host alone', async () => {
  const site = play('- include_tasks: "{{ group_names[0] }}.yml"');
  const { said, code, problems } = await run({ 'site.yml': site, 'web.yml': '- debug: msg=1' });
  expect([said, code, problems]).toEqual(['a:1 b:1', 2, [expect.stringContaining('Cannot find "db.yml"')]]);
});

test('the recap counts each round of an include', async () => {
  const files = { 'site.yml': play('- { include_tasks: x.yml, loop: [1, 2, 3] }'), 'x.yml': '' };
  expect((await run(files)).tallies.a.ok).toBe(3);
});

test('an include without end is refused', async () => {
  const { problems } = await run({ 'site.yml': play('- include_tasks: x.yml'), 'x.yml': '- include_tasks: x.yml' });
  expect(problems[0]).toBe('Includes are nested more than 100 deep.');
});

test('import_playbook passes on its variables, tags and condition', async () => {
  const files = {
    'site.yml': `- { import_playbook: sub/more.yml, vars: { x: 1 }, tags: t, when: inventory_hostname == 'b' }`,
    'sub/more.yml': play('- debug: msg={{ x }}{{ playbook_dir | basename }}'),
  };
  expect((await run(files, { tags: ['t'] })).said).toBe('b:1sub');
});

test('the list shows hosts within the limit, and tasks with the tags that they inherit', async () => {
  const site = roles(
    '[{ role: app, tags: r }]',
    '[{ name: last, include_tasks: tasks/say.yml }, { debug: , tags: never }]',
  );
  const { playbooks, inventory, options } = await load({ ...FILES, 'site.yml': site }, { limit: 'web' });
  const tasks = [
    { name: 'base : debug', tags: ['r'] },
    { name: 'app : debug', tags: ['r'] },
    { name: 'last', tags: [] },
  ];
  expect(listPlays(playbooks, inventory, options)).toEqual([{ name: 'all', pattern: 'all', hosts: ['a', 'b'], tasks }]);
});

test("tags inside an include may read the include's item", async () => {
  const site = play(
    '- { include_tasks: { file: tasks/say.yml, apply: { tags: "{{ item }}" } }, loop: [x, y], tags: always }',
  );
  expect((await run({ ...FILES, 'site.yml': site }, { limit: 'a', tags: ['y'] })).said).toBe('a:y a:tagged');
});

test("a broken template in a role's variables is a warning until it is read", async () => {
  const files = { 'site.yml': roles('[r]', '[debug: msg=on]'), 'roles/r/defaults/main.yml': 'format: "{{.Names}}"' };
  const { said, ofType } = await run(files, { limit: 'a' });
  expect([said, ofType('warning')]).toMatchObject(['a:on', [{ text: expect.stringContaining('reads "format"') }]]);
});
