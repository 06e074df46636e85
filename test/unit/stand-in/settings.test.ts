import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readSettings } from '../../stand-in/config/settings.ts';
import { write } from '../../stand-in/system/files.ts';

function settings({ command = 'server', file = '', dropIns = {}, args = [], env = {}, warn = () => {} }) {
  const folder = mkdtempSync(join(tmpdir(), 'stand-in-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = write(join(folder, 'config.yaml'), file);
  for (const [name, text] of Object.entries(dropIns)) write(`${path}.d/${name}`, text);
  return readSettings(command, ['--config', path, ...args], env, warn);
}

test.each([
  { rule: 'the environment is read', env: { K3S_URL: 'a' }, gives: { server: 'a' } },
  { rule: 'the file beats the environment', file: 'token: a', env: { K3S_TOKEN: 'b' }, gives: { token: 'a' } },
  { rule: 'an empty flag beats the file', file: 'server: a', args: ['--server='], gives: { server: '' } },
  {
    rule: 'list flags add to the file',
    file: 'disable: a',
    args: ['--disable', 'b,c'],
    gives: { disable: [...'abc'] },
  },
  {
    rule: 'a drop-in replaces a list',
    file: 'disable: [a]',
    dropIns: { 'x.yml': 'disable: [b]' },
    gives: { disable: ['b'] },
  },
  { rule: 'key+ appends', file: 'disable: a', dropIns: { 'x.yaml': 'disable+: b' }, gives: { disable: [...'ab'] } },
  { rule: 'drop-ins go by name', dropIns: { '9.yaml': 'token: a', '10.yaml': 'token: b' }, gives: { token: 'a' } },
  { rule: 'other files are not drop-ins', dropIns: { 'x.yaml.bak': 'token: a' }, gives: { token: undefined } },
  {
    rule: 'a switch can be turned off',
    file: 'cluster-init: true',
    args: ['--cluster-init=false'],
    gives: { 'cluster-init': false },
  },
  { rule: 'a bare mode turns decimal', file: 'write-kubeconfig-mode: 0644', gives: { 'write-kubeconfig-mode': '420' } },
])('$rule', ({ gives, ...given }) => {
  expect(settings(given)).toMatchObject(gives);
});

test('a server warns of an unknown key and goes on', () => {
  const warn = vi.fn();
  expect(settings({ file: 'colour: red\ntoken: a', warn }).token).toBe('a');
  expect(warn).toHaveBeenCalledWith('Unknown flag --colour found in config.yaml, skipping\n');
});

test.each([
  { what: "a server's key on an agent", command: 'agent', file: 'tls-san: a', says: 'not defined: -tls-san' },
  { what: 'an unknown flag', args: ['--colour'], says: 'flag provided but not defined: -colour' },
  { what: 'a flag without its value', args: ['--token'], says: 'flag needs an argument: -token' },
  { what: 'a switch that is no boolean', file: 'cluster-init: maybe', says: 'invalid boolean value "maybe"' },
  { what: 'a named file that is missing', args: ['-c', '/missing.yaml'], says: 'no such file or directory' },
  { what: 'a short flag whose long form is in the file', file: 'token: a', args: ['-t', 'b'], says: 'two forms' },
  { what: 'a flag it cannot honour', file: 'rootless: true', says: 'the stand-in does not do --rootless' },
])('$what is fatal', ({ says, ...given }) => {
  expect(() => settings(given)).toThrow(says);
});
