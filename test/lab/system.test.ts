import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { baton } from './support/baton.ts';
import { eventually, FULL } from './support/cluster.ts';
import { startHosts } from './support/hosts.ts';

// What the conformance cases cannot show: hosts that go away, what is said, and what other users of a host can see.

const HASH = '$6$salt$IxDD3jeSOb5eB1CX5LBsqZFVkJdido3OUILO5Ifz5iwMuTS4XMS130MTSuDDl3aCI6WouIL9AjRbLCelDCy.g.';
const PASSPHRASE = 'open sesame, please';

let lab;
let tick;

beforeAll(async () => {
  lab = await startHosts(['tick']);
  tick = lab.hosts.tick;
  const inventory = { all: { hosts: { tick: { ...lab.hostVars('tick'), ansible_user: 'ops' } } } };
  await writeFile(join(lab.dir, 'inventory.yml'), stringify(inventory));
});
afterAll(() => lab.stop());

async function play(tasks, ...flags) {
  await writeFile(join(lab.dir, 'site.yml'), stringify([{ hosts: 'all', gather_facts: false, become: true, tasks }]));
  return baton(lab, ['run', 'site.yml', '-i', 'inventory.yml', ...flags]);
}

test('a hash and a passphrase reach no argument list and no output', async () => {
  await tick.sh(`for name in useradd usermod chpasswd setsid ssh-keygen grep; do
    printf '#!/bin/sh\necho "%s $*" >>/tmp/arguments; exec %s "$@"\n' $name $(command -v $name) >/usr/local/bin/$name
    chmod +x /usr/local/bin/$name
  done`);
  const key = { generate_ssh_key: true, ssh_key_type: 'ed25519', ssh_key_passphrase: PASSPHRASE };
  const { status, output } = await play(
    [
      { user: { name: 'amy', password: '{{ item }}', ...key }, loop: ['$6$first$hash', HASH] },
      { getent: { database: 'shadow', key: 'amy' } },
    ],
    '--diff',
    '-vvv',
  );
  expect(status, output).toBe(0);
  const seen = await tick.sh('cat /tmp/arguments; rm /usr/local/bin/*');
  expect(seen).toMatch(/useradd .*chpasswd .*ssh-keygen /s);
  for (const secret of [HASH, '$6$first$hash', PASSPHRASE]) expect(seen + output).not.toContain(secret);
  expect(await tick.sh('grep ^amy: /etc/shadow')).toContain(HASH);
});

test('a unit that fails shows its journal, unless the job is only queued', async () => {
  const stdin = "[Service]\nType=oneshot\nExecStart=/bin/sh -c 'exit 3'\n";
  await tick.sh('cat >/etc/systemd/system/bad.service', { stdin });
  const start = { name: 'bad', state: 'started', daemon_reload: true };
  const { output } = await play([{ systemd: { ...start, no_block: true } }, { systemd: start }]);
  expect(output).toMatch(/Could not start bad.*status=3.*changed=1 .*failed=1/s);
});

test("authorized_key does not hand a user another's folder", async () => {
  await tick.sh('useradd -m bea && runuser -u bea -- ln -s /root/.ssh /home/bea/.ssh');
  const look = () => tick.sh('cat /root/.ssh/authorized_keys; stat -c %U /root/.ssh');
  const before = await look();
  const { output } = await play([{ authorized_key: { user: 'bea', key: 'ssh-ed25519 AAAAbea' } }]);
  expect(output).toContain("is a link to a folder that is not bea's");
  expect(await look()).toBe(before);
});

test('reboot refuses the controller', async () => {
  const { output } = await play([{ reboot: { reboot_command: 'false' }, connection: 'local', become: false }]);
  expect(output).toContain('would reboot the controller');
});

test.runIf(FULL)('reboot waits for a new boot, and then for its test', async () => {
  const tasks = [
    { reboot: { test_command: '[ -e /run/tried ] || ! touch /run/tried' }, register: 'done' },
    { assert: { that: ['done.rebooted', 'done is changed', 'done.elapsed > 0'] } },
    { command: 'test -e /run/tried' },
  ];
  const running = play(tasks);
  // A lab host that reboots stays off until it is switched on.
  const isOff = () =>
    tick.sh('true').then(
      () => false,
      ({ message }) => message.includes('powered off'),
    );
  await eventually('the host to go down', isOff);
  await tick.powerOn();
  const { status, output } = await running;
  expect(status, output).toBe(0);
});

test.runIf(FULL)('reboot gives up on a host that stays up', async () => {
  const { status, output } = await play([{ reboot: { reboot_command: 'true', reboot_timeout: 1 } }]);
  expect([status, output]).toEqual([2, expect.stringContaining('It has yet to go down')]);
});

test.runIf(FULL)('wait_for_connection gives up on a silent host, and finds one that comes back', async () => {
  await tick.cutOff();
  const failed = await play([{ wait_for_connection: { timeout: 2, connect_timeout: 1 } }]);
  expect([failed.status, failed.output]).toEqual([2, expect.stringContaining('Timed out after 2 s')]);
  const running = play([
    { wait_for_connection: { connect_timeout: 1 }, register: 'wait' },
    { assert: { that: 'wait.elapsed > 0' } },
  ]);
  await tick.sh('sleep 4');
  await tick.reconnect();
  const { status, output } = await running;
  expect(status, output).toBe(0);
});

test.runIf(FULL)('reboot gets over a link that dies in silence', async () => {
  const running = play([{ reboot: { reboot_command: 'touch /run/asked', connect_timeout: 1 } }]);
  await eventually('the command', async () => (await tick.exec('test -e /run/asked')).status === 0);
  await tick.powerOff();
  await tick.powerOn();
  const { status, output } = await running;
  expect(status, output).toBe(0);
});
