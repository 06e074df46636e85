import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { editLines } from '../../../runner/modules/files/lines.ts';
import { localHost, withDefaults } from './harness.ts';

const { run, converge, write, at, tree } = localHost();

test.each([
  ['an empty file gets the line', '', { line: 'a' }, 'a\n'],
  ['a last line gets its newline first', 'a', { line: 'b' }, 'a\nb\n'],
  ['a last line without a newline counts', 'a', { line: 'a' }, 'a'],
  ['the last match is replaced', 'k=1\nk=2\n', { regexp: '^k=', line: 'k=3' }, 'k=1\nk=3\n'],
  ['firstmatch takes the first', 'k=1\nk=2\n', { regexp: '^k=', line: 'k=3', firstmatch: true }, 'k=3\nk=2\n'],
  ['a line that its pattern misses is added once', 'a\n', { regexp: '^z', line: 'b' }, 'a\nb\n'],
  ['search_string is plain', 'a.c\nabc\n', { search_string: 'a.c', line: 'x' }, 'x\nabc\n'],
  ['insertafter takes the last match', '#\n#\nz\n', { insertafter: '^#', line: 'a' }, '#\n#\na\nz\n'],
  ['insertbefore', 'x\nz\n', { insertbefore: 'z', line: 'a' }, 'x\na\nz\n'],
  ['BOF is after a BOM', '\xef\xbb\xbfz\n', { insertbefore: 'BOF', line: 'a' }, '\xef\xbb\xbfa\nz\n'],
  ['an anchor that is missing means the end', 'x\n', { insertbefore: 'z', line: 'a' }, 'x\na\n'],
  ['backrefs fill in groups', 'k=1 #c\n', { regexp: '^k=\\d (.*)$', line: 'k=2 \\1', backrefs: true }, 'k=2 #c\n'],
  ['backrefs add nothing', 'x\n', { regexp: '^(k)', line: '\\1', backrefs: true }, 'x\n'],
  ['CRLF stays', 'a\r\nk=1\r\n', { regexp: '^k=1$', line: 'k=2' }, 'a\r\nk=2\r\n'],
  ['other encodings stay', 'caf\xe9\n', { line: 'a' }, 'caf\xe9\na\n'],
  ['several lines are added once', 'x\n', { line: 'a\nb\n' }, 'x\na\nb\n'],
  ['absent removes every match', 'k=1\nx\nk=2', { state: 'absent', regexp: '^k' }, 'x\n'],
  ['absent removes whole lines only', 'a\nab\na\r\n', { state: 'absent', line: 'a' }, 'ab\n'],
])('%s', (_, before, args, after) => {
  const edit = withDefaults('lineinfile', { path: 'a', ...args });
  const { bytes, msg } = editLines(Buffer.from(before, 'latin1'), edit);
  expect([bytes.toString('latin1'), msg !== '']).toEqual([after, before !== after]);
  expect(editLines(bytes, edit).msg).toBe('');
});

test('a file is made with its folders, and edited through a link', async () => {
  await converge('lineinfile', { path: 'd/a', line: 'k=1', create: true, mode: '0600' });
  symlinkSync('d/a', at('link'));
  await converge('lineinfile', { path: 'link', regexp: '^k=', line: 'k=2' });
  expect(tree()).toEqual({ d: '755/', 'd/a': '600 k=2\n', link: '-> d/a' });
});

test.each([true, false])('hosts that edit one file together lose no line (it exists: %s)', async (exists) => {
  if (exists) write('a', '');
  await Promise.all([...'12345'].map((line) => run('lineinfile', { path: 'a', line, create: true })));
  expect(tree()).toEqual({ a: '644 1\n2\n3\n4\n5\n' });
});

test.each([
  [{}, 'needs line'],
  [{ state: 'absent' }, 'needs line, regexp'],
  [{ line: 'a', backrefs: true }, 'needs regexp'],
  [{ line: 'a', regexp: '(', create: true }, 'not valid'],
])('lineinfile refuses %j', async (args, message) => {
  await expect(run('lineinfile', { path: 'a', ...args })).rejects.toThrow(message);
});
