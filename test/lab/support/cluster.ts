import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse, stringify } from 'yaml';
import { splitWords } from '../../../runner/connection/words.ts';
import { baton } from './baton.ts';
import type { Init } from './host.ts';
import { type Lab, startHosts } from './hosts.ts';
import { type K3sUnderTest, k3sUnderTest } from './k3s.ts';
import { labSetting, PROJECT } from './paths.ts';
import { prepareForRealBinary } from './real-host.ts';
import { type ReleaseServer, startReleaseServer } from './release-server.ts';
import { outputOf, run } from './run.ts';

const FIRST_NODE = join(PROJECT, 'test/cases/first-node');

/** Written out here, not taken from the product, so that a wrong path there fails a test. */
const LAYOUTS = {
  k3s: { configDir: '/etc/rancher/k3s', dataDir: '/var/lib/rancher/k3s' },
  k8e: { configDir: '/etc/k8e', dataDir: '/var/lib/k8e' },
};

/** Every server start costs seconds of both cores, so some tests run only in `npm run test:full`. */
export const FULL = process.env.BATON_LAB_FULL === '1';

export async function eventually(what: string, condition: () => Promise<unknown>, seconds = 120) {
  const deadline = Date.now() + seconds * 1000;
  while (!(await condition().catch(() => false))) {
    if (Date.now() > deadline) throw new Error(`Waited ${seconds} s in vain for ${what}`);
    await sleep(500);
  }
}

/** Lab hosts with an inventory, and ways to look at their cluster that do not go through Baton. */
export class TestCluster {
  /** Each host's variables, and the group's. A change takes effect at the next run. */
  hosts = {};
  vars = {};
  group = 'k3s_cluster';
  /** Added to every command. */
  flags: string[] = [];
  readonly program: string;
  readonly configDir: string;
  readonly dataDir: string;
  kubeconfig: string;

  private constructor(
    readonly lab: Lab,
    readonly k3s: K3sUnderTest,
    readonly releases: ReleaseServer,
    readonly init: Init,
  ) {
    this.program = k3s.distribution;
    ({ configDir: this.configDir, dataDir: this.dataDir } = LAYOUTS[k3s.distribution]);
    this.kubeconfig = join(lab.dir, '.baton/inventory.kubeconfig');
  }

  static async start(
    hosts: Record<string, object>,
    vars: object = { ansible_user: 'ops' },
    moreReleases = {},
    binary?: string,
    init: Init = 'systemd',
  ) {
    const [lab, k3s] = await Promise.all([
      startHosts(Object.keys(hosts), { kubernetes: true, init }),
      k3sUnderTest(binary),
    ]);
    const releases = await startReleaseServer(lab, {
      program: k3s.distribution,
      releases: { ...moreReleases, [k3s.version]: k3s.binary, 'v1.0.0+k3s1': k3s.binary },
      channels: { stable: k3s.version },
      wrongChecksum: ['v1.0.0+k3s1'],
    });
    const cluster = new TestCluster(lab, k3s, releases, init);
    cluster.hosts = hosts;
    const pause = k3s.kind === 'real' &&
      k3s.distribution === 'k3s' && { k3s_agent: { 'pause-image': 'lab.test/busybox:1' } };
    const source = { k3s_github_url: releases.githubUrl, k3s_api_url: releases.apiUrl };
    cluster.vars = { ...source, ...pause, k3s_distribution: k3s.distribution, k3s_timeout: 180, ...vars };
    await Promise.all(Object.keys(hosts).map((name) => cluster.prepare(name)));
    return cluster;
  }

  /** The playbook and the inventory of test/cases/first-node, with nothing added but the way to the lab's hosts. */
  static async startFirstNodeCase() {
    const { hosts, vars } = parse(await readFile(join(FIRST_NODE, 'inventory.yml'), 'utf8')).all.children.kubernetes;
    const cluster = await TestCluster.start(hosts, vars);
    cluster.group = 'kubernetes';
    cluster.flags = ['-e', `k3s_release_version=${cluster.k3s.version}`];
    await copyFile(join(FIRST_NODE, 'site.yml'), join(cluster.lab.dir, 'site.yml'));
    return cluster;
  }

  async stop() {
    await this.releases.stop();
    await this.lab.stop();
  }

  private async prepare(name: string) {
    if (this.k3s.kind === 'real') await prepareForRealBinary(this.lab.hosts[name], this.program, this.dataDir);
  }

  async reimage(name: string) {
    await this.lab.hosts[name].reimage();
    await this.prepare(name);
  }

  /** `line` is what follows `baton run`, without the inventory. */
  run(line: string, options = {}) {
    const [playbook, ...rest] = splitWords(line);
    return this.type(['run', playbook, '-i', 'inventory.yml', ...this.flags, ...rest], options);
  }

  /** Runs the command that a refusal has printed, exactly as printed. */
  follow({ stderr }: { stderr: string }, ...more: string[]) {
    const command = /^\s*baton (run .*)$/m.exec(stderr)?.[1];
    if (!command) throw new Error(`This names no command:\n${stderr}`);
    return this.type([...splitWords(command), ...more]);
  }

  async type(args: string[], options = {}) {
    await this.writeInventory();
    return baton(this.lab, args, { echo: process.env.BATON_LAB_ECHO === '1', ...options });
  }

  async writeInventory() {
    const hosts = Object.entries(this.hosts).map(([name, vars]) => [name, { ...this.lab.hostVars(name), ...vars }]);
    const inventory = { all: { children: { [this.group]: { hosts: Object.fromEntries(hosts), vars: this.vars } } } };
    await writeFile(join(this.lab.dir, 'inventory.yml'), stringify(inventory));
  }

  sh(name: string, script: string, options = {}) {
    return this.lab.hosts[name].sh(script, options);
  }

  /** From the controller, with the kubeconfig that Baton has fetched. */
  async kubectl(args: string[], stdin?: string) {
    const flags = [
      '--kubeconfig',
      this.kubeconfig,
      '--cache-dir',
      join(this.lab.home, 'cache'),
      '--request-timeout=20s',
    ];
    return outputOf(
      await run([join(labSetting('KUBERNETES'), 'kubectl'), ...flags, ...args], { stdin }),
      `kubectl ${args}`,
    );
  }

  async get(path: string) {
    return JSON.parse(await this.kubectl(['get', '--raw', path]));
  }

  async create(path: string, object: object) {
    return JSON.parse(await this.kubectl(['create', '--raw', path, '-f', '-'], JSON.stringify(object)));
  }

  async nodes(): Promise<string[]> {
    return (await this.get('/api/v1/nodes')).items.map(({ metadata }) => metadata.name).sort();
  }

  etcdctl(name: string, args: string) {
    const tls = `${this.dataDir}/server/tls/etcd`;
    const keys = `--cacert ${tls}/server-ca.crt --cert ${tls}/client.crt --key ${tls}/client.key`;
    return this.sh(name, `/opt/stand-in/bin/etcdctl --endpoints https://localhost:2379 ${keys} ${args}`);
  }

  /** The hosts whose members this server's etcd lists. */
  async members(name: string): Promise<string[]> {
    const { members } = JSON.parse(await this.etcdctl(name, 'member list -w json'));
    return members.map((member) => (member.name ?? '').replace(/-[0-9a-f]{8}$/, '')).sort();
  }

  async makeLeader(name: string, servers: string[]) {
    const statusOf = async (server: string) => (await this.etcdctl(server, 'endpoint status')).split(', ');
    const [, id] = await statusOf(name);
    for (const server of servers) {
      const [, , , , leads] = await statusOf(server);
      if (leads === 'true' && server !== name) await this.etcdctl(server, `move-leader ${id}`);
    }
  }

  caOf(name: string) {
    return this.sh(name, `sha256sum <${this.dataDir}/agent/server-ca.crt`);
  }

  /** A shell word for the ID of the service's process, whatever its unit is called. Empty if there is none. */
  get mainPid() {
    return this.init === 'openrc'
      ? `$(cat /run/openrc/options/${this.program}*/child_pid 2>/dev/null)`
      : `$(systemctl show --value -p MainPID '${this.program}*' | grep -m1 '^[1-9]')`;
  }

  /** Changes whenever the service starts. */
  runOf(name: string) {
    return this.sh(name, `echo ${this.mainPid}`);
  }

  /** The keys of the drop-in that says how the host joins. */
  async joinKeys(name: string) {
    return parse(await this.sh(name, `cat ${this.configDir}/config.yaml.d/zz-baton-join.yaml`));
  }

  urlOf(name: string) {
    return `https://${this.lab.hosts[name].address}:6443`;
  }

  /** Everything that a run could have written on the hosts and the controller, leaving out what k3s itself churns. */
  async fingerprint() {
    const script = `find /etc /usr/local /root /home ${this.dataDir}/server/db/snapshots -exec stat -c '%n %s %a %y' {} + 2>&1 | sort
      ls ${this.dataDir} 2>&1; echo ${this.mainPid}`;
    const hosts = await Promise.all(Object.keys(this.hosts).map((name) => this.sh(name, script).catch(() => 'off')));
    return [...hosts, await readFile(this.kubeconfig, 'utf8').catch(() => 'no kubeconfig')];
  }
}
