import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { expectNoChange, expectStatus } from '../../lab/support/expectations.ts';
import { startHosts } from '../../lab/support/hosts.ts';
import { comparable, replaceAll } from '../support/answers.ts';
import { collectObservations, installObservers, observerCall } from '../support/observation.ts';
import { recapOf } from '../support/playbooks.ts';
import { ANSIBLE, BATON } from '../support/runners.ts';
import { placeholders } from '../support/twin.ts';
import { ROLES } from './folder.ts';
import { startMirror } from './mirror.ts';

const NAMES = ['nginx', 'ntp', 'security', 'haproxy', 'redis', 'firewall'].map((name) => `geerlingguy.${name}`);
const PLAY = ['galaxy.yml', '-i', 'tick,', '--diff'];
const CAP_SYS_TIME = 1n << 25n;
const LEFT = {
  id: 0,
  runs: ['first'],
  watch: ['/etc', '/usr/local', '/var/www'],
  observe: `for unit in nginx ntpsec fail2ban ssh haproxy redis-server firewall unattended-upgrades; do
      echo $unit $(systemctl is-enabled $unit) $(systemctl is-active $unit)
    done
    iptables -S; iptables -t nat -S; ip6tables -S; curl -sS 127.0.0.1:8080/who; redis-cli config get maxmemory`,
  // A host's identity.
  ignore: ['machine-id', 'shadow*', 'ssh/ssh_host_*'].map((name) => `files./etc/${name}`),
};

describe.skipIf(!ROLES)("geerlingguy's roles", () => {
  const stops = [];
  let underAnsible;
  let underBaton;

  async function converge(runner) {
    const lab = await startHosts(['tick'], { packages: runner.needs });
    const host = lab.hosts.tick;
    const mirror = await startMirror(lab);
    stops.push(() => mirror.close() && lab.stop());
    const capabilities = await host.sh("awk '/^CapBnd/ { print $2 }' /proc/1/status /proc/self/status");
    for (const set of capabilities.split('\n')) expect(BigInt(`0x${set}`) & CAP_SYS_TIME).toBe(0n);
    await host.put(join(import.meta.dirname, 'ntpsec.conf'), '/etc/systemd/system/ntpsec.service.d/lab.conf');
    for (const name of ['galaxy.yml', 'templates']) {
      await cp(join(import.meta.dirname, name), join(lab.dir, name), { recursive: true });
    }
    for (const name of NAMES) await cp(join(ROLES, name), join(lab.dir, 'roles', name), { recursive: true });

    const { stdout } = expectStatus(await runner.play(lab, PLAY), 0);
    await installObservers(host, [LEFT]);
    await host.sh(observerCall(LEFT, 'first'));
    const replacements = placeholders(lab, lab.dir);
    const first = await (await collectObservations(host, replacements))(LEFT, 'first');
    return { lab, recap: recapOf(stdout), left: comparable(LEFT, replaceAll({ first }, replacements)).first };
  }

  beforeAll(async () => {
    [underAnsible, underBaton] = await Promise.all([ANSIBLE, BATON].map(converge));
  });
  afterAll(() => Promise.all(stops.map((stop) => stop())));

  test('leave the same files, services and rules as under Ansible', () => {
    expect(underAnsible.left.files['/etc/nginx/sites-enabled/one.test.conf']).toContain('location /who');
    expect(underAnsible.left.observed.match(/ enabled active$/gm)).toHaveLength(8);
    expect(underBaton.left).toEqual(underAnsible.left);
  });

  test('count the same results', () => {
    expect(underBaton.recap).toEqual(underAnsible.recap);
  });

  // By now the roles have brought Python to Baton's host, for fail2ban.
  test.each([
    { runner: ANSIBLE, flags: [] },
    { runner: BATON, flags: [] },
    { runner: BATON, flags: ['--check'] },
  ])("leave $runner.name $flags nothing to change on Baton's host", async ({ runner, flags }) => {
    expectNoChange(await runner.play(underBaton.lab, [...PLAY, ...flags]));
  });
});
