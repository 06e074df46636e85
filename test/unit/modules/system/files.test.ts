import { describe, expect, test } from 'vitest';
import { localHost, withDefaults } from '../harness.ts';

const { run, at, write, tree } = localHost();

const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB';

// Each of these touches only the file that it is given.
describe.each([
  ['sysctl', (path) => ({ sysctl_file: path, name: 'net.a', value: 1, reload: false }), 'net.a=1'],
  [
    'mount',
    (path) => ({ fstab: path, path: '/a b', src: 'x', fstype: 'y', state: 'present' }),
    'x /a\\040b y defaults 0 0',
  ],
  ['known_hosts', (path) => ({ path, name: 'a', key: `a ${KEY}` }), `a ${KEY}`],
])('%s', (name, argsFor, line) => {
  test.each([
    ['a byte order mark', `\uFEFF${line}\n`],
    ['CRLF', `# a\r\n${line}\r\n`],
    ['no final newline', line],
  ])('finds its line in a file with %s', async (_, text) => {
    write('f', text);
    expect((await run(name, argsFor(at('f')))).did).toEqual([]);
  });

  test.each([
    ['nothing', '', ''],
    ['no final newline', '# a', '# a\n'],
    ['bytes that are not UTF-8', '# \xe5\n', '# \xe5\n'],
  ])('adds its line to a file with %s', async (_, before, kept) => {
    write('f', Buffer.from(before, 'latin1'));
    await run(name, argsFor(at('f')));
    expect(tree().f).toBe(`644 ${kept}${line}\n`);
  });
});

test('mount knows an entry with a comment and a slash', async () => {
  write('f', 'x /a/ y defaults 0 0 # mine\n');
  expect((await run('mount', { fstab: at('f'), path: '/a', src: 'x', fstype: 'y', state: 'present' })).did).toEqual([]);
});

test('authorized_key finds a key behind options that look like one', async () => {
  const key = `command="echo \\"a, b\\" ssh-rsa AAAA",no-pty ${KEY} me`;
  write('f', `\uFEFF# mine\r\n${key}\r\n`);
  expect((await run('authorized_key', { user: 'a', path: at('f'), key })).did).toEqual([]);
});

test('cron does not take the next job for one that was deleted by hand', async () => {
  write('f', '#Ansible: a\n#Ansible: b\n@daily root b\n');
  await run('cron', { cron_file: at('f'), name: 'a', state: 'absent' });
  expect(tree().f).toBe('644 #Ansible: b\n@daily root b\n');
});

test.each([
  ['user', { name: '-o' }],
  ['user', { name: 'a', password: 'x\nroot:y' }],
  ['user', { name: 'a', comment: 'a:b' }],
  ['group', { name: 'a,b' }],
  ['sysctl', { name: 'a', value: '1\nb=2' }],
  ['cron', { name: 'a', job: 'a\nb' }],
  ['modprobe', { name: '../a' }],
  ['timezone', { name: '../../../etc/shadow' }],
  ['authorized_key', { user: 'a', key: KEY, comment: `a\n${KEY}` }],
])('%s refuses %j, which would spill out of its field', (name, args) => {
  expect(() => withDefaults(name, args)).toThrow('does not have the right form');
});
