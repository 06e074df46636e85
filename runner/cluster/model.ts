import type { JsonObject } from '../source/value.ts';
import type { HostSettings } from './settings.ts';

export type Role = 'server' | 'agent';

/** What a server may run by itself. */
export type Part = 'etcd' | 'control-plane';

export type InitName = 'systemd' | 'openrc';

/** How a host finds its cluster, and whether it is the primary. */
export interface Pointer {
  server?: string | undefined;
  /** The address is a load balancer or VIP, not a server's own. */
  fixed?: boolean | undefined;
  primary?: Claim | undefined;
  /** Its own address, pinned when it joined. */
  nodeIp?: string | undefined;
  /** It is a server, and has the cluster's token for agents in a file of Baton's. */
  agentToken?: boolean | undefined;
}

/** A server's hold on `cluster-init`. */
export interface Claim {
  /** Of two holders, left by an interrupted hand-off or a dead primary that came back, the later one counts. */
  since: number;
  /** The etcd member, or else the Node, that handed the role over. */
  from?: string | undefined;
}

export interface ServiceFacts {
  /** systemd's ActiveState: a service that is still starting, or that crashes again and again, is "activating". */
  state: string;
  enabled: boolean;
  /** The binary, the unit or the config is not what the service was started with. */
  outdated: boolean;
}

export interface DataFacts {
  /** The SHA-256 of the cluster's CA certificate. */
  ca?: string | undefined;
  /** `writtenAt` is in seconds by the host's clock. */
  wal?:
    | {
        memberId: string;
        memberName?: string | undefined;
        clusterId: string;
        writtenAt: number;
      }
    | undefined;
  /** It has been reset to one member, and not started since. */
  reset: boolean;
  sqlite: boolean;
  /** It is a server that has been started on a datastore elsewhere. */
  external: boolean;
  tombstone: boolean;
  /** The cluster has let this host's kubelet in at least once. */
  admitted: boolean;
  token?: string | undefined;
}

/** What another installer's unit adds to the config files. */
export interface ForeignSetup {
  flags: JsonObject;
  fromEnvironment: JsonObject;
  /** The variables that stand for no key. */
  environment: [name: string, value: string][];
  environmentFiles: Map<string, string>;
}

export interface HostFacts {
  hostname: string;
  machine: string;
  addresses: { device: string; address: string }[];
  /** The interface with the default route. */
  routeDevice: string | undefined;
  /** How many seconds its clock is ahead of the controller's. */
  clockAhead: number;
  missingTools: string[];
  /** Those of kubectl, crictl and ctr that the host does not have. */
  unlinkedTools: string[];
  /** Other kinds of Kubernetes on the host. */
  otherKinds: string[];
  /** systemd, unless this says otherwise. */
  init?: InitName;
  /** The name of the unit that runs it, or that is going to. */
  unitName: string;
  /** Set while that unit is still another installer's. */
  foreign: ForeignSetup | undefined;
  /** Further units, and one whose command Baton cannot read. They may hold settings or data that it cannot see. */
  foreignUnits: string[];
  /** The role in the unit, if there is one. */
  role: Role | undefined;
  files: Partial<Record<'unit' | 'config' | 'join' | 'token', string | undefined>>;
  /** The small files in its config folder, by path. */
  texts: Map<string, string>;
  /** The SHA-256 of those of its extra files that are there. */
  hashes: Map<string, string>;
  /** The password with which agents join, if a server has one beside the cluster's token. */
  agentToken: string | undefined;
  /** The config file merged with its drop-ins. */
  config: JsonObject;
  /** What the drop-ins that are not Baton's set. */
  userDropIns: JsonObject;
  pointer: Pointer;
  dataDir: string;
  binary: { path: string; version?: string | undefined; commit?: string | undefined; sha256?: string | undefined };
  /** A certificate is near its end, and a restart would renew it. */
  certificatesDue?: boolean;
  service: ServiceFacts;
  data: DataFacts;
}

/** What decides whether k3s can run on a host that does not have it yet. */
export interface Fitness {
  /** TCP ports in use. */
  listening: number[];
  cgroupVersion: 1 | 2;
  cgroups: string[];
  freeBytes: number;
}

/** A closed port is one that the host refuses at once: nothing listens, but no firewall drops the packets. */
export type PortState = 'open' | 'closed' | 'blocked';

/** etcd's IDs are 64-bit, so they are kept as decimal text. */
export interface Member {
  id: string;
  /** Empty until the member has started. */
  name: string;
  address: string;
  clientUrl: string | undefined;
  learner: boolean;
}

export interface KubeNode {
  name: string;
  addresses: string[];
  ready: boolean;
  /** Why it is not ready, in the kubelet's words. */
  reason: string;
  unschedulable: boolean;
  cordonedByBaton: boolean;
  /** As name=value. */
  labels: string[];
  /** As name=value:Effect, or name:Effect. */
  taints: string[];
  /** Tainted until a cloud controller has seen to it, so no pod is scheduled there. */
  uninitialized: boolean;
}

/** What a running server says. */
export interface ServerHealth {
  /** Its etcd member has just served a read that needs a quorum. */
  voting: boolean;
  apiReady: boolean;
  leaderId?: string | undefined;
  index?: number;
  version?: string;
  members?: Member[] | undefined;
}

/** Why a host could not be read. */
export interface Problem {
  message: string;
  remedy?: string | undefined;
  /** SSH works, and something after it does not, such as sudo. */
  answers: boolean;
}

export type HostObservation = { facts: HostFacts; health?: ServerHealth | undefined } | { problem: Problem };

export interface Observation {
  hosts: Map<string, HostObservation>;
  /** Undefined when no API server answers. */
  nodes: KubeNode[] | undefined;
  /** The IDs of members that answer though their hosts cannot be read. Asked only if some host is called dead. */
  answering: string[];
}

export type HostState = 'member' | 'empty' | 'half-joined' | 'removed' | 'reimaged' | 'rival' | 'unknown';

/** One host as the inventory, its disk, Kubernetes and etcd see it together. */
export interface HostView {
  name: string;
  settings: HostSettings;
  state: HostState;
  /** Undefined exactly when the state is unknown; `problem` then says why. */
  facts?: HostFacts | undefined;
  problem?: Problem | undefined;
  health?: ServerHealth | undefined;
  /** The role that it has in the cluster, or else the one it is to get. */
  role: Role;
  wantedRole: Role;
  /** Set for a server with a split role. */
  only?: Part | undefined;
  nodeName: string;
  /** Where the other nodes reach it. */
  address: string;
  /** What it would be if it joined now. A member may be something else. */
  joinsAs: { nodeName: string; address: string; only?: Part | undefined };
  member?: Member | undefined;
  node?: KubeNode | undefined;
  voting: boolean;
  /** A server whose datastore and API answer, as far as it has them, or an agent that runs and has a Node. */
  healthy: boolean;
}

export interface ClusterView {
  hosts: HostView[];
  /** Undefined while no server holds data. */
  datastore: 'etcd' | 'sqlite' | 'external' | undefined;
  /** Some server is healthy, so members and Nodes are known and current. */
  live: boolean;
  members: Member[];
  nodes: KubeNode[];
  leaderId: string | undefined;
  answering: string[];
  token: string | undefined;
}

export interface Refusal {
  cause: string;
  remedy: string;
  /** The remedy takes a run of its own, which a rival would stop. */
  takesRun?: boolean;
}
