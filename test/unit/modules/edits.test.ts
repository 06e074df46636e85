import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinLines, splitLines } from '../../../runner/modules/files/text.ts';
import { decode, encode } from '../../../runner/template/python/bytes.ts';
import { localHost } from './harness.ts';

const { run, converge, write, at, tree } = localHost();
const BOM = '\xef\xbb\xbf';
const block = (end) => ['# BEGIN', 'b', '# END', ''].join(end);

test('any bytes come back from being split into lines', () => {
  const pieces = fc.constantFrom([10], [13], [0xc3, 0xa9], [0xed, 0xb2, 0x80], [0xf0, 0x9f, 0x92, 0x80], [0xf0, 0x9f]);
  const bytes = fc.array(fc.oneof(pieces, fc.array(fc.nat(255)))).map((parts) => Buffer.from(parts.flat()));
  const survives = (before) => encode(joinLines(splitLines(decode(before)))).equals(before);
  fc.assert(fc.property(bytes, survives), { seed: 1, numRuns: 1000 });
});

// What Ansible does the same way is in the conformance cases.
test.each([
  ['lineinfile', { insertbefore: 'BOF', line: 'a' }, `${BOM}z\n`, `${BOM}a\nz\n`],
  ['lineinfile', { regexp: '^k=1$', line: 'k=2' }, 'a\r\nk=1\r\nz', 'a\r\nk=2\r\nz'],
  ['lineinfile', { line: 'a\nb\n' }, 'x\r\n', 'x\r\na\r\nb\r\n'],
  ['lineinfile', { state: 'absent', line: 'a' }, 'a\nab\na\r\n', 'ab\n'],
  ['lineinfile', { regexp: '^k=1 (.*)', line: 'k=2 \\1', backrefs: true }, 'k=1 caf\xe9\n', 'k=2 caf\xe9\n'],
  ['replace', { regexp: '^k=1$', replace: 'k=2\nj=3' }, `${BOM}k=1\r\n\xff`, `${BOM}k=2\r\nj=3\r\n\xff`],
  ['replace', { regexp: '\\r$' }, 'a\r\nb\r\n', 'a\nb\n'],
  ['blockinfile', { block: 'b', marker: '# {mark}', insertbefore: 'z' }, '\xe9\r\nz', `\xe9\r\n${block('\r\n')}z`],
  ['blockinfile', { block: 'b', marker: '# {mark}' }, '# BEGIN\nkept\n', `# BEGIN\nkept\n${block('\n')}`],
  ['blockinfile', { block: 'b', marker: '# {mark}', insertbefore: 'BOF' }, 'x\n# END\n', `${block('\n')}x\n# END\n`],
  ['ini_file', { section: 's', option: 'k', value: 2 }, `${BOM}[s]\r\nk=1\r\n;\xe9`, `${BOM}[s]\r\nk = 2\r\n;\xe9`],
])('%s %j keeps the rest of %j', async (name, args, before, after) => {
  write('a', Buffer.from(before, 'latin1'));
  await converge(name, { path: 'a', ...args });
  expect(tree()).toEqual({ a: `644 ${after}` });
});

test('an edit has a diff, and goes through a link', async () => {
  write('real', 'k=1\n', 0o600);
  symlinkSync('real', at('link'));
  const { steps } = await converge('ini_file', { path: 'link', option: 'k', value: 2 }, { diff: true });
  expect(steps[0].diff).toMatchObject({ before: 'k=1\n', after: 'k = 2\n' });
  expect(tree()).toEqual({ real: '600 k = 2\n', link: '-> real' });
});

test.each([true, false])('hosts that edit one file together lose no line (it exists: %s)', async (exists) => {
  if (exists) write('a', '');
  await Promise.all([...'12345'].map((line) => run('lineinfile', { path: 'a', line, create: true })));
  expect(tree()).toEqual({ a: '644 1\n2\n3\n4\n5\n' });
});

test.each([
  ['lineinfile', {}, 'needs line'],
  ['lineinfile', { state: 'absent' }, 'needs line, regexp'],
  ['lineinfile', { line: 'a', backrefs: true }, 'needs regexp'],
  ['lineinfile', { line: 'a', regexp: '(' }, 'not valid'],
  ['blockinfile', { block: 'a', marker: '{mark}\n' }, 'one line'],
  ['blockinfile', { block: 'END', marker: '{mark}' }, 'its own marker'],
  ['ini_file', { option: 'k' }, 'needs value'],
  ['replace', { regexp: 'x', replace: 'ж', encoding: 'latin1' }, 'does not have'],
])('%s refuses %j', async (name, args, message) => {
  write('a', 'x');
  await expect(run(name, { path: 'a', ...args })).rejects.toThrow(message);
});
