import { randomBytes } from 'node:crypto';
import { readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { localHost } from './harness.ts';

const { run, converge, write, at, tree, shellWith } = localHost();
const as = (host, more = {}) => ({ host, vars: { playbook_dir: at('.') }, ...more });

test('a file that is replaced keeps its mode, and has a diff', async () => {
  write('a', 'new');
  write('out', 'old', 0o600);
  const { steps } = await converge('fetch', { src: 'a', dest: 'out', flat: true }, as('h', { diff: true }));
  expect([tree().out, steps[0].diff.before, steps[0].diff.after]).toEqual(['600 new', 'old', 'new']);
});

test.each([2 ** 24, 2 ** 24 + 1])('%i bytes arrive whole', async (size) => {
  const bytes = randomBytes(size);
  write('a', bytes);
  await run('fetch', { src: 'a', dest: 'out' }, as('h'));
  expect(readFileSync(at('out/h/a')).equals(bytes)).toBe(true);
});

test.each([
  ['its path', 'h', 'd/e/../../../x', []],
  ["another host's folder", 'h', '../other/a', []],
  ["the host's name", '../..', 'a', []],
  ["the host's environment", 'h', '$PLACE/a', ['PLACE=../..']],
  ['a link', 'linked', 'a', []],
])('a file cannot leave its folder by %s', async (_, host, src, settings) => {
  write('a', 'x');
  write('out/keep', '');
  symlinkSync('..', at('out/linked'));
  const before = tree();
  await expect(run('fetch', { src, dest: 'out' }, as(host, { shell: shellWith(settings) }))).rejects.toThrow('outside');
  expect(tree()).toEqual(before);
});

test('a file that changes on its way is not saved', async () => {
  write('a', 'one');
  const shell = {
    run: (request) =>
      shellWith()
        .run(request)
        .finally(() => write('a', 'two')),
  };
  expect((await run('fetch', { src: 'a', dest: 'out', flat: true }, as('h', { shell }))).failure).toContain('changed');
  expect(Object.keys(tree())).toEqual(['a']);
});
