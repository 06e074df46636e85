import { execFileSync } from 'node:child_process';
import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { file } from '../../../runner/modules/files/file.ts';
import { applyMode } from '../../../runner/modules/files/mode.ts';
import { localHost, withDefaults } from './harness.ts';

const { run, converge, write, at, tree } = localHost();
const ODD = '-a \'b" `c` $(d) *\n\\é';

test.each(['u=rw,go=r', 'a+X', 'g=u', 'o=', 'u+s,g+s,+t', '+w', '=r', 'go-rwx', 'u=rwX,g=rX,o-r+w', 'ug=o'])(
  'the mode %s means what it does to chmod',
  (mode) => {
    write('a', '');
    for (const present of [0o600, 0o755, 0o046, 0o4711]) {
      chmodSync(at('a'), present);
      execFileSync('sh', ['-c', 'umask 022; chmod "$0" "$1" 2>/dev/null || :', mode, at('a')]);
      expect(applyMode(mode, present, false, 0o022)).toBe(statSync(at('a')).mode & 0o7777);
    }
  },
);

test.each(['0999', 'rw-r--r--', 'u+q', 99999, 'u+x,'])('%j is not a mode', (mode) => {
  expect(() => applyMode(mode, 0, false, 0)).toThrow('is not a file mode');
});

test('new folders get the mode, and old parents keep theirs', async () => {
  write('a/keep', '');
  await converge('file', { path: `a/b/${ODD}/`, state: 'directory', mode: 0o750 });
  expect(tree()).toEqual({ a: '755/', 'a/keep': '644 ', 'a/b': '750/', [`a/b/${ODD}`]: '750/' });
});

test("an octal mode clears a folder's setgid bit", async () => {
  await converge('file', { path: '~/a', state: 'directory', mode: '2775' });
  await converge('file', { path: '$HOME/a', mode: '0775' });
  expect(tree()).toEqual({ a: '775/' });
});

test('recurse reaches everything in a folder, and nothing behind a link', async () => {
  write('a/b/c', '');
  write('outside', '');
  symlinkSync('../outside', at('a/link'));
  await converge('file', { path: 'a', recurse: true, mode: 'u=rwX,go=' });
  expect(tree()).toEqual({ a: '700/', 'a/b': '700/', 'a/b/c': '600 ', 'a/link': '-> ../outside', outside: '644 ' });
});

test('absent removes a tree, and of a link only the link', async () => {
  write(`${ODD}/b`, '');
  write('kept/b', '');
  symlinkSync('kept', at('link'));
  symlinkSync('nothing', at('dangling'));
  for (const path of [ODD, 'link/', 'dangling']) await converge('file', { path, state: 'absent' });
  expect(Object.keys(tree())).toEqual(['kept', 'kept/b']);
});

test.each(['/', '//', '/tmp/..'])('%s is never removed', (path) => {
  const state = { own: { path, inode: { kind: 'directory' } } };
  expect(() => file.decide(withDefaults('file', { path, state: 'absent' }), state)).toThrow('root folder');
});

test('links are made and repointed, and replace a file only by force', async () => {
  write('d/one/x', '');
  write('d/two', '');
  write('d/taken', '');
  await converge('file', { path: 'd/link', src: 'one', state: 'link' });
  await converge('file', { path: 'd/link', src: 'two', state: 'link', mode: '0600' });
  expect((await run('file', { path: 'd/taken', src: 'two', state: 'link' })).failure).toContain('force: true');
  await converge('file', { path: 'd/taken', src: 'none', state: 'link', force: true });
  await converge('file', { path: 'hard', src: 'd/two', state: 'hard' });
  expect(tree()).toMatchObject({ 'd/link': '-> two', 'd/two': '600 ', 'd/taken': '-> none' });
  expect(statSync(at('hard')).nlink).toBe(2);
});

test('touch always changes, unless the times are preserved or given', async () => {
  const touch = { path: 'a', state: 'touch', access_time: 'preserve' };
  await converge('file', { ...touch, mode: '0600', modification_time: 'preserve' });
  await converge('file', { ...touch, modification_time: '202001020304.05' });
  expect(statSync(at('a')).mtime.getFullYear()).toBe(2020);
  expect((await run('file', touch)).did).toEqual(['set the times of a']);
  expect(tree()).toEqual({ a: '600 ' });
});

test.each([
  ['file', { path: 'a', mode: '0600' }, 'a does not exist'],
  ['file', { path: 'a', src: 'b', state: 'link' }, 'b does not exist'],
  ['file', { path: 'a/b', state: 'touch' }, 'The folder a does not exist'],
  ['copy', { dest: 'a/b', content: '' }, 'The folder a does not exist'],
  ['copy', { dest: 'a', content: '', owner: 'no-such-user' }, 'no-such-user'],
  ['copy', { dest: 'a', src: 'b', remote_src: true }, 'b does not exist'],
  ['lineinfile', { path: 'a', line: 'x' }, 'create: true'],
])('%s %j would change in check mode, and otherwise fails', async (name, args, message) => {
  const planned = await run(name, args, { check: true });
  expect([planned.did.length, planned.failure]).toEqual([1, undefined]);
  expect(await run(name, args)).toMatchObject({ did: [], failure: expect.stringContaining(message) });
  expect(tree()).toEqual({});
});

test('stat describes a file, a link and nothing', async () => {
  write('a', 'abc', 0o640);
  symlinkSync('a', at('link'));
  const stat = async (args) => (await run('stat', args)).result.stat;
  const checksum = 'a9993e364706816aba3e25717850c26c9cd0d89d';
  expect(await stat({ path: 'a' })).toMatchObject({
    isreg: true,
    mode: '0640',
    size: 3,
    checksum,
    rgrp: true,
    roth: false,
  });
  expect(await stat({ path: 'link' })).toMatchObject({ islnk: true, lnk_target: 'a', lnk_source: at('a') });
  expect(await stat({ path: 'link', follow: true })).toMatchObject({ islnk: false, checksum, executable: false });
  expect(await stat({ path: 'a/b' })).toEqual({ exists: false });
});

test('slurp reads bytes, up to its limit', async () => {
  const bytes = Buffer.from([0, 255, 10, 0, 10]);
  write('a', bytes);
  expect((await run('slurp', { path: 'a' })).result.content).toBe(bytes.toString('base64'));
  expect((await run('slurp', { path: 'b' })).failure).toBe('file not found: b');
  execFileSync('truncate', ['-s', '33M', at('a')]);
  await expect(run('slurp', { path: 'a' })).rejects.toThrow('32 MiB');
});
