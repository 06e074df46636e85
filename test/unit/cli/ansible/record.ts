// Records what the real ansible-vault and ansible-inventory answer, and has ansible-vault open what Baton encrypts:
//   npm run build && npx tsx test/unit/cli/ansible/record.ts
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../../../scripts/write-atomically.ts';
import { inAnsibleRoot } from '../../../conformance/support/ansible-root.ts';
import { baton, makeScriptsExecutable } from '../baton.ts';
import { FILES, INVENTORY_FLAGS, PLAIN } from './questions.ts';

const cwd = mkdtempSync('/tmp/baton-record-');
const at = (name) => join(cwd, name);

function ansible(...words) {
  const [program, ...rest] = inAnsibleRoot(words);
  return execFileSync(program, rest, { cwd, input: '', encoding: 'utf8' });
}

for (const [name, content] of Object.entries(FILES)) writeAtomically(at(name), content);
makeScriptsExecutable(cwd, FILES);
const answers = { vaults: { password: {}, 'prod@password': {} }, value: '', inventory: {} };

for (const [id, vaults] of Object.entries(answers.vaults)) {
  const names = Object.keys(PLAIN);
  for (const name of names) writeFileSync(at(name), PLAIN[name]);
  assert.equal(baton(cwd, ['vault', 'encrypt', '--vault-id', id, ...names]).status, 0);
  ansible('ansible-vault', 'decrypt', '--vault-id', id, ...names);
  for (const name of names) assert.deepEqual(readFileSync(at(name)), PLAIN[name]);
  ansible('ansible-vault', 'encrypt', '--vault-id', id, ...names);
  for (const name of names) vaults[name] = readFileSync(at(name), 'utf8');
}

const encryptString = ['encrypt_string', '--vault-id', 'password', '--name', 'secret', 'two {{ words }}'];
writeFileSync(at('vars.yml'), baton(cwd, ['vault', ...encryptString]).stdout);
const shown = ansible(
  'ansible',
  'localhost',
  '-m',
  'debug',
  '-a',
  'var=secret',
  '-e',
  '@vars.yml',
  '--vault-id',
  'password',
);
assert.match(shown, /"two \{\{ words \}\}"/);
answers.value = ansible('ansible-vault', ...encryptString);

for (const flags of INVENTORY_FLAGS) {
  answers.inventory[flags] = ansible('ansible-inventory', '-i', 'inventory', ...flags.split(' '));
}
writeFileSync(join(import.meta.dirname, 'answers.json'), `${JSON.stringify(answers, null, 2)}\n`);
rmSync(cwd, { recursive: true });
