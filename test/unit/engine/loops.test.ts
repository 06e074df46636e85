import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { play, run, standInForFail } from './harness.ts';

const onA = (tasks, files = {}) => run({ 'site.yml': play(tasks), ...files }, { limit: 'a' });

test.each([
  ['{ debug: "msg={{ item | length }}", loop: [[1, 2], [3]] }', 'a:2 a:1'],
  ['{ debug: "msg={{ item }}", with_items: [[1, 2], 3] }', 'a:1 a:2 a:3'],
  ['{ debug: "msg={{ item }}", with_items: lone }', 'a:lone'],
  ['{ debug: "msg={{ item.key }}{{ item.value }}", with_dict: { k: v } }', 'a:kv'],
  ['{ debug: "msg={{ i }}{{ x }}", loop: [p, q], loop_control: { loop_var: x, index_var: i } }', 'a:0p a:1q'],
  ['{ debug: "msg={{ item }}", loop: [1, 2, 3], when: item != 2 }', 'a:1 a:3'],
  ['{ debug: "msg={{ item }}", loop: "{{ nothing }}", when: nothing is defined }', ''],
  ['{ debug: "msg={{ item | basename }}", with_first_found: ["{{ nothing }}", no.yml, site.yml] }', 'a:site.yml'],
])('%s says "%s"', async (task, said) => {
  expect(await onA(`- ${task}`)).toMatchObject({ said, code: 0 });
});

test.each([
  ['include_vars: "{{ item }}"', 'vars'],
  ['template: { src: "{{ item }}", dest: "{{ playbook_dir }}/out" }', 'templates'],
  ['copy: { src: "{{ item }}", dest: "{{ playbook_dir }}/out" }', 'files'],
])('with_first_found on %s looks in %s/', async (action, folder) => {
  const files = { 'vars/x.yml': 'a: 1', 'templates/x.yml': 'a: 1', 'files/x.yml': 'a: 1' };
  const tasks = `- { ${action}, with_first_found: [no.yml, x.yml], register: r }
- debug: "msg={{ r.results[0].item | dirname | basename }}"`;
  expect(await onA(tasks, files)).toMatchObject({ said: `a:${folder}`, code: 0 });
});

test.each([
  ['loop: "{{ 1 }}"', '"loop" did not get a list.'],
  ['with_dict: [1]', 'Expected a mapping'],
  ['loop: "{{ nothing }}", when: item > 1', 'nothing'],
  ['loop: "{{ [1] * 100001 }}"', 'at most 100000 items'],
])('%s fails the task', async (loop, message) => {
  const { code, problems } = await onA(`- { debug: {}, ${loop} }`);
  expect(code).toBe(2);
  expect(problems).toEqual([expect.stringContaining(message)]);
});

test('a loop goes on after a failed item, and registers each result', async () => {
  const { said, reports } = await onA(`
    - { shell: "echo {{ item }}; exit {{ item }}", loop: [1, 0], register: r, ignore_errors: true,
        loop_control: { label: "n{{ item }}" } }
    - debug: { msg: "{{ r.failed }} {{ r.changed }} {{ r.results | map(attribute='stdout_lines') }} {{ r.results.1.item }}" }`);
  expect(said).toBe("a:True True [['1'], ['0']] 0");
  expect(reports.slice(0, 2)).toMatchObject([
    { item: 'n1', status: 'failed' },
    { item: 'n0', status: 'changed' },
  ]);
});

test('an empty loop is skipped, with empty results', async () => {
  const { said } = await onA('- { debug: {}, loop: [], register: r }\n- debug: msg={{ r is skipped }}{{ r.results }}');
  expect(said).toBe('a:True[]');
});

test.each([
  {
    sees: 'what set_fact set',
    tasks: '- { set_fact: { sum: "{{ sum | default(0) + item }}" }, loop: [1, 2, 3] }\n- debug: msg={{ sum }}',
    said: 'a:6',
  },
  {
    sees: 'the result of the item before',
    tasks: '- { debug: { msg: "{{ r.msg | default(0) + item }}" }, loop: [1, 2, 3], register: r }',
    said: 'a:1 a:3 a:6',
  },
  {
    sees: 'that result in its condition',
    tasks: '- { debug: "msg={{ item }}", loop: [1, 2, 3], register: r, when: r.msg | default(0) < 2 }',
    said: 'a:1 a:2',
  },
])('an item sees $sees', async ({ tasks, said }) => {
  expect((await onA(tasks)).said).toBe(said);
});

test('an item sees what an earlier one changed on the host', async () => {
  const { reports, folder } = await onA(`
    - shell: "echo {{ item }} >> {{ item }}"
      args: { chdir: "{{ playbook_dir }}", creates: "{{ item }}" }
      loop: [hosts, new, new, hosts]`);
  expect(reports.map(({ status }) => status)).toEqual(['ok', 'changed', 'ok', 'ok']);
  expect(readFileSync(join(folder, 'new'), 'utf8')).toBe('new\n');
});

test.each([
  { changes: false, together: 200, most: 200 },
  { changes: true, together: 200, most: 400 },
])('200 items, all changing: $changes, take at most $most probes', async ({ changes, together, most }) => {
  const probes = { made: 0, open: 0, together: 0 };
  standInForFail({
    async probe() {
      probes.made++;
      probes.together = Math.max(probes.together, ++probes.open);
      await new Promise(setImmediate);
      probes.open--;
    },
    decide: () => ({ steps: changes ? [{ summary: 'change' }] : [] }),
    apply: async () => {},
  });
  await onA('- { fail: {}, loop: "{{ range(200) | list }}" }');
  expect(probes.together).toBe(together);
  expect(probes.made).toBeLessThanOrEqual(most);
});

const COUNT = 'shell: "echo >> count; wc -l < count chdir={{ playbook_dir }}", register: r, delay: 0';

test('until repeats a task, and says that it does', async () => {
  const { said, ofType } = await onA(`- { ${COUNT}, until: r.stdout | int == 3 }\n- debug: msg={{ r.attempts }}`);
  expect(said).toBe('a:3');
  expect(ofType('progress').map(({ text }) => text)).toContain('attempt 2 of 4 fell short; next in 0 s');
});

test('until gives up after its retries', async () => {
  const { code, reports, problems } = await onA(`- { ${COUNT}, until: r.stdout == 'never', retries: 2 }`);
  expect([code, reports[0].result.stdout]).toEqual([2, '3']);
  expect(problems).toEqual(["Gave up waiting until r.stdout == 'never' after 3 attempts."]);
});

test.each([
  ['command: "false", failed_when: false', 'changed'],
  ['command: "true", failed_when: [r.rc == 0, true]', 'failed'],
  ['command: "true", failed_when: [r.rc == 0, false], changed_when: r.rc != 0', 'ok'],
  ['command: "{{ nothing }}", failed_when: false', 'failed'],
  ['command: "true", changed_when: r.nothing', 'failed'],
  ['shell: "test -e once || ! touch once chdir={{ playbook_dir }}", retries: 1, delay: 0', 'changed'],
])('%s is %s', async (task, status) => {
  expect((await onA(`- { ${task}, register: r }`)).reports[0].status).toBe(status);
});

test('a lookup in a loop runs once for each item, in its turn', async () => {
  const site = play(`
    - { command: "echo {{ lookup('pipe', 'echo >>' ~ playbook_dir ~ '/n; wc -l <' ~ playbook_dir ~ '/n') }}", loop: [a, b, c], register: r }
    - debug: msg={{ r.results | map(attribute='stdout') | join }}`);
  expect((await run(site, { limit: 'a' })).said).toBe('a:123');
});
