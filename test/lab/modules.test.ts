import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Connections } from '../../runner/connection/connections.ts';
import { sh } from '../../runner/connection/script.ts';
import { modulesOn } from '../unit/modules/harness.ts';
import { startHosts } from './support/hosts.ts';

const SETUP = `set -e
mkdir -p /srv/busybox /srv/work
tar -xOf /opt/stand-in/images/busybox.tar layer.tar | tar -xC /srv/busybox
mkdir -p /srv/busybox/dev /srv/busybox/etc /srv/busybox/proc /srv/busybox/sys /srv/busybox/srv/work /srv/busybox/tmp
mount --bind /dev /srv/busybox/dev; mount --bind /proc /srv/busybox/proc; mount --bind /srv/work /srv/busybox/srv/work
mount --bind /sys /srv/busybox/sys; cp /etc/passwd /etc/group /srv/busybox/etc`;
const SNAPSHOT = `find /srv/work -printf '%p %m %u %g %T@\\n'`;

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

// The conformance cases run these modules with GNU's tools, as root.
describe("with BusyBox's tools", () => {
  const { run, converge } = on('busybox');
  const top = '/srv/work/busybox';
  const attributes = (name) => output(`stat -c '%U:%G %a' ${top}/${name}`);
  const url = () => `http://${lab.gateway}:${server.address().port}/tool`;

  test('owners are set, and outlive a rewrite', async () => {
    await converge('file', { path: `${top}/d`, state: 'directory', owner: 'ops', group: 'daemon', mode: '2750' });
    await converge('copy', { dest: `${top}/d/a`, content: 'k=1\n', owner: 'daemon', group: '0', mode: '4750' });
    await converge('lineinfile', { path: `${top}/d/a`, regexp: '^k', line: 'k=2', validate: 'grep 2 %s' });
    expect([await attributes('d'), await attributes('d/a')]).toEqual(['ops:daemon 2750', 'daemon:root 4750']);
    await converge('file', { path: `${top}/d/a`, owner: 'ops', mode: '4750' });
    const { stat } = (await run('stat', { path: `${top}/d/a` })).result;
    expect(stat).toMatchObject({ pw_name: 'ops', isuid: true, device_type: 0 });
  });

  test('trees, links and times', async () => {
    await converge('file', { path: `${top}/d/link`, src: '../d/a', state: 'link', owner: 'daemon', follow: false });
    await converge('copy', { src: `${top}/d/`, dest: `${top}/e`, remote_src: true });
    await converge('file', { path: `${top}/e`, recurse: true, owner: 'bin', mode: 'u=rwX,go=' });
    await converge('file', { path: `${top}/e/a`, modification_time: '202001020304.05' });
    expect([await attributes('e/a'), await attributes('d/a')]).toEqual(['bin:daemon 700', 'ops:root 4750']);
    const query = { paths: top, recurse: true, contains: 'k=2', age: '1w', get_checksum: true };
    const checksum = createHash('sha1').update('k=2\n').digest('hex');
    expect((await run('find', query)).result.files).toMatchObject([{ path: `${top}/e/a`, checksum }]);
    await converge('file', { path: `${top}/e`, state: 'absent' });
  });

  test('a link that leads to nothing is written through, and a variable is expanded', async () => {
    await host.sh(`mkdir ${top}/links; ln -s ../made ${top}/links/a`);
    await converge('lineinfile', { path: `${top}/links/a`, line: 'x', create: true });
    expect(await output(`cat ${top}/made`)).toBe('x');
    expect((await run('command', { cmd: 'echo $PATH $NOT_SET' })).result.stdout).toBe('/bin $NOT_SET');
  });

  test('files go to and from the controller', async () => {
    const more = { vars: { playbook_dir: lab.dir }, findFile: (_, name) => join(lab.dir, name) };
    await converge('assemble', { src: `${top}/d`, dest: `${top}/whole` });
    await run('fetch', { src: `${top}/whole`, dest: 'tree/sub/', flat: true }, more);
    await converge('copy', { src: 'tree', dest: top, mode: '0600', owner: 'ops' }, more);
    expect([await attributes('tree/sub/whole'), await output(`cat ${top}/tree/sub/whole`)]).toEqual([
      'ops:daemon 600',
      'k=2\nk=2',
    ]);
    expect((await run('script', { cmd: 'tree/sub/whole', executable: 'grep -c k' }, more)).result.stdout).toBe('2\n');
  });

  test('an archive is unpacked once', async () => {
    await host.sh(`cd ${top}; tar -czf d.tgz d; mkdir out`);
    await converge('unarchive', {
      src: `${top}/d.tgz`,
      dest: `${top}/out`,
      remote_src: true,
      owner: 'bin',
      mode: 'go=',
    });
    expect([await attributes('out/d/a'), await output(`readlink ${top}/out/d/link`)]).toEqual([
      'bin:root 700',
      '../d/a',
    ]);
  });

  test('a download is checked and put in place', async () => {
    const checksum = `sha256:${createHash('sha256').update('binary').digest('hex')}`;
    await converge('get_url', { url: url(), dest: top, checksum, owner: 'ops', mode: '0755' });
    expect([await attributes('tool'), await output(`cat ${top}/tool`)]).toEqual(['ops:daemon 755', 'binary']);
  });

  test('uri gets a page, and sends no secret', async () => {
    expect((await run('uri', { url: url(), return_content: true })).result).toMatchObject({ content: 'binary' });
    expect((await run('uri', { url: url(), method: 'POST', body: 'secret' })).failure).toContain('Install curl');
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

test('a user without root unpacks a read-only folder, and hears of one that find cannot enter', async () => {
  await host.sh(
    'cd /srv/work; mkdir -p own made/ro; touch made/ro/a; chmod 555 made/ro; tar -C made -cf ro.tar ro; chown ops own',
  );
  await on('ops').converge('unarchive', { src: '/srv/work/ro.tar', dest: '/srv/work/own', remote_src: true });
  expect(await output('ls -A /var/tmp | grep baton || :')).toBe('');
  await host.sh('mkdir -m 700 /srv/work/own/closed');
  const { result } = await on('ops').run('find', { paths: '/srv/work/own', recurse: true });
  expect([result.matched, result.skipped_paths]).toEqual([1, { '/srv/work/own/closed': 'Permission denied' }]);
});

test('wait_for sees that a port has a connection, unless its peer is left out', async () => {
  const drain = async (more) =>
    (await run('wait_for', { host: '0.0.0.0', port: 22, state: 'drained', timeout: 0, ...more })).failure;
  expect(await drain({})).toContain('Timeout');
  expect(await drain({ exclude_hosts: [lab.gateway, 'localhost'] })).toBeUndefined();
});
