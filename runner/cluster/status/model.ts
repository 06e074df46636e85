import type { ClusterView, HostState, Role } from '../model.ts';
import type { Commands, WantedFiles } from '../plan/request.ts';
import type { Certificate } from '../remote/certificates.ts';
import type { ClusterSettings } from '../settings.ts';

export interface EtcdDetails {
  version: string | undefined;
  hasLeader: boolean;
  /** Of the whole cluster, as far as this member knows. */
  alarms: { memberId: string; alarm: string }[];
}

/** What only a status asks of a host. */
export interface Inspection {
  certificates: Certificate[];
  /** Undefined where no etcd runs. */
  etcd?: EtcdDetails | undefined;
  lockHolder?: string | undefined;
  /** The last minutes of the service's log, where that may explain something. */
  log?: string | undefined;
}

/** All that a status is worked out from. */
export interface Evidence {
  view: ClusterView;
  settings: ClusterSettings;
  inspections: ReadonlyMap<string, Inspection>;
  files: ReadonlyMap<string, WantedFiles>;
  commands: Commands;
  now: number;
}

/** In the order in which they are best mended. */
export const KINDS = [
  'locked',
  'rival',
  'no-cluster',
  'no-quorum',
  'unreadable',
  'unreachable',
  'dead',
  'foreign',
  'stray-unit',
  'etcd-alarm',
  'stopped',
  'not-starting',
  'not-voting',
  'api-down',
  'member-without-node',
  'nameless-learner',
  'removed',
  'reimaged',
  'half-joined',
  'absent',
  'no-node',
  'not-ready',
  'uninitialized',
  'cordoned',
  'two-primaries',
  'join-address',
  'unwanted',
  'stranger',
  'certificate',
  'not-enabled',
  'versions',
  'drift',
] as const;

export type Kind = (typeof KINDS)[number];

/* From here on, the shape of `baton status --json`, which schemas/status.json describes. */

export type Remedy = {
  remedy: string;
  command?: string | undefined;
  /** The host on which root is to run the command. Without it, the command is for the controller. */
  runOn?: string | undefined;
};

export type Finding = Remedy & {
  kind: Kind;
  /** Only a problem makes the cluster unhealthy. */
  severity: 'problem' | 'notice';
  /** The names of the rows that it is about. */
  hosts: string[];
  cause: string;
};

export type Row = {
  name: string;
  state: HostState | 'stranger';
  role: Role;
  address: string | null;
  primary: boolean;
  service: string | null;
  node: { name: string; ready: boolean; cordoned: boolean; initialized: boolean } | null;
  member: { id: string; name: string | null; learner: boolean; leader: boolean; voting: boolean | null } | null;
  version: string | null;
  drift: boolean;
  certificatesExpire: string | null;
};

export type ClusterStatus = {
  cluster: string;
  healthy: boolean;
  time: string;
  datastore: 'etcd' | 'sqlite' | 'external' | null;
  ca: string | null;
  api: boolean;
  etcd: {
    clusterId: string;
    version: string | null;
    voters: number | null;
    voting: number;
    failuresTolerated: number;
  } | null;
  hosts: Row[];
  findings: Finding[];
};
