import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { decrypt, encrypt } from '../../../runner/source/vault/cipher.ts';
import { folderWith } from '../inventory/files.ts';
import { BATON, baton, makeScriptsExecutable } from './baton.ts';

const sealed = (text, password = 'one', id = undefined) => encrypt(Buffer.from(text), password, { id });
const KEY = ['--vault-password-file', 'one.txt'];

function desk(more = {}) {
  const files = {
    'one.txt': ' one\r\n',
    'two.txt': 'two',
    plain: 'a: 1\n',
    vault: sealed('a: 2\n', 'one', 'prod'),
    ...more,
  };
  const cwd = folderWith(files);
  makeScriptsExecutable(cwd, files);
  const scratch = join(cwd, 'scratch');
  mkdirSync(scratch);
  const at = (name) => join(cwd, name);
  const read = (name) => readFileSync(at(name), 'utf8');
  const env = { EDITOR: './editor', TMPDIR: scratch };
  return {
    at,
    read,
    env,
    opened: (name, password = 'one') => decrypt(read(name), password)?.toString(),
    mode: (name) => statSync(at(name)).mode & 0o777,
    leftOver: () => [...readdirSync(scratch), ...readdirSync(cwd).filter((name) => name.startsWith('.'))],
    vault: (args, input = '') => baton(cwd, ['vault', ...args], { env, input }),
  };
}

test('a file is encrypted through its link with its mode, and decrypted for its owner alone', () => {
  const { at, read, opened, mode, vault, leftOver } = desk();
  symlinkSync('plain', at('link'));
  chmodSync(at('plain'), 0o754);
  vault(['encrypt', 'link', ...KEY]);
  expect([opened('plain'), mode('plain'), lstatSync(at('link')).isSymbolicLink()]).toEqual(['a: 1\n', 0o754, true]);
  vault(['decrypt', 'link'], 'one\n');
  expect([read('plain'), mode('plain'), leftOver()]).toEqual(['a: 1\n', 0o700, []]);
});

test('bytes pass through standard input and output unchanged', () => {
  const { vault } = desk();
  const bytes = Buffer.from([0, 255, 13, 10, 27]);
  expect(vault(['view', ...KEY], vault(['encrypt', ...KEY], bytes).stdout).bytes).toEqual(bytes);
});

test.each([
  [['encrypt', 'plain', 'vault', ...KEY], /vault is encrypted already/],
  [['encrypt', 'plain', ...KEY, '--vault-id', 'two@two.txt'], /Several vault passwords/],
  [['encrypt', 'plain', 'one.txt', '--output', 'vault', ...KEY], /one file only/],
  [['encrypt', 'plain', '--vault-id', 'fails'], /fails failed: it ended with status 3/],
  [['encrypt', 'plain', './one.txt', ...KEY], /gives a vault password/],
  [['encrypt_string', 'a', '--output', 'plain', ...KEY], /plain exists/],
  [['encrypt'], /standard input holds the data/],
  [['decrypt', 'vault', 'other', ...KEY], /none of the passwords given opens it.\n {2}in other:1:1/],
  [['create', 'vault', ...KEY], /vault exists/],
  [['edit', 'vault', ...KEY], /editor ended with an error/],
])('%j is refused, and no file changes', (args, message) => {
  const { read, vault, leftOver } = desk({
    other: sealed('b', 'two'),
    fails: '#!/bin/sh\nexit 3',
    editor: '#!/bin/sh\necho half >"$1"; exit 1',
  });
  const before = ['plain', 'vault'].map(read);
  expect(vault(args)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect([...['plain', 'vault'].map(read), ...leftOver()]).toEqual(before);
});

test('output that cannot be written is a failure', () => {
  const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
  const args = [BATON, 'vault', 'view', 'vault', ...KEY];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: desk().at('.'), stdio });
  expect([status, `${stderr}`]).toEqual([1, expect.stringMatching(/no space left/)]);
});

test('rekey takes its passwords from a client script, which is told the ID', () => {
  const { read, opened, vault } = desk({
    'keys-client.sh': '#!/bin/sh\n[ "$*" = "--vault-id prod" ] && echo one || echo two',
  });
  vault(['rekey', 'vault', '--vault-id', 'prod@keys-client.sh', '--new-vault-id', 'next@keys-client.sh']);
  expect([read('vault').split('\n')[0], opened('vault', 'two')]).toEqual(['$ANSIBLE_VAULT;1.2;AES256;next', 'a: 2\n']);
});

test('edit keeps the ID, and the text lies in a private folder that goes with the swap file', () => {
  const { read, opened, vault, leftOver } = desk({
    editor: '#!/bin/sh\nstat -c %a "$1" "$(dirname "$1")" >>"$1"; cp "$1" "$1.swp"',
  });
  vault(['edit', 'vault', ...KEY]);
  expect([read('vault').includes(';prod\n'), opened('vault'), leftOver()]).toEqual([true, 'a: 2\n600\n700\n', []]);
  vault(['create', 'new', ...KEY]);
  expect(opened('new')).toBe('600\n700\n');
});

test('if the file changes while it is edited, both versions are kept', () => {
  const { read, opened, vault } = desk({ editor: '#!/bin/sh\necho mine >"$1"; echo theirs >vault' });
  const [, kept] = /Your version is in (.*)\./.exec(vault(['edit', 'vault', ...KEY]).stderr);
  expect([read('vault'), opened(kept)]).toEqual(['theirs\n', 'mine\n']);
});

test('a hang-up during an edit leaves no plain text', async () => {
  const { at, env, opened, leftOver } = desk({ editor: '#!/bin/sh\ntouch open; exec sleep 30' });
  const child = spawn(process.execPath, [BATON, 'vault', 'edit', 'vault', ...KEY], {
    cwd: at('.'),
    env: { ...env, PATH: process.env.PATH },
  });
  await vi.waitUntil(() => existsSync(at('open')), { timeout: 20_000 });
  child.kill('SIGHUP');
  await once(child, 'exit');
  expect([opened('vault'), leftOver()]).toEqual(['a: 2\n', []]);
});

test('a run reads vaults of several IDs, goes on without a password that it does not need, and masks what they hold', () => {
  const { at, read, vault } = desk({
    'ansible.cfg': '[defaults]\ninventory = hosts\nvault_identity_list = dev@one.txt, two@two.txt, prod@missing.txt',
    hosts: sealed('here ansible_connection=local'),
    'group_vars/all.yml': sealed('first: first-secret', 'two', 'two'),
    'tasks.yml': sealed(
      '- copy: { dest: out, content: "{{ first }} {{ second }}" }\n- debug: { msg: "{{ first }}{{ second }}" }',
    ),
    'site.yml': '- { hosts: all, gather_facts: false, vars_files: [vars.yml], tasks: [import_tasks: tasks.yml] }',
  });
  vault(['encrypt_string', '--stdin-name', 'second', '--encrypt-vault-id', 'dev', '--output', 'vars.yml'], '{{ pi');
  const { status, stdout, stderr } = baton(at('.'), ['run', 'site.yml', '--diff', '-vv']);
  expect([status, read('out')]).toEqual([0, 'first-secret {{ pi']);
  expect(stderr).toMatch(/without the vault password "prod"/);
  expect(stdout + stderr).not.toMatch(/first-secret|\{\{ pi/);
});
