import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startHosts } from './support/hosts.ts';
import { chooseK3s } from './support/k3s-download.ts';
import { startReleaseServer } from './support/release-server.ts';
import { run } from './support/run.ts';

let lab;
let host;

beforeAll(async () => {
  lab = await startHosts(['tick'], { kubernetes: true });
  host = lab.hosts.tick;
});
afterAll(() => lab?.stop());

function ssh(user, command, { stdin = '', seconds = 30 } = {}) {
  const vars = lab.hostVars('tick');
  const options = [...vars.ansible_ssh_common_args.split(' '), '-i', vars.ansible_ssh_private_key_file];
  const strict = ['-oBatchMode=yes', '-oStrictHostKeyChecking=yes', `-oConnectTimeout=${seconds}`];
  return run(['ssh', ...options, ...strict, `${user}@${vars.ansible_host}`, command], { stdin });
}

describe('a host', () => {
  test('runs systemd with no failed unit, and has no Python', async () => {
    expect(await host.sh('systemctl is-system-running --wait')).toBe('running');
    expect(await host.sh('find /usr/bin /usr/local/bin -name "python*"')).toBe('');
  });

  test('lets ops use sudo freely, and guarded only with the password', async () => {
    expect((await ssh('ops', 'sudo -n id -un')).stdout).toBe('root\n');
    expect((await ssh('guarded', 'sudo -n id -un')).stderr).toContain('password is required');
    expect((await ssh('guarded', 'sudo -S id -un', { stdin: `${lab.sudoPassword}\n` })).stdout).toBe('root\n');
  });

  test.runIf(process.env.BATON_LAB_PID)('has a default route that ends at a controller with none', async () => {
    expect(await host.sh('ip route show default')).toContain(`via ${lab.gateway}`);
    expect(await run(['ip', 'route', 'show', 'default'])).toMatchObject({ status: 0, stdout: '' });
    const links = JSON.parse((await run(['ip', '-json', '-details', 'link', 'show', 'up'])).stdout);
    const others = links.filter((link) => !link.master && link.linkinfo?.info_kind !== 'bridge');
    expect(others.map((link) => link.ifname)).toEqual(['lo']);
  });

  test("cannot change the machine's kernel settings", async () => {
    expect((await host.exec('test -w /proc/sys/vm/swappiness')).status).toBe(1);
    expect((await host.exec('test -w /proc/sys/net/ipv4/ip_forward')).status).toBe(0);
  });

  test('is silent while cut off', async () => {
    await host.cutOff();
    expect((await ssh('root', 'true', { seconds: 1 })).stderr).toContain('timed out');
    await host.reconnect();
    expect((await ssh('root', 'true')).status).toBe(0);
  });

  const powerCycle = () => host.powerOff().then(() => host.powerOn());
  test.each([
    { event: 'a reboot', happen: () => host.reboot(), left: '/etc/mark\n/var/lib/mark\n' },
    { event: 'a power cut', happen: powerCycle, left: '/etc/mark\n/var/lib/mark\n' },
    { event: 'a reimage', happen: () => host.reimage(), left: '' },
  ])('keeps its name, address and key through $event', async ({ happen, left }) => {
    await host.sh('touch /etc/mark /run/mark /var/lib/mark');
    const bootId = () => host.sh('cat /proc/sys/kernel/random/boot_id');
    const before = await bootId();
    await happen();
    expect(await bootId()).not.toBe(before);
    expect((await ssh('ops', 'hostname; ls /etc/mark /run/mark /var/lib/mark')).stdout).toBe(`tick\n${left}`);
  });
});

describe('the download of k3s', () => {
  const version = 'v1.34.3+k3s1';

  test.each([
    { when: 'the checksum matches', wrongChecksum: [], chosen: /\/k3s-[0-9a-f]{64}$/ },
    { when: 'the checksum is wrong', wrongChecksum: [version], chosen: /^stand-in$/ },
  ])('gives $chosen when $when', async ({ wrongChecksum, chosen }) => {
    const binary = join(lab.dir, 'k3s');
    await writeFile(binary, 'a release');
    const catalogue = { releases: { [version]: binary }, channels: { stable: version }, wrongChecksum };
    const server = await startReleaseServer(lab, catalogue);
    const env = { BATON_LAB_K3S_API_URL: server.apiUrl, BATON_LAB_K3S_GITHUB_URL: server.githubUrl };
    expect(await chooseK3s(env, lab.dir)).toMatch(chosen);
    expect(await host.sh(`curl -fsS ${server.githubUrl}/releases/download/v1.34.3%2Bk3s1/k3s`)).toBe('a release');
    await server.stop();
  });
});
