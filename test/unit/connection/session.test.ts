import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Connections } from '../../../runner/connection/connections.ts';
import { FrameReader } from '../../../runner/connection/frames.ts';
import { Host } from '../../../runner/connection/host.ts';
import { localLink } from '../../../runner/connection/local.ts';
import { prelude, runRequest } from '../../../runner/connection/protocol.ts';
import { Script, sh } from '../../../runner/connection/script.ts';
import { Session } from '../../../runner/connection/session.ts';
import { TaskError, UnreachableError } from '../../../runner/source/errors.ts';
import { carriesAnyBytes } from './any-bytes.ts';

const login = { name: 'here', transport: 'local', address: 'localhost' } as const;
let dir;
let connections;

beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'session '));
  vi.stubEnv('TMPDIR', dir);
  connections = new Connections({ warn: () => {} });
});

afterEach(async () => {
  await connections.close();
  vi.unstubAllEnvs();
  rmSync(dir, { recursive: true });
});

const run = (text, more = {}) => connections.shell(login).run({ script: new Script(text), ...more });
const output = async (text, more = {}) => (await run(text, more)).stdout.toString();
const sessionFolders = () => readdirSync(dir).filter((name) => name.startsWith('.baton-'));
const pidIn = (name) => vi.waitFor(() => /\d+/.exec(readFileSync(join(dir, name), 'utf8'))[0], 10_000);

function isRunning(pid) {
  try {
    return !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}
const expectToEnd = (pid) => vi.waitFor(() => expect(isRunning(pid)).toBe(false), 10_000);

test.each([
  { what: 'keeps outputs apart', script: 'printf a; printf b >&2; exit 3', stdout: 'a', stderr: 'b', status: 3 },
  { what: 'keeps NULs and final newlines', script: String.raw`printf 'a\000b\n\n'`, stdout: 'a\0b\n\n' },
  { what: 'may be empty', script: '' },
  { what: 'reads nothing of the session', script: 'cat' },
  { what: 'has no arguments', script: 'echo $#', stdout: '0\n' },
  { what: 'stops under set -e', script: 'set -e; false; echo on', status: 1 },
  { what: 'may replace its shell', script: 'exec echo é', stdout: 'é\n' },
  { what: 'may close its descriptors', script: 'exec <&- >&- 2>&-' },
  { what: 'may hold a here-document', script: "cat <<'END'\n}\nEND", stdout: '}\n' },
  { what: 'may empty the temporary folder', script: 'echo a; rm -rf "$TMPDIR"/.baton-*; echo b', stdout: 'a\nb\n' },
  { what: 'may have an open quote', script: "echo 'a", stderr: expect.stringMatching(/./), status: 2 },
  { what: 'may have a stray brace', script: '} fi )', stderr: expect.stringMatching(/./), status: 2 },
])('a script $what, and the session goes on', async ({ script, stdout = '', stderr = '', status = 0 }) => {
  const [before, reply, after] = await Promise.all([output('echo $$'), run(script), output('echo $$')]);
  expect([reply.status, `${reply.stdout}`, `${reply.stderr}`]).toEqual([status, stdout, stderr]);
  expect(after).toBe(before);
});

test('nothing of one request is left for the next', async () => {
  const state = 'pwd; umask; echo "[$name]"';
  const before = await output(state);
  await run('cd /; umask 777; export name=1; trap "" TERM');
  expect(await output(state)).toBe(before);
});

test('a background child neither holds up its request nor writes into a later one', async () => {
  await run('cd "$TMPDIR"; mkfifo go done; (read -r _ <go; echo late; echo >done) &');
  expect(await output('cd "$TMPDIR"; echo >go; read -r _ <done; echo mine')).toBe('mine\n');
});

test.each(['dash', 'bash --posix'])('%s carries any bytes unchanged', async (program) => {
  const link = localLink();
  const session = new Session('here', { ...link, start: () => link.start(new Script(`exec ${program}`)) }, undefined);
  await carriesAnyBytes(session);
  await session.close();
});

test('payloads of every size stay in order with the requests around them', async () => {
  const payloads = [0, 65_536, 65_537, 3_000_000].map((size) => randomBytes(size));
  const replies = payloads.flatMap((bytes, index) => {
    const file = join(dir, `payload-${index}`);
    writeFileSync(file, bytes);
    return [run('cat', { stdin: { file } }), run('true', { stdin: bytes }), run('cat', { stdin: bytes })];
  });
  const wanted = payloads.flatMap((bytes) => [bytes, Buffer.alloc(0), bytes]);
  expect((await Promise.all(replies)).map(({ stdout }, i) => stdout.equals(wanted[i]))).not.toContain(false);
});

test('a payload that cannot be read fails its own request only', async () => {
  const [bad, good] = [run('cat', { stdin: { file: join(dir, 'absent') } }), output('echo on')];
  await expect(bad).rejects.toThrow(/Cannot read .*absent on the controller/);
  expect(await good).toBe('on\n');
});

test('requests made together leave in one write, with the start of the shell', async () => {
  const link = localLink();
  let write;
  const start = async (command) => {
    const channel = await link.start(command);
    write = vi.spyOn(channel.stdin, 'write');
    return channel;
  };
  const session = new Session('here', { ...link, start }, undefined);
  const words = Array.from({ length: 300 }, (_, index) => `${index}`);
  const replies = await Promise.all(words.map((stdin) => session.run({ script: sh`cat`, stdin })));
  expect(replies.map(({ stdout }) => `${stdout}`)).toEqual(words);
  expect(write).toHaveBeenCalledTimes(1);
  await session.close();
});

test('no part of a request runs when it arrives cut short', () => {
  const request = runRequest(1, sh`echo 'a' >"$TMPDIR/ran"; echo 'b'`, undefined).text;
  const feed = (text) =>
    execFileSync('sh', ['-c', 'sh || true'], { input: `${prelude('t').text}\n${text}`, stdio: 'pipe' });
  for (let length = 0; length < request.length; length++) feed(request.slice(0, length));
  expect(readdirSync(dir)).toEqual([]);
  feed(request);
  expect(readdirSync(dir)).toEqual(['ran']);
});

test('frames are the same however the bytes are chunked', () => {
  const stream = Buffer.from('a\0tok\n\0tokenone\n\0tokenexit 0\n');
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(stream.length)), (cuts) => {
      const reader = new FrameReader('token');
      const edges = [0, ...cuts.sort((a, b) => a - b)];
      const frames = edges.flatMap((from, index) => reader.read(stream.subarray(from, edges[index + 1])));
      expect(frames.map(({ body, label }) => `${body}|${label}`)).toEqual(['a\0tok\n|one', '|exit 0']);
    }),
    { seed: 1 },
  );
});

test('a timeout ends the command and its children, and spares the rest', async () => {
  await run('sleep 600 & echo $! >"$TMPDIR/earlier"');
  const stubborn = `sh -c 'trap "" TERM; echo $$ >"$TMPDIR/child"; while :; do sleep 1; done'; echo >"$TMPDIR/on"`;
  const [slow, next] = [run(stubborn, { timeoutSeconds: 1 }), output('echo next', { timeoutSeconds: 30 })];
  await expect(slow).rejects.toThrow('The command on here did not finish within 1 s.');
  expect(await next).toBe('next\n');
  await expectToEnd(await pidIn('child'));
  expect(readdirSync(dir)).not.toContain('on');
  const earlier = await pidIn('earlier');
  expect(isRunning(earlier)).toBe(true);
  process.kill(Number(earlier));
});

test('too much output is an error, and the session goes on', async () => {
  await expect(run('head -c 70000000 /dev/zero')).rejects.toThrow('printed more than 64 MiB');
  expect(await output('echo on')).toBe('on\n');
});

test('a shell that is killed fails what it was sent, and the next request gets a new one', async () => {
  const results = await Promise.allSettled([run('kill $$'), run('echo >"$TMPDIR/ran"')]);
  for (const { reason } of results) expect(reason.message).toMatch(/shell on here ended early.*unknown/);
  expect(await output('ls "$TMPDIR"; echo on')).toBe('on\n');
});

test('a temporary folder that cannot be made is explained', async () => {
  vi.stubEnv('TMPDIR', join(dir, 'absent'));
  const error = await run('true').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(TaskError);
  expect(error.message).toMatch(/Cannot write temporary files on here: mkdir/);
});

test('the folder is private and keeps nothing of finished requests', async () => {
  await run('cat; echo secret >&2', { stdin: 'secret' });
  expect(await output('cat "$TMPDIR"/.baton-*/1.*')).toBe('');
  expect(statSync(join(dir, sessionFolders()[0])).mode & 0o777).toBe(0o700);
});

test('closing ends a running command, starts no queued one and leaves no folder', async () => {
  const results = Promise.allSettled([
    run(`sh -c 'echo $$ >"$TMPDIR/child"; exec sleep 600'`),
    run('echo >"$TMPDIR/ran"'),
  ]);
  const child = await pidIn('child');
  await connections.close();
  expect((await results).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await expectToEnd(child);
  await vi.waitFor(() => expect(readdirSync(dir)).toEqual(['child']), 10_000);
  await expect(run('true')).rejects.toThrow(UnreachableError);
});

test('closing ends a command that was sent before the shell had answered', async () => {
  const failed = run('sleep 600; true').catch((error) => error);
  await new Promise(setImmediate);
  await connections.close();
  expect(await failed).toBeInstanceOf(TaskError);
  await vi.waitFor(() => expect(sessionFolders()).toEqual([]), 10_000);
});

test('becoming the login user shares its shell, and a reset starts another', async () => {
  const pid = await output('echo $$');
  const same = await connections.shell(login, { user: localLink().user }).run({ script: sh`echo $$` });
  expect(`${same.stdout}`).toBe(pid);
  await connections.reset(login);
  expect(sessionFolders()).toEqual([]);
  expect(await output('echo $$')).not.toBe(pid);
});

test('a failed attempt to connect is made again only after a retry, which leaves a live shell alone', async () => {
  const connect = vi.fn(async () => localLink()).mockRejectedValueOnce(new UnreachableError('Down.'));
  const host = new Host('here', connect);
  const shellId = async () => `${(await host.run({ script: sh`echo $$` }, undefined)).stdout}`;
  await expect(shellId()).rejects.toThrow('Down.');
  await expect(shellId()).rejects.toThrow('Down.');
  host.retry();
  const first = await shellId();
  host.retry();
  expect([await shellId(), connect.mock.calls.length]).toEqual([first, 2]);
  await host.close(new Error('Done.'));
});
