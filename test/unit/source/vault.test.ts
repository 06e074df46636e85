import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { readTextFile } from '../../../runner/source/text-file.ts';
import { decrypt, encrypt, vaultIdOf } from '../../../runner/source/vault/cipher.ts';
import { keyring, openVault } from '../../../runner/source/vault/keyring.ts';
import { vaultSecrets } from '../../../runner/source/vault/secrets.ts';
import { loadVariables, loadYaml, parseYaml } from '../../../runner/source/yaml.ts';
import answers from '../cli/ansible/answers.json' with { type: 'json' };
import { PASSWORD, PLAIN } from '../cli/ansible/questions.ts';
import { folderWith } from '../inventory/files.ts';

const key = (id, password = PASSWORD) => ({ id, password: Buffer.from(password) });
const saved = (text) => join(folderWith({ file: encrypt(Buffer.from(text), PASSWORD) }), 'file');
const VAULT = answers.vaults['prod@password'].text;

beforeEach(() => {
  Object.assign(keyring, { keys: [key('dev', 'wrong'), key('default')], matchIds: false });
  vaultSecrets.clear();
});

test.each(Object.values(answers.vaults).flatMap(Object.entries))(
  'what ansible-vault made of "%s" opens, and Baton makes the same bytes from the same salt',
  (name, vault) => {
    expect(decrypt(vault, PASSWORD)).toEqual(PLAIN[name]);
    const body = Buffer.from(vault.replace(/^.*|\n/g, ''), 'hex').toString();
    const salt = Buffer.from(body.split('\n')[0], 'hex');
    expect(encrypt(PLAIN[name], PASSWORD, { id: vaultIdOf(vault), salt })).toBe(vault);
  },
);

test.each([
  ['a BOM and CRLF', `\ufeff${VAULT.replaceAll('\n', '\r\n')}`],
  ['no final newline', VAULT.trimEnd()],
  ['indented lines', VAULT.replace(/^/gm, '  ')],
])('a vault with %s opens', (_, text) => expect(openVault(Buffer.from(text), 'f')).toEqual(PLAIN.text));

test.each([
  ['a missing line', VAULT.replace(/\n.*/, ''), /damaged|none of the passwords/],
  ['a cut end', VAULT.slice(0, -5), /damaged/],
  ['a merge conflict', `${VAULT}=======\n`, /damaged/],
  ['a changed digit', VAULT.replace(/..\n$/, (pair) => (pair === '30\n' ? '31' : '30')), /none of the passwords/],
  ['another version', VAULT.replace('1.2', '2.0'), /format 1.1 or 1.2/],
])('a vault with %s is refused, and its file is named', (_, text, message) => {
  expect(() => openVault(text, 'f')).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), position: { file: 'f', line: 1, column: 1 } }),
  );
});

test('with vault_id_match, only a password of the same ID is tried', () => {
  keyring.matchIds = true;
  expect(() => openVault(VAULT, 'f')).toThrow(
    expect.objectContaining({ remedy: expect.stringContaining('prod@prompt') }),
  );
  keyring.keys.push(key('prod'));
  expect(openVault(VAULT, 'f')).toEqual(PLAIN.text);
});

test('a !vault value needs its password only when it is read', () => {
  const [keys, value] = [keyring.keys.splice(0), parseYaml(`a: 1\n${answers.value}`, 'f').get('secret')];
  expect(() => value.reveal()).toThrow(expect.objectContaining({ position: expect.objectContaining({ line: 2 }) }));
  keyring.keys = keys;
  expect([value.reveal(), ...vaultSecrets]).toEqual(['two {{ words }}', 'two {{ words }}']);
});

test.each([
  ['variables', loadVariables, ['pi', 'long enough', '1234567']],
  ['tasks', loadYaml, ['pi']],
  ['text', readTextFile, [expect.stringMatching(/^\{.*\}$/)]],
])('of encrypted %s, the secrets are kept for masking', (_, read, secrets) => {
  read(saved('{ user: root, db: { password: pi, notes: [long enough, 1234567, true] } }'));
  expect([...vaultSecrets]).toEqual(secrets);
});
