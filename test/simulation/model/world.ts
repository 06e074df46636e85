/* The model's whole state, as plain data, so that an installed cluster can be copied instead of installed again. */

export type Config = Record<string, unknown>;

/** What preflight is there to find. */
export const FLAWS = [
  'old curl',
  'no sudo',
  'slow clock',
  'no memory cgroup',
  'full disk',
  'port taken',
  'peer port blocked',
  'odd architecture',
  'no default route',
  'foreign unit',
  'runs rke2',
] as const;
export type Flaw = (typeof FLAWS)[number];

/** One life of the k3s process. Config, name and address are read once, when it starts. */
export interface Process {
  role: 'server' | 'agent';
  config: Config;
  version: string;
  name: string;
  address: string;
  startedAt: number;
  /** It has told systemd that it is ready. */
  notified: boolean;
  cluster?: Cluster;
  /** The learner that was added for it, until it has a log of its own. */
  learner?: Member;
  registered?: boolean;
  leaderlessSince?: number;
}

export interface Member {
  id: string;
  /** Empty until it has started. */
  name: string;
  address: string;
  learner: boolean;
  addedAt: number;
}

export interface Wal {
  cluster: Cluster;
  member: Member;
  /** As this log last heard. */
  members: Member[];
  index: number;
  writtenAt: number;
}

export interface Data {
  serverCa?: string;
  agentCa?: string;
  token?: string;
  wal?: Wal;
  sqlite?: Cluster;
  /** The cluster in the external datastore, once this server has been started on it. */
  external?: Cluster;
  tombstone?: boolean;
  resetFlag?: boolean;
  kubeletCertificate?: boolean;
  nodePassword?: string;
  addressCache?: { server: string; addresses: string[] };
}

export interface Host {
  name: string;
  hostname: string;
  /** On eth1, where the other nodes can reach it. */
  address: string;
  /** The first address on the interface with the default route, if that is another. k3s takes it unless told. */
  detected?: { device: string; address: string };
  /** `gone` is off, and the operator cannot bring it back. */
  power: 'on' | 'off' | 'gone';
  link: 'up' | 'no ssh' | 'cut';
  flaws: Flaw[];
  files: Record<string, string>;
  /** Its version. */
  binary?: string;
  /** The version of the binary that waits beside it. */
  staged?: string;
  linked?: boolean;
  enabled: boolean;
  /** systemd starts it again whenever it exits. */
  supervised: boolean;
  process?: Process;
  stamp?: { at: number; of: (string | undefined)[] };
  log: { at: number; line: string }[];
  data: Data;
  snapshots: number;
  lock?: { owner: string; renewedAt: number };
  /** Someone set it up to start a cluster of its own. */
  tampered?: boolean;
  /** The cluster whose data it held last. A wipe by accident does not clear this. */
  served?: Cluster;
}

export interface Node {
  name: string;
  /** The machine whose kubelet registered it last. */
  host: string;
  address: string;
  heardAt: number;
  /** By the kubelet's clock. */
  leaseAt: number;
  hasPods: boolean;
  labels: string[];
  cordoned?: boolean;
  uninitialized?: boolean;
  deleting?: boolean;
  /** The annotations by which deleting the Node removes a member. */
  annotated?: { name: string; address: string };
}

export interface Cluster {
  datastore: 'etcd' | 'sqlite' | 'external';
  /** etcd's cluster ID. A reset keeps it, and a restore does not. */
  id: string;
  /** Stands for the user's data. A reset keeps it too. */
  canary: string;
  ca: string;
  /** By the founder's clock. Its certificates are valid from then. */
  foundedAt: number;
  password: string;
  members: Member[];
  leader?: Member;
  index: number;
  nodes: Record<string, Node>;
  nodePasswords: Record<string, string>;
  /** Held by the server whose controllers act. */
  controllerLock?: { holder: string; renewedAt: number };
  blockingBudget?: string;
  byHand?: boolean;
  /** The cluster that its founder had served before. */
  splitFrom?: Cluster;
  /** The clusters whose place it took, by a reset or a restore. */
  supersedes?: Cluster[];
  /** The address that kube-vip announces, once a server has applied its manifest. */
  announced?: string;
}

export interface World {
  now: number;
  serial: number;
  hosts: Host[];
  clusters: Cluster[];
}

/** The model moves in steps of this many milliseconds, which is also systemd's delay before a restart. */
export const BEAT = 5000;
/** A load balancer's address, and one that is free for kube-vip. */
export const VIP = '10.0.0.100';
export const FREE_ADDRESS = '10.0.0.101';

export const PATHS = {
  unit: '/etc/systemd/system/k3s.service',
  config: '/etc/rancher/k3s/config.yaml',
  join: '/etc/rancher/k3s/config.yaml.d/zz-baton-join.yaml',
  token: '/etc/rancher/k3s/cluster-token',
  kubeVip: '/var/lib/rancher/k3s/server/manifests/baton-kube-vip.yaml',
};

export function freshHost(name: string, address: string): Host {
  const idle = { enabled: false, supervised: false, log: [], files: {}, data: {}, snapshots: 0 };
  return { name, hostname: name, address, power: 'on', link: 'up', flaws: [], ...idle };
}

export function hostNamed(world: World, name: string): Host {
  const host = world.hosts.find((each) => each.name === name);
  if (!host) throw new Error(`The model has no host ${name}.`);
  return host;
}

export const has = (host: Host, flaw: Flaw) => host.flaws.includes(flaw);

export const unique = (world: World) => ++world.serial;

export const clockOf = (world: World, host: Host) => world.now - (has(host, 'slow clock') ? 3_600_000 : 0);

export function log(world: World, host: Host, line: string): void {
  host.log = [...host.log.slice(-2), { at: clockOf(world, host), line }];
}
