import { expect, test } from 'vitest';
import { busybox } from '../../../../runner/modules/system/accounts/busybox.ts';
import { localHost } from '../harness.ts';
import { stepsOf, summaries } from './decide.ts';

// What no lab host has: SELinux, Red Hat's alternatives, and BusyBox's programs for accounts.

const { run, at, write, shellWith } = localHost();

test.each([
  ['enforcing', 'permissive', [], 'make SELinux enforcing'],
  ['permissive', 'permissive', ['args="ro"'], ''],
  ['disabled', 'enforcing', ['args="ro"'], 'make SELinux permissive; add the kernel argument selinux=0'],
  ['enforcing', 'disabled', ['args="ro selinux=0"', 'args="ro"'], 'remove the kernel argument selinux=0'],
])('selinux %s on a kernel that is %s, with %j', async (state, running, kernels, expected) => {
  const config = {
    text: `SELINUX=${state}\nSELINUXTYPE=targeted\n`,
    bytes: Buffer.alloc(0),
    inode: { kind: 'file', mode: 0o644 },
  };
  const seen = { config, running, kernels, hasPolicy: true };
  expect(summaries(await stepsOf('selinux', { state, policy: 'targeted' }, seen))).toBe(expected);
});

test.each([
  [{ path: '/bin/a', priority: 10 }, []],
  [{ family: 'old' }, []],
  [{ family: 'new' }, ['select new for java']],
  [{ path: '/bin/a', state: 'auto' }, ['let priority choose java']],
  [{ path: '/bin/a', subcommands: [{ name: 'jar', link: '/bin/jar', path: '/bin/a-jar' }] }, []],
])("alternatives %j with a stand-in for Red Hat's program", async (args, expected) => {
  const display = `java - status is manual.
 link currently points to /bin/a
/bin/a - family old priority 10
 follower jar: /bin/a-jar
/bin/b - family new priority 20
 follower jar: (null)`;
  write('update-alternatives', `#!/bin/sh\necho '${display}'`, 0o755);
  const shell = shellWith([`PATH=${at('.')}`]);
  expect((await run('alternatives', { name: 'java', ...args }, { shell, check: true })).did).toEqual(expected);
});

test.each([
  [{ uid: 7, system: true, create_home: false }, /adduser -D -u 7 -S -H amy *$/],
  [{ umask: '077' }, /nothing like umask/],
])('BusyBox adds a user with %j', async (args, expected) => {
  const seen = { tools: busybox, groups: [], credentials: { hash: '!', aging: {} } };
  const [step] = await stepsOf('user', { name: 'amy', ...args }, seen);
  expect(step.script.text).toMatch(expected);
});
