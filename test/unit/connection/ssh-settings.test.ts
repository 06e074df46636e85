import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { Connections } from '../../../runner/connection/connections.ts';
import { sh } from '../../../runner/connection/script.ts';
import { destinationOf, jumpHostOf, readSettings } from '../../../runner/connection/ssh/config.ts';
import { UnreachableError } from '../../../runner/source/errors.ts';

const login = (sshArguments, more = {}) => ({
  name: 'web',
  transport: 'ssh',
  address: 'web',
  sshArguments: `-F /dev/null ${sshArguments}`,
  ...more,
});
const read = (...given) => readSettings(destinationOf(login(...given)));

test('the inventory wins over arguments, which fill in the rest', async () => {
  const settings = await read('-o User=b -o Port=2 -o HostName=%h.lab', { user: 'a', port: 1 });
  expect([settings.user, settings.port, settings.hostName]).toEqual(['a', 1, 'web.lab']);
});

test('tokens are expanded in IdentityFile, but not in the name of a key file', async () => {
  const settings = await read('-l a -o IdentityFile=~/%r@%h:%p', { keyFile: '~/my "100%h" key' });
  expect(settings.identityFiles).toEqual([`${homedir()}/my "100%h" key`, `${homedir()}/a@web:22`]);
});

test.each([
  { value: '/a /b', files: ['/a', '/b'] },
  { value: 'a b', files: ['a', 'b'] },
  { value: '"/my hosts/a" ./b', files: ['/my hosts/a', './b'] },
  { value: 'none', files: [] },
])('UserKnownHostsFile $value names $files', async ({ value, files }) => {
  expect((await read(`-o 'UserKnownHostsFile ${value}'`)).files('UserKnownHostsFile')).toEqual(files);
});

test.each([
  { value: 'no', socket: undefined },
  { value: 'yes', socket: '/login' },
  { value: '/other', socket: '/other' },
])('ForwardAgent $value forwards $socket', async ({ value, socket }) => {
  expect((await read(`-o IdentityAgent=/login -o ForwardAgent=${value}`)).forwardedSocket).toBe(socket);
});

test('the last jump host is reached through the others, without the options of the target', async () => {
  const settings = await readSettings(jumpHostOf('a,b:2,me@[::1]:3', destinationOf(login('-o HostKeyAlias=x'))));
  expect([settings.user, settings.hostName, settings.port]).toEqual(['me', '::1', 3]);
  expect([settings.get('ProxyJump'), settings.get('HostKeyAlias')]).toEqual(['a,b:2', undefined]);
});

test.each([
  { given: '-o Nonsense=1', message: /settings of web: .*Bad configuration option: nonsense/ },
  { given: 'StrictHostKeyChecking=no', message: /one of the SSH arguments is not an option/ },
  { given: '-o RevokedHostKeys=/etc/revoked', message: /use RevokedHostKeys: not supported/ },
  { given: '-o KnownHostsCommand=/bin/true', message: /use KnownHostsCommand: not supported/ },
  { given: `-o 'HostKeyAlias=$(true)'`, message: /would be shell code in ProxyCommand/ },
  { given: '-o Ciphers=3des-cbc', message: /supports none of the Ciphers/ },
  { given: '', message: /Cannot connect to web .*ProxyCommand said: no way to web/ },
])('"$given" is an error that says why', async ({ given, message }) => {
  const connections = new Connections({ warn: () => {} });
  const proxy = `-o UserKnownHostsFile=/dev/null -o 'ProxyCommand=echo no way to %h >&2'`;
  const failing = connections.shell(login(`${proxy} ${given}`)).run({ script: sh`true` });
  await expect(failing).rejects.toThrow(message);
  await expect(failing).rejects.toThrow(UnreachableError);
  await connections.close();
});
