import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { findDigest, parseChecksum } from '../../../runner/modules/commands/download/checksum.ts';
import { localHost } from './harness.ts';

const { run, converge, write, tree, shellWith } = localHost();
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const [GOOD, OTHER] = [sha256('binary'), sha256('other')];
const PASSWORD = 'p"a\\ss w#rd';
const which = (program) => spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout.trim();

let base;
let asked;
const server = createServer(async (request, response) => {
  const { url, headers } = request;
  const body = await text(request);
  asked.push(url);
  if (url === '/stall') return response.write('b');
  if (url === '/moved') return response.writeHead(302, { location: '/k3s' }).end();
  if (url === '/away')
    return response.writeHead(307, { location: `${base.replace('127.0.0.1', 'localhost')}/echo` }).end();
  if (url === '/astray') return response.writeHead(302, { location: 'file:///etc/passwd' }).end();
  if (url.startsWith('/echo'))
    return response
      .writeHead(200, { 'content-type': 'application/json', failed: 'yes' })
      .end(JSON.stringify({ ...headers, body }));
  if (url === '/sums') return response.end(`${OTHER}  k3s-arm64\n${GOOD}  k3s\n`);
  if (url.startsWith('/private')) {
    const isKnown = headers.authorization === `Basic ${btoa(`me:${PASSWORD}`)}` && headers['x-key'] === 'sesame';
    return response.writeHead(isKnown ? 200 : 401, { 'www-authenticate': 'Basic realm="x"' }).end('binary');
  }
  response.writeHead(url === '/k3s' ? 200 : 404).end('binary');
});
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  base = `http://127.0.0.1:${server.address().port}`;
});
beforeEach(() => {
  asked = [];
});
afterAll(() => server.close().closeAllConnections());

test.each([
  ['the whole name counts', `${OTHER}  k3s-arm64\n${OTHER}  x/k3s\n${GOOD}  k3s\n`],
  ['a binary mark, a dot and CRLF', `${GOOD.toUpperCase()} *./k3s\r\n`],
  ['a tagged line', `SHA256 (k3s) = ${GOOD}`],
  ['a digest alone', `${GOOD}\n`],
])('in a file of checksums, %s', (_, sums) => {
  expect(findDigest(sums, 'k3s', 'sha256')).toBe(GOOD);
});

test.each(['', '<html>', `${GOOD}  k3s-arm64`])('%j lists no digest', (sums) => {
  expect(() => findDigest(sums, 'k3s', 'sha256')).toThrow('lists no sha256 digest for k3s');
});

test.each([GOOD, 'sha256:', 'sha256:abc', `crc:${GOOD}`])('%j is not a checksum', (text) => {
  expect(() => parseChecksum(text)).toThrow(/algorithm|digest/);
});

describe.each(['curl', 'wget'].filter(which))('with %s alone', (program) => {
  let bin;
  // Each program on this PATH notes its arguments, then runs the real one.
  beforeAll(() => {
    bin = mkdtempSync(join(tmpdir(), 'bin-'));
    for (const name of [program, ...'stat readlink sha1sum sha256sum mktemp rm mv cp chmod chown cat'.split(' ')]) {
      const script = `#!/bin/sh\necho "$*" >>${bin}/log\nexec ${which(name)} "$@"\n`;
      writeFileSync(join(bin, name), script, { mode: 0o755 });
    }
  });
  afterAll(() => rmSync(bin, { recursive: true }));
  const on = () => ({ shell: shellWith([`PATH=${bin}`]) });

  test('a file is downloaded once, and not in check mode', async () => {
    await converge('get_url', { url: `${base}/moved`, dest: 'a', mode: '0755', checksum: `sha256:${GOOD}` }, on());
    expect([tree(), asked]).toEqual([{ a: '755 binary' }, ['/moved', '/k3s']]);
  });

  test('a file of checksums decides whether the file in a folder is replaced', async () => {
    write('k3s', 'old', 0o700);
    await converge('get_url', { url: `${base}/k3s`, dest: '.', checksum: `sha256:${base}/sums` }, on());
    expect([tree(), asked.filter((url) => url === '/k3s').length]).toEqual([{ k3s: '700 binary' }, 1]);
  });

  test('force changes nothing if the download is the same', async () => {
    write('a', 'binary');
    expect((await run('get_url', { url: `${base}/k3s`, dest: 'a', force: true }, on())).did).toEqual([]);
    expect([tree(), asked]).toEqual([{ a: '644 binary' }, ['/k3s']]);
  });

  test.each([
    { path: '/k3s', more: { checksum: `sha256:${OTHER}` }, message: `is ${GOOD}, not ${OTHER}` },
    { path: '/missing', more: { force: true }, message: 'Could not download' },
    { path: '/stall', more: { force: true, timeout: 1 }, message: 'Could not download' },
  ])('a bad download of $path leaves the old file', async ({ path, more, message }) => {
    write('a', 'old');
    expect((await run('get_url', { url: base + path, dest: 'a', ...more }, on())).failure).toContain(message);
    expect(tree()).toEqual({ a: '644 old' });
  });

  test.each([true, false])(
    'credentials reach the server and no argument list (at once: %s)',
    async (force_basic_auth) => {
      const login = { url_username: 'me', url_password: PASSWORD, headers: { 'X-Key': 'sesame' }, force_basic_auth };
      const outcome = await converge('get_url', { url: `${base}/private?token=hush`, dest: 'a', ...login }, on());
      const log = readFileSync(join(bin, 'log'), 'utf8');
      expect(log).toContain('--config');
      expect(log + JSON.stringify(outcome)).not.toMatch(/w#rd|sesame|hush/);
    },
  );

  const secrets = {
    user: 'me',
    password: PASSWORD,
    force_basic_auth: true,
    headers: { 'X-Key': 'sesame' },
    method: 'PUT',
    body: 'hush',
  };

  test('uri sends its credentials, headers and body through no argument list', async () => {
    const { result } = await run('uri', { url: `${base}/echo?hush`, ...secrets }, on());
    expect(result.json).toMatchObject({
      authorization: `Basic ${btoa(`me:${PASSWORD}`)}`,
      'x-key': 'sesame',
      body: 'hush',
    });
    expect(readFileSync(join(bin, 'log'), 'utf8')).not.toMatch(/w#rd|sesame|hush/);
  });

  test('uri takes no credentials to another server, and follows no redirect to a file', async () => {
    const { json } = (await run('uri', { url: `${base}/away`, ...secrets, follow_redirects: 'all' }, on())).result;
    expect([json.authorization, json.body]).toEqual([undefined, 'hush']);
    expect((await run('uri', { url: `${base}/astray` }, on())).failure).toContain('Status code was 302');
  });

  test('uri reads the body of an error, and takes a stalled answer for none', async () => {
    const { result } = await run('uri', { url: `${base}/missing`, status_code: 404, return_content: true }, on());
    expect(result.content).toBe('binary');
    expect((await run('uri', { url: `${base}/stall`, timeout: 1 }, on())).result.status).toBe(-1);
  });
});

test('check mode needs no network', async () => {
  const args = { url: `${base}/k3s`, dest: 'a', checksum: `sha256:${base}/missing` };
  expect([(await run('get_url', args, { check: true })).did.length, asked]).toEqual([1, []]);
  write('a', 'old');
  expect((await run('get_url', args, { check: true })).did).toHaveLength(1);
  await expect(run('get_url', args)).rejects.toThrow('Could not read');
});
