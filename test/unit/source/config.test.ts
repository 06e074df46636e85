import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { configuredOptions } from '../../../runner/cli/configuration.ts';
import { configured, loadSettings, settingNamed } from '../../../runner/source/config/settings.ts';
import { sourceWarnings } from '../../../runner/source/warnings.ts';
import { folderWith } from '../inventory/files.ts';

afterEach(() => vi.unstubAllEnvs());

/** Loads the settings in a folder with these files, whose `home` is the user's. */
function load(files, env = {}, mode = 0o700) {
  const [before, folder] = [process.cwd(), folderWith(files)];
  const warnings = [];
  chmodSync(folder, mode);
  for (const name of Object.keys(process.env)) if (name.startsWith('ANSIBLE_')) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: join(folder, 'home'), ...env })) vi.stubEnv(name, value);
  sourceWarnings.removeAllListeners().on('warning', (text) => warnings.push(text));
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  loadSettings();
  return { folder, warnings };
}
const naming = (user) => `[defaults]\nremote_user = ${user}`;
const EVERYWHERE = {
  'ansible.cfg': naming('here'),
  'home/.ansible.cfg': naming('home'),
  'etc/ansible.cfg': naming('named'),
};

test.each([
  ['the current folder', {}, 0o700, 'here', 0],
  ['ANSIBLE_CONFIG', { ANSIBLE_CONFIG: 'etc' }, 0o700, 'named', 0],
  ['the current folder, if ANSIBLE_CONFIG names nothing', { ANSIBLE_CONFIG: 'none' }, 0o700, 'here', 1],
  ['home, if anyone may write here', {}, 0o777, 'home', 1],
  ['the environment', { ANSIBLE_REMOTE_USER: 'env' }, 0o700, 'env', 0],
])('a setting comes from %s', (_, env, mode, user, warned) => {
  const { warnings } = load(EVERYWHERE, env, mode);
  expect([configuredOptions({}).user, configuredOptions({ user: 'flag' }).user, warnings.length]).toEqual([
    user,
    'flag',
    warned,
  ]);
});

test('values are read as Ansible reads them', () => {
  const text = `\ufeff# top\r\n[defaults]\r\nFORKS: 7 ; few\r\nremote_user = "a#b"\r\npipelining = anything\r\ntimeout = 5
roles_path = roles:~/r:$PLACE\ninventory = a,\n  b\n[ssh_connection]\n  timeout = 6\n  host_key_checking = No`;
  const { folder } = load({ 'etc/ansible.cfg': text }, { ANSIBLE_CONFIG: 'etc', PLACE: '/p', ANSIBLE_LIBRARY: 'lib' });
  const at = (...paths) => paths.map((path) => join(folder, path));
  expect(configuredOptions({})).toMatchObject({
    forks: 7,
    user: 'a#b',
    timeoutSeconds: 6,
    hostKeyChecking: false,
    rolesPath: [...at('etc/roles', 'home/r'), '/p'],
    libraryPath: at('lib'),
    collectionsPath: [...at('home/.ansible/collections'), '/usr/share/ansible/collections'],
  });
  expect(configured('DEFAULT_HOST_LIST')).toEqual(at('etc/a', 'etc/b'));
  expect(['DEFAULT_FORKS', 'DEFAULT_BECOME_USER', 'NOTHING'].map(settingNamed)).toEqual([7n, 'root', undefined]);
});

test.each([
  ['forks = 1', 1, /in no section/],
  ['[defaults]\nforks', 2, /not a setting/],
  ['[defaults]\nforks = 1\nforks = 2', 3, /set twice/],
  ['[defaults]\nforks = 5 # few', 2, /forks must be a whole number/],
  ['[defaults]\nhost_key_checking = Fasle', 2, /must be true or false/],
  ['[defaults]\n\nexecutable = /bin/bash', 3, /supports executable only as \/bin\/sh/],
  ['[defaults]\ngathering = smrt', 2, /only as implicit or explicit or smart/],
])('%j is refused at line %i', (text, line, message) => {
  expect(() => load({ 'ansible.cfg': text })).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), position: expect.objectContaining({ line }) }),
  );
});

test('a "#" after a value is part of it, with a warning', () => {
  const { warnings } = load({ 'ansible.cfg': naming('ops # me') });
  expect([configured('DEFAULT_REMOTE_USER'), warnings]).toEqual(['ops # me', [expect.stringMatching(/with ";"/)]]);
});

test('a variable that cannot be honoured is named without its value, and a fact cache is only warned of', () => {
  expect(() => load({}, { ANSIBLE_PRIVATE_KEY: 'hunter2' })).toThrow(/^Baton does not support ANSIBLE_PRIVATE_KEY\.$/);
  expect(load({}, { ANSIBLE_CACHE_PLUGIN: 'jsonfile' }).warnings).toEqual([
    expect.stringMatching(/Facts last for one run/),
  ]);
});
