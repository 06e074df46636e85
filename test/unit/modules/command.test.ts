import { expect, test } from 'vitest';
import { localHost } from './harness.ts';

const { run, converge, write, at, tree } = localHost();

test.each([
  ['command', { cmd: `printf '%s|' a 'b c' '; rm x' * > "$(id)" ''` }, 'a|b c|; rm x|*|>|$(id)||'],
  ['command', { argv: ['printf', '%s|', "it's", 5, '$NOT_SET', '$p'] }, "it's|5|$NOT_SET|$p|"],
  ['command', { cmd: 'printf %s $HOME', expand_argument_vars: false }, '$HOME'],
  ['command', { cmd: 'wc -c', stdin: 'abc' }, '4'],
  ['command', { cmd: 'wc -c', stdin: 'abc', stdin_add_newline: false }, '3'],
  ['shell', { cmd: 'echo a | tr a b; echo; echo' }, 'b'],
  ['shell', { cmd: 'echo a', strip_empty_ends: false }, 'a\n'],
  ['shell', { cmd: 'cat <<END\n$0\nEND' }, '/bin/sh'],
])('%s %j', async (name, args, stdout) => {
  expect((await run(name, args)).result).toMatchObject({ rc: 0, stdout });
});

test('command expands ~ and variables that are set, each into one word', async () => {
  const { result } = await run('command', { cmd: 'printf %s| ~/a x$HOME ~' });
  expect(result.stdout).toBe(`${at('a')}|x${at('.')}|${at('.')}|`);
});

test('a command that fails has changed, and registers its output', async () => {
  const { did, failure, result } = await run('shell', { cmd: 'printf "a\\r\\nb\\n"; echo no >&2; exit 3' });
  expect([did.length, failure]).toEqual([1, 'Could not run a script in /bin/sh (exit code 3):\nno']);
  expect(result).toMatchObject({ rc: 3, stdout_lines: ['a', 'b'], stderr_lines: ['no'] });
  expect(result.delta).toMatch(/^0:00:\d\d\.\d{6}$/);
});

test('creates and removes are globs, relative to chdir', async () => {
  write('a b/keep', '');
  await converge('command', { cmd: 'touch made-1', chdir: 'a b', creates: 'made-[0-9]' });
  await converge('shell', { cmd: 'rm a*/made-1', removes: '~/a b/made*' });
  expect(Object.keys(tree())).toEqual(['a b', 'a b/keep']);
});

test('nothing runs in check mode, or outside the folder that was asked for', async () => {
  expect(await run('command', { cmd: 'touch a' }, { check: true })).toMatchObject({
    did: [],
    skip: expect.any(String),
  });
  expect((await run('command', { cmd: 'touch a', chdir: 'nowhere' })).failure).toContain('nowhere');
  expect(tree()).toEqual({});
});
