import type { Backup } from '../backup/archive.ts';
import { MANAGED_LINE } from '../files/config.ts';
import { hasExternalDatastore } from '../guards/founding.ts';
import type { ClusterView, HostView } from '../model.ts';
import type { ClusterSettings, HostFile, WantedState } from '../settings.ts';
import type { Survey } from '../survey.ts';
import { isOutside, isRunning, isServer } from '../view.ts';

export type Operation =
  | 'converge'
  | 'install'
  | 'extend'
  | 'shrink'
  | 'handoff'
  | 'replace'
  | 'recover'
  | 'uninstall'
  | 'rotate_certs'
  | 'reboot'
  | 'backup'
  | 'restore'
  | 'kubeconfig';

/** These leave the membership as it is. */
const KEEPS_MEMBERS: Operation[] = ['handoff', 'rotate_certs', 'reboot', 'backup', 'kubeconfig'];
/** These leave the members themselves as they are, too. */
const TOUCHES_NO_SERVICE: Operation[] = ['handoff', 'backup', 'kubeconfig'];

const RESTING: WantedState[] = ['stopped', 'downloaded', 'validated'];

/** Spells out the commands that refusals name, with the user's own inventory and login. */
export interface Commands {
  shipped(playbook: string, limit?: readonly string[], variables?: Record<string, string>): string;
  /** The command that installs or starts these hosts: the user's own playbook if that would do it. */
  mend(hosts: readonly string[]): string;
}

export interface WantedFiles {
  unit: string;
  config: string;
  extras: HostFile[];
}

export interface Request {
  operation: Operation;
  settings: ClusterSettings;
  /** For each host that may be changed. */
  files: ReadonlyMap<string, WantedFiles>;
  survey: Survey;
  /** What is to be restored. It is gone from the plan that is made once that has happened. */
  backup?: Backup | undefined;
  /** Every API server that the agents knew was gone, and this run has joined another. */
  newApi?: boolean | undefined;
  commands: Commands;
  now: number;
}

/** What an operation means for each host. Only hosts inside the limit appear. */
export interface Intent {
  /** To end up outside the cluster, with something still to remove. */
  leaving: HostView[];
  /** To be installed, and so not a member yet, or to be replaced. */
  joining: HostView[];
  /** The joiners whose earlier life has to be cleared away first. */
  renewing: HostView[];
  /** Members that are to stay and run. */
  keeping: HostView[];
  /** Hosts whose `k3s_state` asks for less than a running node. */
  resting: HostView[];
  /** Cannot be read, and is to be installed, kept, or only cleaned. */
  unreachable: HostView[];
}

/** Only these take a host's word for nothing, and discard the cluster that it holds if that is not the others'. */
export const discardsRivals = (operation: Operation) => operation === 'replace' || operation === 'uninstall';

function removes(operation: Operation, { settings: { wanted, dead }, facts, state }: HostView): boolean {
  if (operation === 'shrink' || operation === 'uninstall') return true;
  if (operation === 'converge') return dead || !wanted;
  if (operation === 'replace' && state === 'rival' && !wanted) return true;
  // What answers under a dead host's name is the machine that replaces it.
  return dead && !KEEPS_MEMBERS.includes(operation) && !(operation === 'replace' && facts);
}

function hasRemains({ state, facts, member, node, settings }: HostView, live: boolean): boolean {
  // Of a dead host there is only what the cluster remembers.
  if (!facts) return !settings.dead || !live || Boolean(member || node);
  return (
    state !== 'empty' ||
    facts.role !== undefined ||
    Boolean(facts.files.join || facts.files.token || facts.files.config?.startsWith(MANAGED_LINE))
  );
}

export function intentOf(operation: Operation, view: ClusterView): Intent {
  const chosen = view.hosts.filter(({ settings }) => settings.inLimit);
  const wanted = chosen.filter(
    (host) => !TOUCHES_NO_SERVICE.includes(operation) && host.settings.wanted && !removes(operation, host),
  );
  const resting = wanted.filter(({ facts, settings }) => facts && RESTING.includes(settings.state));
  const read = wanted.filter((host) => host.facts && !resting.includes(host));
  const absent = read.filter(({ state }) => state !== 'member' || operation === 'replace');
  const joining = KEEPS_MEMBERS.includes(operation) ? [] : absent;
  const unwanted = chosen.filter((host) => removes(operation, host) && hasRemains(host, view.live));
  // The cluster is rid of these already, so they hold nothing up.
  const uncleaned = unwanted.filter((host) => isOutside(view, host));
  return {
    leaving: unwanted.filter((host) => !uncleaned.includes(host)),
    joining,
    renewing: joining.filter(({ state, facts }) => state !== 'empty' || isRunning(facts?.service)),
    keeping: read.filter((host) => !absent.includes(host)),
    resting,
    unreachable: [...wanted.filter(({ facts }) => !facts), ...uncleaned],
  };
}

export const departing = ({ leaving, renewing }: Intent) => [...leaving, ...renewing];

export function usesEtcd(view: ClusterView, { wantsEtcd }: ClusterSettings): boolean {
  if (view.datastore) return view.datastore === 'etcd';
  if (view.hosts.some((host) => isServer(host) && hasExternalDatastore(host))) return false;
  const servers = view.hosts.filter((host) => isServer(host) && host.settings.wanted);
  return wantsEtcd || servers.length > 1 || servers.some(({ only }) => only);
}
