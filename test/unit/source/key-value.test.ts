import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKeyValues } from '../../../runner/source/key-value.ts';
import { Template, toJson } from '../../../runner/source/value.ts';
import { hostile, neverCrashes, RUNS } from './hostile.ts';

test.each([
  ['a=1  b=two\nc=', { a: '1', b: 'two', c: '' }, []],
  [`a="x y" b='say "hi"'`, { a: 'x y', b: 'say "hi"' }, []],
  [`a={{ x | default('y z') }}/b c=d=e`, { a: "{{ x | default('y z') }}/b", c: 'd=e' }, []],
  ['a="{{ x["k"] }} y"', { a: '{{ x["k"] }} y' }, []],
  ['a="1\\n\\"2\\"" b=\\d', { a: '1\n"2"', b: '\\d' }, []],
  ['echo "a=b c" {{ a == b }} chdir=/tmp', { chdir: '/tmp' }, ['echo', '"a=b c"', '{{ a == b }}']],
  ['my_{{ a }}={{ b }} {{ c }}/d=e', { 'my_{{ a }}': '{{ b }}' }, ['{{ c }}/d=e']],
  ['', {}, []],
])('%j is split into pairs and other words', (text, pairs, rest) => {
  const parsed = parseKeyValues(text);
  expect([toJson(parsed.pairs), parsed.rest]).toEqual([pairs, rest]);
});

test('a value with markers is a template', () => {
  expect(parseKeyValues('a={{ b }}').pairs.get('a')).toBeInstanceOf(Template);
});

test.each(['a="b', 'a={{ b'])('%j is refused', (text) => expect(() => parseKeyValues(text)).toThrow(/never closed/));

const PIECES = [...'\'"\\= \n\t{}%#axu0', 'a=', '{{', '}}', '{%', '\\x', '\\u'];

test('any text is split, or refused', () => neverCrashes(PIECES, parseKeyValues));

test('any texts, in quotes with escapes, come out unchanged', () => {
  const quoted = (text) => JSON.stringify(text).replaceAll('{', '\\x7b');
  const property = fc.property(hostile(PIECES), hostile(PIECES), (a, b) => {
    const { pairs, rest } = parseKeyValues(`a=${quoted(a)} word b=${quoted(b)}`);
    expect([toJson(pairs), rest]).toEqual([{ a, b }, ['word']]);
  });
  fc.assert(property, RUNS);
});
