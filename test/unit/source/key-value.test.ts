import { expect, test } from 'vitest';
import { parseKeyValues } from '../../../runner/source/key-value.ts';
import { Template, toJson } from '../../../runner/source/value.ts';

test.each([
  ['a=1  b=two\nc=', { a: '1', b: 'two', c: '' }, []],
  [`a="x y" b='say "hi"'`, { a: 'x y', b: 'say "hi"' }, []],
  [`a={{ x | default('y z') }}/b c=d=e`, { a: "{{ x | default('y z') }}/b", c: 'd=e' }, []],
  ['a="{{ x["k"] }} y"', { a: '{{ x["k"] }} y' }, []],
  ['a="1\\n\\"2\\"" b=\\d', { a: '1\n"2"', b: '\\d' }, []],
  ['echo "a=b c" {{ a == b }} chdir=/tmp', { chdir: '/tmp' }, ['echo', '"a=b c"', '{{ a == b }}']],
  ['', {}, []],
])('%j is split into pairs and other words', (text, pairs, rest) => {
  const parsed = parseKeyValues(text);
  expect([toJson(parsed.pairs), parsed.rest]).toEqual([pairs, rest]);
});

test('a value with markers is a template', () => {
  expect(parseKeyValues('a={{ b }}').pairs.get('a')).toBeInstanceOf(Template);
});

test.each(['a="b', 'a={{ b'])('%j is refused', (text) => expect(() => parseKeyValues(text)).toThrow(/never closed/));
