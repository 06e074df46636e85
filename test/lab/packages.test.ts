// What the conformance cases cannot show: messages, diffs, and what Ansible cannot do on Debian 13.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Connections } from '../../runner/connection/connections.ts';
import { modulesOn } from '../unit/modules/harness.ts';
import { FULL } from './support/cluster.ts';
import { startHosts } from './support/hosts.ts';

const FIXTURES = join(import.meta.dirname, '../conformance/cases/packages/host');
const FIRST = '4E51555FFF508C4498E79D870BF2BD1B25D805DD';
const BOTH_KEYS = ['second', 'first'].map((name) => readFileSync(join(FIXTURES, `${name}.asc`), 'utf8')).join('');

describe.runIf(FULL)('apt', () => {
  const connections = new Connections({ warn() {} });
  let lab;
  let host;
  let shell;
  let asOps;
  let launchpad;
  const { run, converge } = modulesOn(
    () => ({ shell }),
    () => host.sh("find /etc/apt /var/lib/dpkg/status -printf '%p %m %T@\n'"),
  );

  beforeAll(async () => {
    lab = await startHosts(['tick']);
    host = lab.hosts.tick;
    await host.sh('sh', { stdin: readFileSync(join(FIXTURES, 'debs.sh')) });
    const sshArguments = lab.hostVars('tick').ansible_ssh_common_args;
    const login = { name: 'tick', transport: 'ssh', address: host.address, keyFile: lab.keyFile, sshArguments };
    asOps = connections.shell({ ...login, user: 'ops' });
    shell = connections.shell({ ...login, user: 'ops' }, { user: 'root' });

    // A stand-in for Launchpad and its key server, which sends one key too many.
    await host.sh(`echo ${lab.gateway} api.launchpad.net keyserver.ubuntu.com >>/etc/hosts`);
    const pem = await host.sh('openssl req -x509 -newkey ed25519 -noenc -subj /CN=lab -keyout -');
    launchpad = createServer({ key: pem, cert: pem }, ({ url }, response) =>
      response.end(url.startsWith('/pks/') ? BOTH_KEYS : JSON.stringify({ signing_key_fingerprint: FIRST })),
    );
    await once(launchpad.listen(443, lab.gateway), 'listening');
  });
  afterAll(async () => {
    launchpad?.close();
    await connections.close();
    await lab?.stop();
  });

  test('the diff lists what comes and goes, in check mode too', async () => {
    await host.sh('only one_1.0-1');
    const diff = {
      path: 'installed packages',
      before: 'lab-one 1.0-1\n',
      after: 'lab-app 1\nlab-lib 1\nlab-one 2.0-1\n',
    };
    for (const check of [true, false]) {
      const args = { name: 'lab-one,lab-app', state: 'latest', install_recommends: false };
      expect((await run('apt', args, { check, diff: true })).steps).toMatchObject([{ diff }]);
    }
  });

  test('a lock is waited for, with its holder named, until the deadline', async () => {
    await host.sh(`only
      systemd-run apt-get -y -o 'DPkg::Pre-Invoke::=touch /run/held; while [ -e /run/held ]; do sleep 0.2; done' install lab-extra
      timeout 60 sh -c 'until [ -e /run/held ]; do sleep 0.1; done'`);
    const { failure } = await run('apt', { name: 'lab-lib', lock_timeout: 1 });
    expect(failure).toMatch(/still held the lock after 1 s.*held by process \d+ \(apt-get\)/s);
    let released;
    const progress = (text) => {
      if (text.includes('held by process')) released ??= host.sh('rm /run/held');
    };
    expect((await run('apt', { name: 'lab-lib' }, { progress })).did).toEqual(['install lab-lib']);
    await released;
  });

  test('package takes the path of a file, and says when root is needed', async () => {
    await converge('package', { name: ['sudo', '/srv/debs/lab-loose_1.deb'] });
    expect((await run('package', { name: 'lab-rival' }, { shell: asOps })).failure).toContain('are you root?');
  });

  test('apt takes a signed repository once it has the key, without gpg or apt-key', async () => {
    await host.put(join(FIXTURES, 'InRelease'), '/srv/empty/InRelease');
    const repository = { repo: 'deb file:/srv/empty ./', update_cache_retries: 1 };
    expect((await run('apt_repository', repository)).failure).toContain('not signed');
    const data = readFileSync(join(FIXTURES, 'signer.asc'), 'utf8');
    await converge('apt_key', { data });
    await converge('apt_repository', repository);
    await converge('apt_key', { data, state: 'absent' });
  });

  test('of what a key server sends, only the key that was asked for is trusted', async () => {
    const args = { keyserver: 'hkps://keyserver.ubuntu.com', validate_certs: false, keyring: '/srv/own.asc' };
    await expect(run('apt_key', { ...args, id: '0123456789ABCDEF' })).rejects.toThrow('did not send');
    await converge('apt_key', { ...args, id: FIRST });
    expect(await host.sh('cat /srv/own.asc')).toBe(readFileSync(join(FIXTURES, 'first.asc'), 'utf8').trim());
  });

  test('a PPA gets its line and its key', async () => {
    const args = { repo: 'ppa:team/tool', codename: 'noble', update_cache: false, validate_certs: false };
    await run('apt_repository', args);
    expect(await host.sh('cat /etc/apt/sources.list.d/ppa_team_tool_noble.list')).toBe(
      'deb https://ppa.launchpadcontent.net/team/tool/ubuntu noble main',
    );
    const { result } = await run('apt_key', { id: FIRST, keyring: '/etc/apt/trusted.gpg.d/team-ubuntu-tool.gpg' });
    expect(result.before).toEqual(['0BF2BD1B25D805DD', '4BA65527C80F14A8']);
    expect((await run('apt_repository', args)).did).toEqual([]);
    await converge('apt_repository', { ...args, state: 'absent' });
  });
});
