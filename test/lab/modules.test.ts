import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Connections } from '../../runner/connection/connections.ts';
import { sh } from '../../runner/connection/script.ts';
import { modulesOn } from '../unit/modules/harness.ts';
import { startHosts } from './support/hosts.ts';

const SETUP = `set -e
mkdir -p /srv/busybox /srv/repo /srv/work
tar -xOf /opt/stand-in/images/busybox.tar layer.tar | tar -xC /srv/busybox
mkdir -p /srv/busybox/dev /srv/busybox/etc /srv/busybox/proc /srv/busybox/srv/work
mount --bind /dev /srv/busybox/dev; mount --bind /proc /srv/busybox/proc; mount --bind /srv/work /srv/busybox/srv/work
cp /etc/passwd /etc/group /srv/busybox/etc
cd /srv/repo
for package in one_1 one_2 loose_1; do
  mkdir -p $package/DEBIAN
  printf 'Package: %s\nVersion: %s\nArchitecture: all\nProvides: any-%s\nMaintainer: lab\nDescription: test\n' \
    \${package%_*} \${package#*_} \${package%_*} >$package/DEBIAN/control
  dpkg-deb -b $package $package.deb
done
for package in one_1 one_2; do
  cat $package/DEBIAN/control
  printf 'Filename: %s\nSize: %s\nSHA256: %.64s\n\n' $package.deb $(wc -c <$package.deb) "$(sha256sum $package.deb)"
done >Packages
rm -f /etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/srv/repo ./' >/etc/apt/sources.list`;
const SNAPSHOT = `find /srv/work /etc/systemd/system /var/lib/dpkg/status -printf '%p %m %u %g %T@\n'
systemctl show -p ActiveState -p InvocationID demo`;
const UNIT = '[Service]\nExecStart=/bin/sleep 600\n[Install]\nWantedBy=multi-user.target\n';

const connections = new Connections({ warn() {} });
const server = createServer((_request, response) => response.end('binary'));
let lab;
let host;
let shells;

beforeAll(async () => {
  lab = await startHosts(['tick']);
  host = lab.hosts.tick;
  await host.sh(SETUP);
  await once(server.listen(0, lab.gateway), 'listening');
  const sshArguments = lab.hostVars('tick').ansible_ssh_common_args;
  const login = {
    name: 'tick',
    transport: 'ssh',
    address: host.address,
    user: 'ops',
    keyFile: lab.keyFile,
    sshArguments,
  };
  const root = connections.shell(login, { user: 'root' });
  const inBusyBox = (script) => sh`PATH=/bin /usr/sbin/chroot /srv/busybox /bin/sh -c ${script.text}`;
  const busybox = { run: (request) => root.run({ ...request, script: inBusyBox(request.script) }) };
  shells = { ops: connections.shell(login), coreutils: root, busybox };
});
afterAll(async () => {
  server.close();
  await connections.close();
  await lab?.stop();
});

const on = (name) =>
  modulesOn(
    () => ({ shell: shells[name] }),
    () => host.sh(SNAPSHOT),
  );
const { run, converge } = on('coreutils');
const output = async (script) => (await host.sh(script)).trim();

describe.each(['coreutils', 'busybox'])('with %s', (tools) => {
  const { run, converge } = on(tools);
  const top = `/srv/work/${tools}`;
  const attributes = (name) => output(`stat -c '%U:%G %a' ${top}/${name}`);

  test('owners are set, and outlive a rewrite', async () => {
    await converge('file', { path: `${top}/d`, state: 'directory', owner: 'ops', group: 'daemon', mode: '2750' });
    await converge('copy', { dest: `${top}/d/a`, content: 'k=1\n', owner: 'daemon', group: '0', mode: '4750' });
    await converge('lineinfile', {
      path: `${top}/d/a`,
      regexp: '^k',
      line: 'k=2',
      backup: true,
      validate: 'grep 2 %s',
    });
    expect([await attributes('d'), await attributes('d/a')]).toEqual(['ops:daemon 2750', 'daemon:root 4750']);
    await converge('file', { path: `${top}/d/a`, owner: 'ops', mode: '4750' });
    expect((await run('stat', { path: `${top}/d/a` })).result.stat).toMatchObject({ pw_name: 'ops', isuid: true });
  });

  test('trees, links and times', async () => {
    await converge('copy', { src: `${top}/d/`, dest: `${top}/e`, remote_src: true });
    await converge('file', { path: `${top}/e/link`, src: '../d/a', state: 'link', owner: 'daemon', follow: false });
    await converge('file', { path: `${top}/e`, recurse: true, owner: 'bin', mode: 'u=rwX,go=' });
    await converge('file', { path: `${top}/e/a`, modification_time: '202001020304.05' });
    expect([await attributes('e/a'), await attributes('d/a')]).toEqual(['bin:daemon 600', 'ops:root 4750']);
    await converge('file', { path: `${top}/e`, state: 'absent' });
  });

  test('a download is checked and put in place', async () => {
    const checksum = `sha256:${createHash('sha256').update('binary').digest('hex')}`;
    const url = `http://${lab.gateway}:${server.address().port}/tool`;
    await converge('get_url', { url, dest: top, checksum, owner: 'ops', mode: '0755' });
    expect([await attributes('tool'), await output(`cat ${top}/tool`)]).toEqual(['ops:daemon 755', 'binary']);
  });

  test('wait_for tells an open port from a closed one', async () => {
    const wait = async (args) => (await run('wait_for', { timeout: 0, connect_timeout: 2, ...args })).failure;
    expect(await wait({ port: 22, search_regex: 'OpenSSH', timeout: 30 })).toBeUndefined();
    expect(await wait({ port: 23 })).toContain('Timeout');
  });

  test('setup finds the basics', async () => {
    const { facts } = await run('setup', {});
    expect(facts).toMatchObject({
      hostname: 'tick',
      system: 'Linux',
      user_id: 'root',
      all_ipv4_addresses: [host.address],
    });
    expect(facts.eth0.ipv4.address).toBe(host.address);
    expect(Math.min(facts.memtotal_mb, facts.processor_vcpus, Number(facts.date_time.epoch))).toBeGreaterThan(0);
  });
});

test('setup knows Debian, and keeps to its subset and filter', async () => {
  const { facts } = await on('ops').run('setup', { gather_subset: '!all' });
  expect(facts).toMatchObject({
    os_family: 'Debian',
    distribution_release: 'trixie',
    pkg_mgr: 'apt',
    service_mgr: 'systemd',
  });
  expect([facts.user_dir, facts.env.HOME, facts.mounts]).toEqual(['/home/ops', '/home/ops', undefined]);
  expect((await run('setup', { filter: 'ansible_os_*' })).facts).toEqual({ os_family: 'Debian' });
});

test('a path that may not be looked at is not taken to be absent', async () => {
  await expect(on('ops').run('file', { path: '/root/a', state: 'absent' })).rejects.toThrow('Permission denied');
});

test('a bind-mounted file is overwritten only with unsafe_writes', async () => {
  await host.sh('cd /srv/work; touch bound origin; mount --bind origin bound');
  expect((await run('copy', { dest: '/srv/work/bound', content: 'x' })).failure).toContain('busy');
  await converge('copy', { dest: '/srv/work/bound', content: 'x', mode: '0600', unsafe_writes: true });
  expect(await output('cat /srv/work/origin; ls -A /srv/work | grep baton || :')).toBe('x');
});

test('a unit is enabled, started, restarted, stopped and masked', async () => {
  const up = { name: 'demo', state: 'started', enabled: true };
  expect((await run('service', up, { check: true })).did).toEqual(['enable demo', 'start demo']);
  expect((await run('service', up)).failure).toContain('Could not find the requested service demo');
  await run('copy', { dest: '/usr/lib/systemd/system/demo.service', content: UNIT });
  await converge('systemd', { ...up, daemon_reload: true });
  const pid = async () => (await run('systemd', { name: 'demo' })).result.status.MainPID;
  const before = await pid();
  expect((await run('service', { name: 'demo', state: 'restarted' })).did).toEqual(['restart demo']);
  expect(await pid()).not.toBe(before);
  await converge('systemd', { name: 'demo', state: 'stopped', enabled: false, masked: true });
  await converge('systemd', { ...up, masked: false });
  expect(await output('systemctl is-active demo; systemctl is-enabled demo')).toBe('active\nenabled');
});

test('a start that fails shows why, and no_block does not wait for it', async () => {
  await run('copy', {
    dest: '/etc/systemd/system/bad.service',
    content: '[Service]\nType=oneshot\nExecStart=/bin/false\n',
  });
  expect((await run('systemd', { name: 'bad', state: 'started' })).failure).toMatch(/Could not start bad.*\n.*failed/);
  expect((await run('systemd', { name: 'bad', state: 'started', no_block: true })).failure).toBeUndefined();
});

test('another init system is an error that says so', async () => {
  await expect(on('busybox').run('service', { name: 'demo', state: 'started' })).rejects.toThrow(
    'does not run systemd',
  );
});

test('apt installs, upgrades and removes', async () => {
  expect(await run('package', { update_cache: true })).toMatchObject({ did: [], result: { cache_updated: true } });
  expect((await run('package', { name: 'sudo', cache_valid_time: 3600 })).result.cache_updated).toBe(false);
  await converge('package', { name: ['sudo', 'one=1', '/srv/repo/loose_1.deb'] });
  await converge('package', { name: 'one', state: 'latest' });
  expect(await output('dpkg-query -W one loose')).toBe('loose\t1\none\t2');
  expect(await run('package', { name: 'any-one' })).toMatchObject({ did: [], result: { stderr: '' } });
  await converge('package', { name: 'one,loose,unheard-of', state: 'absent' });
  expect((await run('package', { name: 'on.' })).failure).toContain('Unable to locate package');
});
