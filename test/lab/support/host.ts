import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GenericContainer, getContainerRuntimeClient, type StartedTestContainer } from 'testcontainers';
import { insideContainer } from './engine.ts';
import type { Network } from './network.ts';
import { IMAGE_SOURCES, labSetting } from './paths.ts';
import { packageLayer } from './prepare.ts';
import { outputOf, type Result, run } from './run.ts';

export type Init = keyof typeof INITS;

/** `seed` is the folder of keys and passwords that the host takes at its first boot. */
export type HostSpec = {
  name: string;
  address: string;
  network: Network;
  seed: string;
  kubernetes: boolean;
  init: Init;
  packages: string[];
};

const INITS = {
  systemd: {
    powerButton: 'SIGRTMIN+3',
    booted: 'test ! -e /run/nologin && systemctl is-active --quiet systemd-user-sessions',
  },
  openrc: { powerButton: 'SIGUSR2', booted: 'test -e /run/openrc/started/sshd' },
};
const KUBERNETES_PROGRAMS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubelet'];
const ROOT_ENVIRONMENT = ['PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin', 'HOME=/root'];
const BOOT_SECONDS = 120;
const SHUTDOWN_SECONDS = 10;
const DROP_RULES = ['PREROUTING -i eth0', 'OUTPUT -o eth0'];

class HostContainer extends GenericContainer {
  constructor({ name, address, network, seed, kubernetes, init, packages }: HostSpec) {
    super(labSetting('IMAGE'));
    const mounts = {
      '/.lab/boot.sh': join(IMAGE_SOURCES, 'boot.sh'),
      '/.lab/openrc.sh': join(IMAGE_SOURCES, 'openrc.sh'),
      '/.lab/seed': seed,
    };
    if (packages.length > 0) mounts['/.lab/layer'] = packageLayer(packages);
    if (kubernetes) {
      mounts['/opt/stand-in/bin/node'] = process.execPath;
      mounts['/opt/stand-in/bin/kubectl'] = join(labSetting('KUBERNETES'), 'kubectl');
      mounts['/opt/stand-in/kubernetes'] = labSetting('KUBERNETES');
      for (const program of KUBERNETES_PROGRAMS) {
        mounts[`/opt/stand-in/bin/${program}`] = join(labSetting('KUBERNETES'), 'latest', program);
      }
      // containerd's overlays cannot lie on the engine's own.
      this.createOpts.Volumes = { '/var/lib': {} };
    }
    this.withHostname(name)
      .withPrivilegedMode()
      .withNetworkMode(network.name)
      .withBindMounts(Object.entries(mounts).map(([target, source]) => ({ source, target, mode: 'ro' })))
      .withCommand(['/opt/stand-in/bin/unshare', '--cgroup', 'sh', '/.lab/boot.sh', address, network.gateway, init]);
    this.createOpts.NetworkingConfig = {
      EndpointsConfig: { [network.name]: { IPAMConfig: { IPv4Address: address } } },
    };
    this.createOpts.StopSignal = INITS[init].powerButton;
  }
}

/** One machine of the lab. Its methods reach it from behind, never by SSH or through Baton. */
export class LabHost {
  readonly name: string;
  readonly address: string;
  #spec: HostSpec;
  #started?: StartedTestContainer;

  constructor(spec: HostSpec) {
    this.name = spec.name;
    this.address = spec.address;
    this.#spec = spec;
  }

  async exec(script: string, { stdin }: { stdin?: string | Buffer } = {}): Promise<Omit<Result, 'output'>> {
    const { Id, State } = await (await this.#container()).inspect();
    if (!State.Running) throw new Error(`${this.name} is powered off`);
    const shell = ['env', '-i', ...ROOT_ENVIRONMENT, 'sh', '-c', script];
    const { status, stdout, stderr } = await run([...insideContainer(Id, State.Pid), ...shell], { stdin });
    return { status, stdout, stderr };
  }

  async sh(script: string, options?: { stdin?: string | Buffer }): Promise<string> {
    return outputOf(await this.exec(script, options), `On ${this.name}, \`${script}\``);
  }

  /** Copies a file with its mode, making the folders above it. */
  async put(localPath: string, remotePath: string) {
    const mode = ((await stat(localPath)).mode & 0o777).toString(8);
    const target = `'${remotePath.replaceAll("'", `'\\''`)}'`;
    await this.sh(`install -D -m ${mode} /dev/null ${target} && cat >${target}`, { stdin: await readFile(localPath) });
  }

  /** Shuts down in order and starts again. */
  async reboot() {
    await (await this.#container()).stop({ t: SHUTDOWN_SECONDS });
    await this.powerOn();
  }

  /** Pulls the plug: nothing gets to say goodbye, to its peers either. */
  async powerOff() {
    await this.sh('ip link set eth0 down');
    await (await this.#container()).stop({ t: 0 });
  }

  async powerOn() {
    await (await this.#container()).start();
    await this.#awaitBoot();
  }

  /** Boots a fresh disk under the same name, address and host key. */
  async reimage() {
    await this.remove();
    this.#started = await new HostContainer(this.#spec).start();
    await this.#awaitBoot();
  }

  /** Silently drops every packet to or from the host, until `reconnect` or a boot. */
  async cutOff() {
    await this.sh(DROP_RULES.map((rule) => `iptables -w -t raw -I ${rule} -j DROP`).join(' && '));
  }

  async reconnect() {
    await this.sh(DROP_RULES.map((rule) => `iptables -w -t raw -D ${rule} -j DROP`).join(' && '));
  }

  async remove() {
    await this.#started?.stop();
    this.#started = undefined;
  }

  async #container() {
    if (!this.#started) throw new Error(`${this.name} has been removed`);
    return (await getContainerRuntimeClient()).container.getById(this.#started.getId());
  }

  /** Waits for logins to be accepted, not for every unit: a server without quorum never finishes starting. */
  async #awaitBoot() {
    const check = `test -e /run/sshd.pid && ${INITS[this.#spec.init].booted}`;
    const deadline = Date.now() + BOOT_SECONDS * 1000;
    try {
      while ((await this.exec(check)).status !== 0) {
        if (Date.now() > deadline) throw new Error(`sshd was not up after ${BOOT_SECONDS} s`);
        await sleep(150);
      }
    } catch (cause) {
      const log = await (await this.#container()).logs({ stdout: true, stderr: true });
      throw new Error(`${this.name} did not boot\n${log}`, { cause });
    }
  }
}
