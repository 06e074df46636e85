import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { play, run, standInForFail } from './harness.ts';

/** Evaluated as a template or as an expression, each leaves the number 49049 where it was, or a file. */
const BAITS = ['{{ 7007 * 7 }}', "lookup('pipe', 'touch ' ~ playbook_dir ~ '/sprung')"];

const FILES = {
  'say.yml': '- debug: { msg: "{{ [item | default(1), passed | default(1)] }}" }',
  'vars/wrap.yml': 'wrapped: "{{ text }}"',
  'templates/t.j2': '{{ text }}',
  'roles/r/tasks/main.yml': '- debug: { msg: "{{ passed }}" }',
  'roles/r/meta/argument_specs.yml': 'argument_specs: { main: { options: { passed: { choices: [x] } } } }',
};

/** Every way from a host into a variable. Each leaves the text in `text`. */
const SOURCES = {
  'a result':
    '- { command: { argv: [printf, "%s", "{{ bait }}"] }, register: r }\n- set_fact: { text: "{{ r.stdout }}" }',
  'a fact': '- fail:\n- set_fact: { text: "{{ ansible_facts.found }}", cacheable: true }',
  'a file': `
    - copy: { content: "{{ bait }}", dest: "{{ playbook_dir }}/f" }
    - { slurp: "src={{ playbook_dir }}/f", register: r }
    - set_fact: text={{ r.content | b64decode }}`.replaceAll('\n    ', '\n'),
};

/** Every way from a variable into the engine. A task may refuse the text, but none may evaluate it. */
const USES = [
  'debug: { msg: "{{ text }}" }',
  'debug: "msg={{ ansible_found | default(text) }}"',
  'debug: { var: "{{ text }}" }',
  'debug: { var: text }',
  'debug: "{{ dict(msg=text) }}"',
  'debug: "{{ dict(var=text) }}"',
  'debug: "{{ \'msg=\' ~ text }}"',
  'debug: , args: "{{ dict(msg=text) }}"',
  'debug: , module_defaults: { debug: { msg: "{{ text }}" } }',
  'debug: , module_defaults: { debug: "{{ dict(var=text) }}" }',
  'debug: , name: "{{ text }}"',
  'debug: , when: "{{ text }}"',
  'debug: , when: "{{ [text] }}"',
  'debug: , changed_when: "{{ text }}"',
  'debug: , failed_when: "{{ text }}"',
  'debug: , until: "{{ text }}", retries: 1, delay: 0',
  'debug: , delegate_to: "{{ text }}"',
  'debug: , changed_when: true, notify: "{{ text }}"',
  'debug: , timeout: "{{ text }}"',
  'debug: "msg={{ item }}", loop: "{{ [text] }}", loop_control: { label: "{{ item }}", break_when: "{{ text }}" }',
  'debug: "msg={{ item }}", with_items: "{{ text }}"',
  'debug: "msg={{ item }}", with_dict: "{{ {text: text} }}"',
  'debug: "msg={{ item }}", with_nested: ["{{ [text] }}", [1]]',
  'debug: "msg={{ item }}", with_together: "{{ [[text]] }}"',
  'debug: "msg={{ item }}", with_first_found: "{{ [text] }}"',
  'debug: "msg={{ item }}", with_vars: [text]',
  "debug: { msg: \"{{ [vars.text, hostvars.a.text, lookup('template', 't.j2')] }}\" }",
  'assert: { that: "{{ text }}", fail_msg: "{{ text }}", success_msg: "{{ text }}" }',
  'assert: "{{ dict(that=text) }}"',
  'set_fact: "{{ {text: 1} }}"',
  'set_fact: { "{{ text }}": 1 }',
  'action: "{{ text }}"',
  'command: "echo {{ text | quote }}"',
  'command: printenv X, environment: { X: "{{ text }}" }',
  'command: printenv X, environment: "{{ dict(X=text) }}"',
  'command: "echo {{ text | quote }}", async: 9, poll: 1, vars: { ansible_async_dir: "{{ playbook_dir }}" }',
  'template: { src: t.j2, dest: "{{ playbook_dir }}/out" }, diff: true',
  'pause: { prompt: "{{ text }}" }',
  'include_tasks: "{{ text }}"',
  'include_tasks: say.yml, loop: "{{ [text] }}", vars: { passed: "{{ text }}" }',
  'include_role: { name: r, rolespec_validate: false }, vars: { passed: "{{ text }}" }',
  'block: [{ include_role: name=r, vars: { passed: "{{ text }}" } }], rescue: [debug: var=ansible_failed_result]',
  'block: [{ include_vars: wrap.yml, register: v }, debug: { msg: "{{ [wrapped, v] }}" }]',
  'block: [{ name: "{{ text }}", fail: { msg: "{{ text }}" }, failed_when: true, ignore_errors: false }], rescue: [debug: var=ansible_failed_task]',
  'block: [add_host: { name: x, v: "{{ text }}", groups: "{{ text }}" }, debug: { msg: "{{ hostvars.x }}" }]',
  'block: [add_host: "{{ dict(name=\'y\', v=text) }}", debug: { msg: "{{ hostvars.y.v }}" }]',
  'block: [group_by: { key: "{{ text }}" }, debug: var=group_names]',
];

test.each(Object.keys(SOURCES).flatMap((source) => BAITS.map((bait) => [source, bait])))(
  'what %s holds is never evaluated: %s',
  async (source, bait) => {
    standInForFail({ decide: () => ({ steps: [], facts: { found: bait } }) });
    const uses = USES.map((use) => `- { block: [{ ${use} }], ignore_errors: true }`);
    const site = play([SOURCES[source], ...uses, '- debug: msg=end:{{ text }}'].join('\n'));
    const { events, said, folder } = await run({ ...FILES, 'site.yml': site }, { limit: 'a', extraVars: { bait } });
    expect(said.endsWith(`end:${bait}`)).toBe(true);
    expect(JSON.stringify(events)).not.toMatch(/(?<!\d)49049(?!\d)/);
    expect(existsSync(join(folder, 'sprung'))).toBe(false);
  },
);

test('any text comes through facts, loops and added hosts unchanged', async () => {
  const piece = fc.constantFrom('{{', '}}', '{%', '%}', '{#', ' ', 'x', '=', '"', "'", '\\', '\n', 'omit', '[1]', 'é');
  const texts = fc.sample(fc.string({ unit: piece }), { seed: 5, numRuns: 200 });
  standInForFail({ decide: () => ({ steps: [], facts: { found: texts } }) });
  const site = play(`
    - fail:
    - add_host: { name: x, kept: "{{ ansible_found }}" }
    - { set_fact: "one={{ item }}", loop: "{{ hostvars.x.kept }}", register: r }
    - debug: { msg: "{{ r.results | map(attribute='ansible_facts.one') }}" }`);
  expect((await run(site, { limit: 'a' })).reports.at(-1).result.msg).toEqual(texts);
});

test('a fact cannot change the login', async () => {
  const facts = {
    host: 'x',
    ansible_connection: 'ssh',
    become: true,
    ssh_common_args: 'x',
    ssh_host_key_rsa_public: 'k',
  };
  standInForFail({ decide: () => ({ steps: [], facts }) });
  const site = play(`
    - fail:
    - debug: { msg: "{{ ansible_host }} {{ ansible_connection }} {{ ansible_become is defined }} {{ ansible_ssh_common_args is defined }} {{ ansible_ssh_host_key_rsa_public }} {{ ansible_facts.host }}" }`);
  expect((await run(site, { limit: 'a' })).said).toBe('a:a local False False k x');
});
