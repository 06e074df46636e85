import { expect, test } from 'vitest';
import { expandReplacement, pythonRegExp } from '../../../runner/template/regex.ts';
import { run } from './fixture.ts';

test.each([
  [String.raw`^#?\s*Port\ \d+$`, '', '#Port 22\n', '#Port 22'],
  ['a$', '', 'a\nb', undefined],
  ['^b.$', 'm', 'a\nb\r\nc', 'b\r'],
  ['(?s)a.b', '', 'a\nb', 'a\nb'],
  [String.raw`a\Z`, '', 'a\n', undefined],
  [String.raw`[^]\-]+`, '', ']-ab', 'ab'],
  [String.raw`[\w-]+`, '', 'né-a b', 'né-a'],
  [String.raw`[\w.-]+\/\"`, '', 'a.b/"', 'a.b/"'],
  [String.raw`\101\x42{1}}`, '', 'AB}', 'AB}'],
])('%s with flags %j finds in %j: %j', (pattern, flags, text, expected) => {
  expect(pythonRegExp(pattern, flags).exec(text)?.[0]).toBe(expected);
});

test.each(['(', 'a**', '(a)?(?(1)b)', String.raw`\q`])('%s is refused', (pattern) => {
  expect(() => pythonRegExp(pattern)).toThrow(`The regular expression ${pattern} is not valid`);
});

const match = pythonRegExp('(?P<key>a)(x)?').exec('a');

test('a replacement expands groups and escapes, and leaves the rest', () => {
  expect(expandReplacement(String.raw`\g<key>\g<1>0\2\n\\\.$1`, match)).toBe('aa0\n\\\\.$1');
});

test.each([String.raw`\3`, String.raw`\g<other>`, String.raw`\d`])('the replacement %s is refused', (template) => {
  expect(() => expandReplacement(template, match)).toThrow(template);
});

test('a group keeps its number after an atomic one, in every match', () => {
  expect(Array.from('aab ac'.matchAll(pythonRegExp('a++(.)', 'g')), ([...groups]) => groups)).toEqual([
    ['aab', 'b'],
    ['ac', 'c'],
  ]);
});

test.runIf(process.env.BATON_LAB_FULL === '1')('a pattern that backtracks without end is stopped', () => {
  expect(() => run("{{ ('a' * 60) is match('(a+)+b') }}")).toThrow('still matching after 10 seconds');
});
