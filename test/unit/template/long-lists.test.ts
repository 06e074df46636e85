import { expect, test } from 'vitest';
import { layered } from '../../../runner/playbook/layers.ts';
import { Template } from '../../../runner/source/value.ts';
import { show } from './fixture.ts';

const names = () => Array.from({ length: 1000 }, (_, at) => `h${at}`);
const scopeWith = (long) => layered([new Map([['long', long]])]);

test('reading one item and the length of a long list leaves the other items alone', () => {
  const read = new Set();
  const watched = new Proxy(names(), {
    get(list, key) {
      if (/^\d+$/.test(String(key))) read.add(key);
      return list[key];
    },
  });
  expect(show('{{ [long[0], long[-1], long | length] }}', scopeWith(watched))).toBe("['h0', 'h999', 1000]");
  expect([...read]).toEqual(['0', '999']);
});

test.each([
  ["{{ ['h7' in long, long[1000] is defined, long | last, long[998:]] }}", "[True, False, 'h999', ['h998', 'h999']]"],
  ["{{ [(['x'] + long) | length, long == long | list, long | to_json | from_json | length] }}", '[1001, True, 1000]'],
  ["{{ [long.append('x'), long[-1], long | length] }}", "[None, 'x', 1001]"],
  ['{{ [long.pop(0), long[0]] }}', "['h0', 'h1']"],
])('%s works on a long list, and changes no variable', (text, expected) => {
  const long = names();
  expect(show(text, scopeWith(long))).toBe(expected);
  expect(long).toEqual(names());
});

test('templates in a long list are evaluated one by one, and a list inside it keeps its changes', () => {
  const long = [new Template('{{ 1 + 1 }}'), new Template('{{ 1 / 0 }}'), [], ...names()];
  expect(show('{{ [long[0], long[2].append(1), long[2]] }}', scopeWith(long))).toBe('[2, None, [1]]');
});
