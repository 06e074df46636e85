import { randomUUID } from 'node:crypto';
import { appendFile, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Init, LabHost } from './host.ts';
import { createNetwork } from './network.ts';
import { labSetting } from './paths.ts';
import { outputOf, run } from './run.ts';

export type { LabHost };

export type Lab = {
  hosts: Record<string, LabHost>;
  /** An empty folder for the test's own files. */
  dir: string;
  /** A home folder whose .ssh holds `keyFile` and `knownHostsFile`. */
  home: string;
  keyFile: string;
  knownHostsFile: string;
  /** What sudo asks of the user `guarded`. */
  sudoPassword: string;
  /** The controller's address, as the hosts see it. */
  gateway: string;
  hostVars(name: string): Record<string, string | number>;
  stop(): Promise<void>;
};

/** Writes a key pair and returns its public half. */
async function makeKey(file: string): Promise<string> {
  outputOf(await run(['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file]), 'ssh-keygen');
  return (await readFile(`${file}.pub`, 'utf8')).trim();
}

/**
 * With `kubernetes` hosts can run pods. With OpenRC as `init`, their shell and tools are BusyBox's.
 * `packages` must have been fetched before the lab was entered, by `packageLayer`.
 */
export type HostOptions = { kubernetes?: boolean; init?: Init; packages?: string[] };

/** Boots one Debian host for each name, on a network of their own. */
export async function startHosts(
  names: string[],
  { kubernetes = false, init = 'systemd', packages = [] }: HostOptions = {},
): Promise<Lab> {
  // Outside the lab, say so before testcontainers goes looking for an engine.
  labSetting('IMAGE');
  const network = await createNetwork();
  const root = await mkdtemp(join(tmpdir(), 'hosts-'));
  const home = join(root, 'home');
  const lab: Lab = {
    hosts: {},
    dir: join(root, 'work'),
    home,
    keyFile: join(home, '.ssh/id_ed25519'),
    knownHostsFile: join(home, '.ssh/known_hosts'),
    sudoPassword: randomUUID(),
    gateway: network.gateway,
    hostVars: (name) => ({
      ansible_host: lab.hosts[name].address,
      ansible_port: 22,
      ansible_ssh_private_key_file: lab.keyFile,
      ansible_ssh_common_args: `-F /dev/null -o UserKnownHostsFile=${lab.knownHostsFile}`,
    }),
    async stop() {
      await Promise.all(Object.values(lab.hosts).map((host) => host.remove()));
      await network.remove();
      await rm(root, { recursive: true });
    },
  };
  await mkdir(lab.dir);
  await mkdir(join(home, '.ssh'), { recursive: true, mode: 0o700 });
  const loginKey = await makeKey(lab.keyFile);

  for (const [index, name] of names.entries()) {
    const address = network.address(index);
    const seed = join(root, `seed-${index}`);
    await mkdir(seed, { mode: 0o700 });
    await writeFile(join(seed, 'authorized_keys'), `${loginKey}\n`);
    await writeFile(join(seed, 'passwords'), `guarded:${lab.sudoPassword}\n`);
    await appendFile(lab.knownHostsFile, `${address},${name} ${await makeKey(join(seed, 'ssh_host_ed25519_key'))}\n`);
    lab.hosts[name] = new LabHost({ name, address, network, seed, kubernetes, init, packages });
  }

  const boots = await Promise.allSettled(Object.values(lab.hosts).map((host) => host.reimage()));
  const failure = boots.find((boot) => boot.status === 'rejected');
  if (!failure) return lab;
  await lab.stop();
  throw failure.reason;
}
