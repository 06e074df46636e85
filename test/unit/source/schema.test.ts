import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { moduleNamed, normalise, schemaNames, schemaOf, validate } from '../../../runner/source/schema.ts';
import { shippedPath } from '../../../runner/source/shipped.ts';
import { parseYaml } from '../../../runner/source/yaml.ts';
import { generateValidators } from '../../../scripts/generate-validators.ts';

// The real compiler, on a schema of this test's own.
vi.mock('../../../runner/source/shipped.ts', async () => {
  const { mkdtempSync } = await import('node:fs');
  const { tmpdir } = await import('node:os');
  const folder = mkdtempSync(`${tmpdir()}/baton-schema-`);
  return { shippedPath: (...parts) => [folder, ...parts].join('/') };
});
afterAll(() => rmSync(shippedPath(), { recursive: true }));

beforeAll(async () => {
  const schema = {
    'x-names': ['place'],
    type: 'object',
    additionalProperties: false,
    required: ['dest'],
    not: { required: ['src', 'content'] },
    properties: {
      dest: { type: 'string', minLength: 1, 'x-aliases': ['path'] },
      src: { type: 'string' },
      content: { type: 'string' },
      mode: { type: ['string', 'integer'] },
      force: { type: 'boolean', default: true },
      tries: { type: 'integer', minimum: 1 },
      state: { enum: ['present', 'absent'] },
      names: { type: 'array', items: { type: 'string' } },
      ports: { anyOf: [{ type: 'integer' }, { type: 'array', items: { type: 'integer' } }] },
      owner: { type: 'object', anyOf: [{ required: ['name'] }, { required: ['id'] }] },
    },
  };
  mkdirSync(shippedPath('schemas/modules'), { recursive: true });
  writeFileSync(shippedPath('schemas/modules/put.json'), JSON.stringify(schema));
  await generateValidators();
});

const put = (text) => normalise('modules/put', parseYaml(text, 'f'), 'put');

test('schemas are named by their path', () => {
  expect(schemaNames()).toEqual(['modules/put']);
  expect(schemaOf('modules/put').properties.dest).toEqual({ type: 'string', minLength: 1, 'x-aliases': ['path'] });
  expect(['place', 'put', 'constructor'].map(moduleNamed)).toEqual(['put', undefined, undefined]);
});

test.each([
  ['{path: /a, src: null}', { dest: '/a', force: true }],
  ['{dest: 5, force: "no", tries: "3"}', { dest: '5', force: false, tries: 3 }],
  ['{dest: 1.0, force: 1, content: yes}', { dest: '1.0', force: true, content: 'True' }],
  ['{dest: a, names: "b, c", mode: "0644"}', { dest: 'a', force: true, names: ['b', 'c'], mode: '0644' }],
  ['{dest: a, names: 7, mode: 0644}', { dest: 'a', force: true, names: ['7'], mode: 420 }],
  ['{dest: a, force: "{{ f }}", ports: [1, "{{ p }}"]}', { dest: 'a', force: '{{ f }}', ports: [1, '{{ p }}'] }],
])('%s is normalised', (text, options) => expect(put(text)).toEqual(options));

test.each([
  ['src: a\ndset: b', 'put has no option "dset".', 2, 'Did you mean "dest"?'],
  ['dest: a\nmdoe:', 'put has no option "mdoe".', 2, 'Did you mean "mode"?'],
  ['src: a', 'put needs "dest".', 1],
  ['dest: a\npath: b', 'put is given "dest" twice, under different names.', 2, 'Keep one.'],
  ['src: a\npath: ""', '"dest" of put must not be empty.', 2],
  ['dest: a\nforce: hunter2', '"force" of put must be true or false.', 2],
  ['dest: a\ntries: 0', '"tries" of put must be >= 1.', 2],
  ['dest: a\nstate: absnet', '"state" of put must be present or absent, not "absnet".', 2, 'Did you mean "absent"?'],
  ['dest: a\nports: x', '"ports" of put must be a whole number or a list.', 2],
  ['dest: a\nports:\n- 1\n- x', '"ports[1]" of put must be a whole number.', 4],
  ['dest: a\nowner: {}', '"owner" of put needs "name" or "id".', 2],
  ['dest: a\nsrc: b\ncontent: "{{ c }}"', 'put takes only one of "src" or "content".', 1],
])('%j is refused: %s', (text, message, line, remedy) => {
  expect(() => put(text)).toThrow(
    expect.objectContaining({ message, remedy, position: expect.objectContaining({ line }) }),
  );
});

test('validate converts nothing, accepts a template, and falls back to the position it is given', () => {
  const position = { file: 'g', line: 9, column: 1 };
  expect(() => validate('modules/put', parseYaml('dest: 5', 'f'))).toThrow(/must be text/);
  expect(() => validate('modules/put', parseYaml('"{{ all }}"', 'f'))).not.toThrow();
  expect(() => validate('modules/put', 'text', position)).toThrow(expect.objectContaining({ position }));
});
