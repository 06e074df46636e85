import { randomBytes } from 'node:crypto';
import { readFileSync, symlinkSync } from 'node:fs';
import { userInfo } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { catalogue } from '../../../runner/modules/catalogue.ts';
import { perform } from '../../../runner/modules/perform.ts';
import { normalise } from '../../../runner/source/schema.ts';
import { encrypt } from '../../../runner/source/vault/cipher.ts';
import { keyring } from '../../../runner/source/vault/keyring.ts';
import { parseYaml } from '../../../runner/source/yaml.ts';
import { context, localHost } from './harness.ts';

const { run, converge, write, at, tree, shellWith } = localHost();
const PASSWORD = Buffer.from('sesame');

test.each([
  { content: '', written: '' },
  { content: "%s \\n '$x'\0\r\n", written: "%s \\n '$x'\0\r\n" },
  { content: { a: [1, true] }, written: '{"a": [1, true]}' },
  { content: 5, written: '5' },
])('content $content', async ({ content, written }) => {
  await converge('copy', { dest: '-a b', content });
  expect(tree()).toEqual({ '-a b': `644 ${written}` });
});

test('content keeps large integers, floats and the order of its keys', async () => {
  const options = parseYaml('{ dest: a, content: { b: 9007199254740993, 1: 1.0 } }', 'task.yml');
  await perform(await catalogue.copy(), normalise('modules/copy', options, 'copy'), context({ shell: shellWith([]) }));
  expect(tree()).toEqual({ a: '644 {"b": 9007199254740993, "1": 1.0}' });
});

test('a replaced file keeps its mode, and so does its backup', async () => {
  write('a', 'old\n', 0o600);
  const { result, steps } = await converge('copy', { dest: 'a', content: 'new\n', backup: true }, { diff: true });
  expect(tree()).toEqual({ a: '600 new\n', [result.backup_file]: '600 old\n' });
  expect(steps[0].diff).toEqual({ path: 'a', before: 'old\n', after: 'new\n' });
});

test('only the mode is set when the content is right, and nothing without force', async () => {
  write('a', 'x');
  expect((await run('copy', { dest: 'a', content: 'y', mode: '0600', force: false })).did).toEqual([]);
  expect((await converge('copy', { dest: 'a', content: 'x', mode: 'go=' })).did).toEqual(['set mode 0600 on a']);
});

test('validate sees the new file beside the target, and its refusal leaves the old one', async () => {
  write('d e/a', 'old');
  const args = { dest: 'd e/a', mode: '0600', validate: `sh -c 'stat -c "%a %n" "$0"; grep -q good "$0"' %s` };
  expect((await run('copy', { ...args, content: 'bad' })).failure).toMatch(/600 d e\/\.baton\.\w+\n.*refused/);
  expect(tree()).toEqual({ 'd e': '755/', 'd e/a': '644 old' });
  await converge('copy', { ...args, content: 'good' });
});

test('content that is cut short is not put in place', async () => {
  write('a', 'old');
  const shell = { run: (request) => shellWith().run({ ...request, stdin: request.stdin?.subarray(1) }) };
  expect((await run('copy', { dest: 'a', content: 'new' }, { shell })).failure).toContain('cut short');
  expect(tree()).toEqual({ a: '644 old' });
});

test('a link is replaced, or with follow written through', async () => {
  write('real', 'old', 0o600);
  for (const name of ['a', 'b']) symlinkSync('real', at(name));
  await converge('copy', { dest: 'a', content: 'old' });
  await converge('copy', { dest: 'b', content: 'new', follow: true });
  expect(tree()).toEqual({ a: '600 old', b: '-> real', real: '600 new' });
});

test('a big binary file is streamed, and left out of the diff', async () => {
  const bytes = randomBytes(3_000_000);
  write('big', bytes, 0o700);
  const { steps, result } = await converge('copy', { src: 'big', dest: 'new/', mode: 'preserve' }, { diff: true });
  expect(readFileSync(at('new/big')).equals(bytes)).toBe(true);
  expect([result.dest, result.mode, steps[0].diff.after]).toEqual([
    'new/big',
    '0700',
    expect.stringContaining('not shown'),
  ]);
});

test.each([
  { src: 'src', top: 'out/src', remote_src: false },
  { src: 'src/', top: 'out', remote_src: false },
  { src: 'src', top: 'out/src', remote_src: true },
  { src: 'src/', top: 'out', remote_src: true },
])('the tree $src goes to $top, with remote_src $remote_src', async ({ src, top, remote_src }) => {
  write('src/$HOME', '1');
  write('src/sub/.b c', '2');
  await converge('copy', { src, dest: 'out', remote_src, mode: '0600', directory_mode: '0700' });
  expect(tree()).toMatchObject({ [`${top}/$HOME`]: '600 1', [`${top}/sub`]: '700/', [`${top}/sub/.b c`]: '600 2' });
  write('src/sub/.b c', '3');
  expect((await run('copy', { src, dest: 'out', remote_src })).did).toEqual([`write ${top}/sub/.b c`]);
});

test('a tree takes the same few requests whatever its size, and any bytes and names survive', async () => {
  const names = ['-n', "it's", 'a\nb', 'c\\d', ...Array.from({ length: 30 }, (_, index) => `${index % 3}/${index}`)];
  for (const name of names) write(`src/${name}`, randomBytes(300));
  let requests = 0;
  const shell = { run: (request) => ++requests && shellWith().run(request) };
  await run('copy', { src: 'src/', dest: 'out' }, { shell });
  expect(requests).toBe(4);
  for (const name of names) expect(tree()[`out/${name}`]).toBe(tree()[`src/${name}`]);
  expect((await run('copy', { src: 'src/', dest: 'out' })).did).toEqual([]);
});

test('many files are known by the names of their owners too', async () => {
  for (let index = 0; index < 201; index++) write(`d/${index}`, '');
  const { files } = (await run('find', { paths: 'd' })).result;
  expect(files.map(({ pw_name }) => pw_name)).toEqual(Array(201).fill(userInfo().username));
});

test('each changed file of a tree has its diff', async () => {
  for (const [name, text] of Object.entries({ 'src/a': 'new', 'src/b': 'added', 'out/a': 'old' })) write(name, text);
  const { steps } = await converge('copy', { src: 'src/', dest: 'out' }, { diff: true });
  expect(steps.map(({ diff }) => [diff.before, diff.after])).toEqual([
    ['old', 'new'],
    ['', 'added'],
  ]);
});

test.each([
  ['copy', { src: 'in/sealed' }],
  ['template', { src: 'in/sealed' }],
  ['assemble', { src: 'in', remote_src: false }],
])('%s opens a vault, and shows none of it', async (name, args) => {
  keyring.keys.push({ id: 'default', password: PASSWORD });
  onTestFinished(() => void keyring.keys.pop());
  write('in/sealed', encrypt(Buffer.from('hush\n'), PASSWORD));
  write('out', 'older hush\n');
  const outcome = await converge(name, { ...args, dest: 'out' }, { diff: true });
  expect([tree().out, JSON.stringify(outcome).includes('hush')]).toEqual(['644 hush\n', false]);
});

test('a tree goes into the home folder', async () => {
  write('src/a b', '1');
  await converge('copy', { src: 'src/', dest: '~' });
  expect(tree()['a b']).toBe('644 1');
});

test.each([
  [{ dest: 'a' }, 'either src or content'],
  [{ dest: 'a/', content: '' }, 'must name a file'],
  [{ dest: 'a', src: 'sealed' }, 'no password was given'],
  [{ dest: 'a', src: 'loop' }, 'would not end'],
])('copy refuses %j', async (args, message) => {
  write('sealed', encrypt(Buffer.from('x'), PASSWORD));
  write('loop/a', '');
  symlinkSync('.', at('loop/again'));
  await expect(run('copy', args)).rejects.toThrow(message);
});

test.each(['a.j2', 'a.hbs'])('the template %s is rendered', async (src) => {
  write(src, 'port = {{ port }}\n');
  await converge('template', { src, dest: 'out', mode: '0640' }, { vars: { port: 80 } });
  expect(tree().out).toBe('640 port = 80\n');
});
