import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { encrypt } from '../../../runner/source/vault/cipher.ts';
import { folderWith } from '../inventory/files.ts';
import answers from './ansible/answers.json' with { type: 'json' };
import { FILES, INVENTORY_FLAGS, PASSWORD } from './ansible/questions.ts';
import { baton, makeScriptsExecutable } from './baton.ts';

function folder(more = {}) {
  const cwd = folderWith({ ...FILES, ...more });
  makeScriptsExecutable(cwd, FILES);
  return cwd;
}
const show = (cwd, flags) => baton(cwd, ['inventory', ...flags.split(' ')]);

test.each(INVENTORY_FLAGS)('%s prints what ansible-inventory does', (flags) => {
  // Ansible sorts YAML by name. Baton keeps the order of the hosts, which decides the first server.
  const read = flags.includes('--yaml') ? (text) => parse(text, { version: '1.1' }) : String;
  expect(read(show(folder(), `-i inventory ${flags}`).stdout)).toEqual(read(answers.inventory[flags]));
});

test('what --yaml --export prints is the same inventory', () => {
  const cwd = folder({ 'inventory/host_vars/a.yml': answers.value });
  writeFileSync(join(cwd, 'copy.yml'), show(cwd, '-i inventory --list --yaml --export').stdout);
  const hostvars = (source) => JSON.parse(show(cwd, `-i ${source} --list`).stdout)._meta.hostvars;
  const original = hostvars('inventory');
  expect(original.a.secret).toEqual({ __ansible_vault: expect.stringContaining('$ANSIBLE_VAULT') });
  expect(hostvars('copy.yml')).toEqual(original);
});

test('an encrypted inventory is read, and its secrets are masked', () => {
  const hosts = encrypt(Buffer.from('a ansible_port=22 ansible_password=pi note=confidential'), PASSWORD);
  const { stdout } = show(folder({ hosts }), '-i hosts --host a --vault-id password');
  expect(JSON.parse(stdout)).toEqual({ ansible_port: 22, ansible_password: '********', note: '********' });
});

test.each([
  ['-i inventory', /Say what to show/],
  ['-i inventory --host web', /not one host/],
  ['-i inventory --graph wbe', /no group "wbe"/],
])('%s is refused', (flags, message) => {
  expect(show(folder(), flags)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
