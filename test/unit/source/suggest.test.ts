import { expect, test } from 'vitest';
import { suggest } from '../../../runner/source/suggest.ts';

test.each([
  ['mdoe', 'mode'],
  ['OWNER', 'owner'],
  ['trak', 'track'],
  ['w9', 'w1'],
  ['xy', undefined],
  ['something', undefined],
])('%s suggests %s', (word, nearest) => {
  expect(suggest(word, ['mode', 'owner', 'trick', 'track', 'w1', 'w2'])).toBe(nearest);
});
