import type { Backup } from './backup/archive.ts';
import type { Relabelling } from './labels.ts';
import type { Fitness, HostFacts, KubeNode, Member, PortState } from './model.ts';
import type { HostSettings } from './settings.ts';
import type { Patience } from './wait.ts';

/*
 * All that the cluster code does to a host. What decides and what guards is written against this, so it runs
 * unchanged on the simulator's model of k3s. A host that cannot be reached rejects with an UnreachableError, and a
 * command that fails with a TaskError.
 */

export interface EtcdStatus {
  leaderId: string | undefined;
  /** How far its log reaches. */
  index: number;
  version: string;
}

export interface Etcd {
  /** Answers without a quorum too, and on a learner. */
  status(): Promise<EtcdStatus>;
  /** Answers without a quorum too. */
  members(): Promise<Member[]>;
  /** Succeeds only on a voter that a majority has just confirmed. */
  proveQuorum(): Promise<void>;
  proveWritable(): Promise<void>;
  /** Only the leader accepts this. */
  moveLeader(id: string): Promise<void>;
  /**
   * Rejects with an EtcdRefusal if etcd says no. With `thenStop`, this host gets its tombstone and is stopped in the
   * same remote command once etcd has agreed, so a killed run cannot part the two.
   */
  removeMember(id: string, thenStop: boolean): Promise<void>;
}

export interface LocalVolume {
  name: string;
  /** As namespace/name. */
  claim: string | undefined;
  nodes: string[];
}

export interface Kubernetes {
  isReady(): Promise<boolean>;
  nodes(): Promise<KubeNode[]>;
  node(name: string): Promise<KubeNode | undefined>;
  /** When the kubelet last renewed its lease, by its own clock, in milliseconds; 0 if never. */
  heartbeat(node: string): Promise<number>;
  /** The volumes that are tied to particular Nodes. */
  localVolumes(): Promise<LocalVolume[]>;
  /** The disruption budgets that allow no eviction, as namespace/name. */
  exhaustedBudgets(): Promise<string[]>;
  /** Cordons with Baton's mark, or lifts both. */
  setCordon(node: string, cordoned: boolean): Promise<void>;
  relabel(node: string, change: Relabelling): Promise<void>;
  /** Evicts for a few seconds. Returns what still stands in the way, if anything. */
  drain(node: string): Promise<string | undefined>;
  /** Only asks for the deletion: finalizers may hold the Node. */
  deleteNode(node: string): Promise<void>;
  deleteNodePassword(node: string): Promise<void>;
  /** Frees the leader-election locks that are held under these names. */
  releaseLocks(names: readonly string[]): Promise<void>;
}

/** Times are in seconds by the host's own clock, which is also the clock of its log and of its kubelet's lease. */
export interface ServiceMoment {
  state: string;
  /** It has exited, and systemd is about to start it again. */
  crashed: boolean;
  now: number;
  startedAt: number;
}

export interface RunLock {
  /** False if the lock has been lost. */
  renew(): Promise<boolean>;
  release(): Promise<void>;
}

export interface Endpoint {
  address: string;
  port: number;
}

/** Starting and restarting do not wait; stopping does. */
export type ServiceVerb = 'enable' | 'disable' | 'start' | 'restart' | 'stop';

export interface Machine {
  /** `earlier` spares hashing and running the binary again: `binary` and `service.outdated` are taken from it. */
  facts(settings: HostSettings, earlier?: HostFacts): Promise<HostFacts>;
  fitness(dataDir: string): Promise<Fitness>;
  tryPorts(endpoints: readonly Endpoint[]): Promise<PortState[]>;
  service(): Promise<ServiceMoment>;
  /** The end of the service's log. */
  log(since: number): Promise<string>;
  /** The hash of the CA that a join address offers to this host. */
  caAt(url: string): Promise<string>;
  /** The version that a binary reports; undefined if it does not run. */
  versionOf(binary: string): Promise<string | undefined>;
  kubeconfig(facts: HostFacts): Promise<string>;
  /** This host's own member, or another one by its client URL, asked with this host's keys. */
  etcd(facts: HostFacts, endpoint?: string): Etcd;
  kubernetes(facts: HostFacts): Kubernetes;

  lockHolder(): Promise<string | undefined>;
  lock(owner: string): Promise<RunLock | { heldBy: string }>;

  /** Whole or not at all. */
  writeFile(path: string, text: string, mode: string): Promise<void>;
  removeFile(path: string): Promise<void>;
  moveFile(from: string, to: string): Promise<void>;
  linkTools(folder: string, names: readonly string[]): Promise<void>;
  /** Does nothing where there is no unit to disable or stop. */
  systemctl(verb: ServiceVerb): Promise<void>;
  /** Stops the service, discards its certificates and starts it, in one remote command. */
  rotateCertificates(facts: HostFacts): Promise<void>;
  /** Returns once the host is back, with a new connection. */
  reboot(patience: Patience): Promise<void>;
  saveSnapshot(facts: HostFacts, name: string): Promise<void>;
  /** Moves, or copies, the datastore of a stopped server to where no wipe deletes it. */
  setDatastoreAside(facts: HostFacts, how: 'move' | 'copy'): Promise<void>;
  /** Makes a stopped server the only member of its cluster. */
  resetEtcd(facts: HostFacts): Promise<void>;
  /** Copies the datastore and the keys to these files on the controller. Returns whether the snapshot is compressed. */
  exportDatastore(facts: HostFacts, to: Backup['files']): Promise<boolean>;
  /** Replaces the datastore of a stopped server, keeping the old one aside. It is then its cluster's one member. */
  importDatastore(facts: HostFacts, backup: Pick<Backup, 'files' | 'datastore' | 'zipped'>): Promise<void>;
  endPods(patience: Patience): Promise<void>;
  /** The pods' mounts, interfaces and firewall rules. */
  /** `vip` is an address that a killed kube-vip may have left on an interface. */
  removePodNetwork(vip?: string): Promise<void>;
  /** The cluster's data and the node password. The unit, the binary, the config and the token file stay. */
  eraseData(facts: HostFacts, purge: boolean): Promise<void>;
  eraseInstallation(facts: HostFacts): Promise<void>;
}

export type Reach = (host: string) => Machine;
