import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shippedPath } from '../../../runner/source/shipped.ts';
import { load, play, project, run } from './harness.ts';

const EXAMPLE = /```js\n(.*?)```/s.exec(readFileSync(shippedPath('docs/own-modules.md'), 'utf8'))[1];
const VALUE = `it's "$(id)" \`id\` ; *`;
const SET = `- { git_setting: { file: "{{ playbook_dir }}/config", name: user.name, value: "{{ value }}" }, register: r }`;
const withExample = (tasks, options) =>
  run(
    { 'library/git_setting.js': EXAMPLE, 'site.yml': play(tasks) },
    { limit: 'a', extraVars: { value: VALUE }, ...options },
  );

test('the example in the docs changes once, and passes any text on as it is', async () => {
  const { reports, said } = await withExample(`${SET}\n${SET}\n- debug: msg={{ r.before }}`);
  expect(reports.map(({ status }) => status)).toEqual(['changed', 'ok', 'ok']);
  expect(said).toBe(`a:${VALUE}`);
});

test('check mode shows its step and its diff, and writes nothing', async () => {
  const { reports, folder } = await withExample(SET, { check: true, diff: true });
  expect(reports).toMatchObject([{ status: 'changed', steps: ['set user.name'], diffs: [{ after: `${VALUE}\n` }] }]);
  expect(existsSync(join(folder, 'config'))).toBe(false);
});

test('its schema is checked before the run', async () => {
  await expect(withExample('- git_setting: key=a valeu=b')).rejects.toMatchObject({ remedy: 'Did you mean "value"?' });
});

test('it fits the exported types', () => {
  const compilerOptions = {
    ...{ strict: true, checkJs: true, noEmit: true, module: 'nodenext', skipLibCheck: true },
    ...{ types: ['node'], typeRoots: [shippedPath('node_modules/@types')] },
    paths: { 'baton-runner/module': [shippedPath('dist/module.d.ts')] },
  };
  const folder = project({ 'example.mjs': EXAMPLE, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  expect(execFileSync(shippedPath('node_modules/.bin/tsc'), ['-p', folder], { encoding: 'utf8' })).toBe('');
});

const saying = (word) =>
  `export default () => ({ probe() {}, decide: (args) => ({ steps: [], show: '${word}' + (args.x ?? '') }) })`;

test.each([
  ['beside the playbook', { 'library/mine.js': saying('hi') }, '- mine: x=1', 'a:hi1'],
  ['under its legacy name', { 'library/mine.mjs': saying('hi') }, '- ansible.legacy.mine:', 'a:hi'],
  ['in a role', { 'roles/r/library/mine.js': saying('hi') }, '- import_role: name=r\n- mine:', 'a:hi'],
  [
    'in a collection',
    { 'collections/ansible_collections/n/c/plugins/modules/mine.js': saying('hi') },
    '- n.c.mine:',
    'a:hi',
  ],
  [
    "before Baton's own",
    { 'library/debug.js': saying('hi') },
    '- debug:\n- ansible.builtin.debug: msg=ours',
    'a:hi a:ours',
  ],
])('a module is found %s', async (_where, files, tasks, said) => {
  expect((await run({ ...files, 'site.yml': play(tasks) }, { limit: 'a' })).said).toBe(said);
});

test('a module is found on the library path', async () => {
  const libraryPath = [project({ 'mine.js': saying('hi') })];
  expect((await run(play('- mine:'), { limit: 'a', libraryPath })).said).toBe('a:hi');
});

test.each([
  ['probe() { throw new Error("boom") }, decide() {}', 'boom'],
  ['async probe() { null.x }, decide() {}', 'null'],
  ['probe: (_, task) => task.shell.run({ script: "id" }), decide() {}', 'must be made with sh'],
  ['probe() {}, decide: () => ({ steps: [{ summary: "x", script: "id" }] })', 'must be made with sh'],
  ['probe() {}, async decide() { return { steps: [] } }', 'decide must return'],
  ['probe() {}, decide: () => ({ steps: [{ summary: "x", script: sh`:` }] }), conclude() { throw "odd" }', 'odd'],
])('{ %s } fails its task', async (body, message) => {
  const files = { 'library/mine.js': `export default ({ sh }) => ({ ${body} })`, 'site.yml': play('- mine:') };
  const { code, reports } = await run(files, { limit: 'a' });
  expect(code).toBe(2);
  expect(reports[0].problem).toMatchObject({
    message: expect.stringContaining(message),
    position: { file: expect.stringMatching(/mine\.js$/) },
  });
});

test.each([
  'export default {',
  'export default { probe() {}, decide() {} }',
  'export default () => ({ probe() {}, decide() {}, schema: { properties: { a: { type: "text" } } } })',
])('%s is refused before the run', async (text) => {
  await expect(load({ 'library/mine.js': text, 'site.yml': play('- mine:') })).rejects.toMatchObject({
    message: expect.stringContaining('Cannot load this module'),
    position: { file: expect.stringMatching(/mine\.js$/) },
  });
});
