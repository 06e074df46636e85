import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LazyDict } from '../../../runner/source/value.ts';
import { encrypt } from '../../../runner/source/vault/cipher.ts';
import { keyring } from '../../../runner/source/vault/keyring.ts';
import { vaultSecrets } from '../../../runner/source/vault/secrets.ts';
import { parseYaml } from '../../../runner/source/yaml.ts';
import { HOST_PATTERNS, lookUp } from '../../../runner/template/index.ts';
import { folderWith, run, scope, scopeOf, show } from './fixture.ts';

const inFolder = (playbook_dir) => scopeOf('{}', { playbook_dir });

test.each([
  ['items', '[a, [b, c]]', ['a', 'b', 'c']],
  ['items', '"{{ nums }}"', [3n, 1n, 2n]],
  ['sequence', 'start=6 end={{ n }}', ['6', '7']],
  ['ansible.builtin.first_found', '["{{ missing }}", { files: ["{{ missing }}", /] }]', ['/']],
])('with_%s: %s', (name, terms, expected) => {
  expect(lookUp(name, parseYaml(terms, 'site.yml'), scope)).toEqual(expected);
});

test('inventory_hostnames hands its terms to the inventory as one pattern', () => {
  const patterns = new LazyDict(
    () => [],
    (pattern) => [pattern],
  );
  expect(run("{{ lookup('inventory_hostnames', 'all', '!db') }}", scopeOf('{}', { [HOST_PATTERNS]: patterns }))).toBe(
    'all,!db',
  );
});

describe('the password lookup', () => {
  test('keeps a new password where only its owner can read it', () => {
    const folder = folderWith({});
    const password = run("{{ lookup('password', 'secrets/db') }}", inFolder(folder));
    expect(readFileSync(join(folder, 'secrets/db'), 'utf8')).toBe(`${password}\n`);
    expect(readdirSync(join(folder, 'secrets'))).toEqual(['db']);
    expect(['secrets', 'secrets/db'].map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test('adds a salt to a kept password, so that its hash stays the same', () => {
    const folder = folderWith({ db: '\ufeffhunter2\r\n' });
    const hash = () => run("{{ lookup('password', 'db encrypt=md5_crypt') }}", inFolder(folder));
    expect(hash()).toBe(hash());
    expect(readFileSync(join(folder, 'db'), 'utf8')).toBe(`hunter2 salt=${hash().split('$')[2]}\n`);
  });

  test('says why it cannot keep one', () => {
    expect(() => run("{{ lookup('password', 'file/db') }}", inFolder(folderWith({ file: '' })))).toThrow(
      'Cannot keep the password in',
    );
  });
});

test('vaults open with the passwords of the run, and what they held is masked', () => {
  keyring.keys = [{ id: 'default', password: Buffer.from('key') }];
  onTestFinished(() => void keyring.keys.pop());
  const sealed = (text) => encrypt(Buffer.from(text), 'key');
  const playbook_dir = folderWith({ 'files/a': sealed('from a file\n') });
  const within = scopeOf(`inline: !vault ${JSON.stringify(sealed('{{ inline }}'))}`, { playbook_dir });
  expect(show("{{ [lookup('file', 'a'), lookup('unvault', 'a'), inline, inline is vault_encrypted] }}", within)).toBe(
    "['from a file', 'from a file\\n', '{{ inline }}', True]",
  );
  expect([...vaultSecrets]).toContain('from a file');
});

test('a command that fails is reported with its last complaint and without its text', () => {
  expect(() => run("{{ lookup('pipe', 'echo no >&2; exit 3 # hunter2') }}")).toThrow(
    /^The command of the pipe lookup ended with status 3: no$/,
  );
});

// The lookup blocks this process, so the server is another.
const SERVER = `
  require('node:http').createServer(({ url, headers }, response) => {
    if (url === '/moved') response.writeHead(302, { location: '/' });
    else if (url !== '/') response.writeHead(404);
    response.end([headers['x-note'], headers.authorization].join('\\n'));
  }).listen(0, '127.0.0.1', function () { console.log(String(this.address().port)); });`;

test('the url lookup sends headers and a login, follows a redirect and fails on an error', async () => {
  const server = spawn(process.execPath, ['-e', SERVER]);
  onTestFinished(() => void server.kill());
  const [port] = await once(server.stdout, 'data');
  const get = (path, options = '') =>
    run(`{{ query('url', 'http://127.0.0.1:${Number(port)}${path}', use_proxy=false, use_netrc=false, ${options}) }}`);
  expect(get('/moved', `headers={'X-Note': 'a "b" \\ c'}, username='u', password='p', force_basic_auth=true`)).toEqual([
    'a "b" \\ c',
    'Basic dTpw',
  ]);
  expect(get('/', 'split_lines=false')).toEqual(['\n']);
  expect(() => get('/gone')).toThrow('404');
  expect(() => get('/', "headers={'a': '%c' % 10}")).toThrow('cannot hold control characters');
});
