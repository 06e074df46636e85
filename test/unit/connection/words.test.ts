import { expect, test } from 'vitest';
import { splitWords } from '../../../runner/connection/words.ts';
import { InputError } from '../../../runner/source/errors.ts';

test.each([
  { text: '', words: [] },
  { text: ' a\t b\n', words: ['a', 'b'] },
  { text: `-o ProxyCommand="ssh -W %h:%p 'b'" ''`, words: ['-o', "ProxyCommand=ssh -W %h:%p 'b'", ''] },
  { text: String.raw`a\ b '\n' "\"\n"`, words: ['a b', '\\n', '"\\n'] },
  { text: '$HOME ~ * # a|b', words: ['$HOME', '~', '*', '#', 'a|b'] },
  { text: `grep '^a$' "b$"`, words: ['grep', '^a$', 'b$'] },
])('$text is split and not expanded', ({ text, words }) => {
  expect(splitWords(text)).toEqual(words);
});

test.each(['"a', "a'", 'a\\'])('%s is unfinished', (text) => {
  expect(() => splitWords(text)).toThrow(InputError);
});
