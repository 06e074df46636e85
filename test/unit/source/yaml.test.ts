import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Template, toJson } from '../../../runner/source/value.ts';
import { sourceWarnings } from '../../../runner/source/warnings.ts';
import { loadYaml, parseYaml, positionOf, toYaml } from '../../../runner/source/yaml.ts';

const folder = mkdtempSync(join(tmpdir(), 'baton-yaml-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(content) {
  const path = join(folder, 'vars.yml');
  writeFileSync(path, content);
  return path;
}

test.each([
  ['yes', true],
  ['OFF', false],
  ['~', null],
  ['', null],
  ['0644', 420n],
  ['-0x1F', -31n],
  ['1_000', 1000n],
  ['22:22', 1342n],
  ['1.10', 1.1],
  ['1.0', 1],
  ['-.inf', -Infinity],
  ['18446744073709551615', 18446744073709551615n],
  ['!!str 5', '5'],
  ['!!float 5', 5],
  ['"x"#comment', 'x'],
])('%j is typed as Ansible types it', (text, value) => {
  expect(parseYaml(`a: ${text}`, 'f').get('a')).toBe(value);
});

test.each('y N 1e3 1.0e3 -.5 08 . e3 0:30 80:80 0o644 00:11:22:33:44:55 2024-01-02 10.0.0.1'.split(' '))(
  '%s stays text',
  (text) => expect(parseYaml(`a: ${text}`, 'f').get('a')).toBe(text),
);

test.each([
  ['own keys beat merged ones', 'a: &a {x: 1, z: 1}\nb: {x: 2, <<: *a}', { x: 2, z: 1 }],
  ['the first of a merged list wins', 'a: &a {x: 1}\nc: &c {x: 2}\nb: {<<: [*a, *c]}', { x: 1 }],
  ['the last of two merge keys wins', 'a: &a {x: 1}\nc: &c {x: 2}\nb: {<<: *a, <<: *c}', { x: 2 }],
  ['a quoted string continues at any indentation', 'b:\n  c: "one\ntwo"\n  d: \'3\n  4\'', { c: 'one two', d: '3 4' }],
  ['a pair in a flow list is a mapping', 'b: [x: 1]', [{ x: 1 }]],
])('%s', (_, text, value) => expect(toJson(parseYaml(text, 'f')).b).toEqual(value));

test.each([
  ['a: 1\na: 2', { a: 2 }, '"a" is set twice; the last one counts.'],
  ['a:\n  b:\u00a02', { a: 'b:\u00a02' }, 'YAML reads this no-break space as a letter. Type a plain space.'],
])('%j loads as in Ansible, with a warning', (text, value, warning) => {
  const warnings = [];
  sourceWarnings.once('warning', (said, position) => warnings.push([said, position.line]));
  expect(toJson(parseYaml(text, 'f'))).toEqual(value);
  expect(warnings).toEqual([[warning, 2]]);
});

test('only trusted text becomes a template', () => {
  const dict = parseYaml('a: "{{ x }}"\nb: !unsafe "{{ x }}"\nc: !unsafe ["{{ x }}"]', 'f');
  expect([...dict.values()]).toEqual([
    new Template('{{ x }}', { file: 'f', line: 1, column: 4 }),
    '{{ x }}',
    ['{{ x }}'],
  ]);
  expect(parseYaml('"{{ x }}"', 'f', { templates: false })).toBe('{{ x }}');
});

test('entries know where they were written', () => {
  const dict = parseYaml('a: 1\nb:\n  - x\n  - y', 'f');
  expect(positionOf(dict, 'b')).toEqual({ file: 'f', line: 2, column: 1 });
  expect(positionOf(dict.get('b'), 1)).toEqual({ file: 'f', line: 4, column: 5 });
});

const bomb = Array.from({ length: 9 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`).join('\n');

test.each([
  ['a: 1\nb: {{ hunter2 }}', 2, /must be quoted/],
  ['a: 1\nb: {{ hunter2 }}/x', 2, /must be quoted/],
  ['a:\n\tb: hunter2', 2, /tabs/],
  ['a: "hunter2\nb: "x"', 1, /never closed/],
  ['a: hunter2: x', 1, /second ": "/],
  ['a: !hunter2 x', 1, /tag is not supported/],
  ['a: *hunter2', 1, /No anchor/],
  ['a: &a [*a]', 1, /No anchor/],
  ['- a: 1\n\tb: hunter2', 2, /tabs/],
  ['```yaml\na: hunter2\n```', 1, /reserves/],
  ['a: @hunter2', 1, /reserves/],
  ['a: "\\hunter2"', 1, /backslash/],
  ['a: 1\n---\nb: 2', 2, /more than one/],
  ['a: 1\nb: \0', 2, /control characters/],
  ['a: !vault |\n  hunter2', 1, /is not a vault/],
  [`a0: &a0 x\n${bomb}`, 8, /Aliases expand/],
  ['['.repeat(300) + ']'.repeat(300), 1, /nested/],
])('bad YAML %# is refused with its line and none of its content', (text, line, message) => {
  expect(() => parseYaml(text, 'f')).toThrow(
    expect.objectContaining({
      message: expect.stringMatching(message),
      position: expect.objectContaining({ line }),
      remedy: expect.any(String),
    }),
  );
  expect(() => parseYaml(text, 'f')).not.toThrow(/hunter2/);
});

test('a BOM and CRLF change nothing, and an empty file is null', () => {
  expect(toJson(loadYaml(saved('\ufeffa: |\r\n  x\r\n  y\r\nb: 1')))).toEqual({ a: 'x\ny\n', b: 1 });
  expect(loadYaml(saved(''))).toBe(null);
});

test('a file that is missing, not UTF-8 or too large is named', () => {
  expect(() => loadYaml(join(folder, 'none'))).toThrow(/none: no such file/);
  expect(() => loadYaml(saved(Buffer.from('\ufeffa: 1', 'utf16le')))).toThrow(/vars.yml is not UTF-8/);
  const large = saved('');
  truncateSync(large, 17 * 2 ** 20);
  expect(() => loadYaml(large)).toThrow(/limit of 16 MB/);
});

test.each(['yes', 'n', '0644', '0o644', '1e3', '22:22', '2024-01-02', 'null', ''])('toYaml quotes %j', (text) => {
  expect(toYaml({ a: text })).toBe(`a: "${text}"\n`);
});
