import type { JsonObject } from '../source/value.ts';
import type { Distribution } from './distributions/table.ts';
import type { Role } from './model.ts';

/* What the user asks for. model.ts has what is found. */

export type WantedState = 'installed' | 'started' | 'stopped' | 'restarted' | 'downloaded' | 'validated';

export type Confirmation = 'destroy' | 'migrate';

/** A file beside the config and the unit. */
export interface ExtraFile {
  place: 'config' | 'server drop-ins' | 'agent drop-ins' | 'manifests' | 'pod manifests' | 'images';
  name: string;
  /** k3s reads it only when it starts. */
  restarts: boolean;
  content: { text: string } | { file: string; sha256: string } | { url: string };
}

export interface HostFile extends ExtraFile {
  path: string;
}

/** What the inventory and the playbook ask of one host. */
export interface HostSettings {
  name: string;
  /** The address by which the controller reaches it. */
  sshAddress: string;
  /** Undefined where nothing says: the host then keeps the role that it has. */
  role: Role | undefined;
  wanted: boolean;
  /** Counts only for a host that is wanted. */
  state: WantedState;
  dead: boolean;
  /** Inside `--limit` and the batch, and has not failed an earlier task. */
  inLimit: boolean;
  serverConfig: JsonObject;
  agentConfig: JsonObject;
  /** What was set before Baton took the host over. The inventory's keys go over it. */
  adopted?: JsonObject;
  extras: ExtraFile[];
  /** Further lines of the unit's two sections. */
  unitLines: { unit: string[]; service: string[] };
  /** Drain it before a restart. */
  drain: boolean;
  /** Where each key of the two is set, as file:line. */
  keyOrigins: Record<string, string>;
  /** The interface or CIDR that has its node address. */
  network: string | undefined;
  installDir: string;
  startOnBoot: boolean;
  purge: boolean;
  /** An exact version, a channel or a commit. */
  release: string;
  /** A file on the controller. */
  binary: { path: string; sha256: string } | undefined;
  releasesUrl: string;
  channelsUrl: string | undefined;
}

export interface ClusterSettings {
  /** The group or pattern that names the hosts. */
  name: string;
  distribution: Distribution;
  hosts: HostSettings[];
  wantsEtcd: boolean;
  token: string | undefined;
  registrationAddress: string | undefined;
  /** The servers announce the registration address themselves, by kube-vip. */
  kubeVip?: boolean;
  handoff: string | undefined;
  confirmed: Confirmation | undefined;
  /** Config keys that the user vouches for, though Baton does not know them. */
  extraKeys: string[];
  timeoutSeconds: number;
  /** Where the fetched kubeconfig goes, on the controller. */
  kubeconfig: string;
  /** The name of its cluster, user and context. */
  context: string;
  /** A kubeconfig of the user's to merge it into. */
  mergeInto: string | undefined;
  /** The archive that a backup writes and a restore reads, on the controller. */
  backup: string;
}
