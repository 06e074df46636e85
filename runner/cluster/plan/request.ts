import type { ClusterSettings, ClusterView, HostView } from '../model.ts';
import type { Survey } from '../survey.ts';
import { isOutside, isRunning, isServer } from '../view.ts';

export type Operation = 'converge' | 'install' | 'extend' | 'shrink' | 'handoff' | 'replace' | 'recover' | 'uninstall';

/** Spells out the commands that refusals name, with the user's own inventory and login. */
export interface Commands {
  shipped(playbook: string, limit?: readonly string[], variables?: Record<string, string>): string;
  /** The command that installs or starts these hosts: the user's own playbook if that would do it. */
  mend(hosts: readonly string[]): string;
}

export interface WantedFiles {
  unit: string;
  config: string;
}

export interface Request {
  operation: Operation;
  settings: ClusterSettings;
  /** For each host that may be changed. */
  files: ReadonlyMap<string, WantedFiles>;
  survey: Survey;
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
  return dead && operation !== 'handoff' && !(operation === 'replace' && facts);
}

function hasRemains({ state, facts, member, node, settings }: HostView, live: boolean): boolean {
  // Of a dead host there is only what the cluster remembers.
  if (!facts) return !settings.dead || !live || Boolean(member || node);
  return state !== 'empty' || facts.role !== undefined || Boolean(facts.files.join || facts.files.token);
}

export function intentOf(operation: Operation, view: ClusterView): Intent {
  const chosen = view.hosts.filter(({ settings }) => settings.inLimit);
  const wanted = chosen.filter((host) => operation !== 'handoff' && host.settings.wanted && !removes(operation, host));
  const read = wanted.filter(({ facts }) => facts);
  const joining = read.filter(({ state }) => state !== 'member' || operation === 'replace');
  const unwanted = chosen.filter((host) => removes(operation, host) && hasRemains(host, view.live));
  // The cluster is rid of these already, so they hold nothing up.
  const uncleaned = unwanted.filter((host) => isOutside(view, host));
  return {
    leaving: unwanted.filter((host) => !uncleaned.includes(host)),
    joining,
    renewing: joining.filter(({ state, facts }) => state !== 'empty' || isRunning(facts?.service)),
    keeping: read.filter((host) => !joining.includes(host)),
    unreachable: [...wanted.filter(({ facts }) => !facts), ...uncleaned],
  };
}

export const departing = ({ leaving, renewing }: Intent) => [...leaving, ...renewing];

/** Only `converge` reconfigures: the other playbooks may lack the variables of the user's own. */
export function needsRestart({ name, facts }: HostView, { operation, files }: Request): boolean {
  const wanted = files.get(name);
  if (operation !== 'converge' || !wanted || !facts) return false;
  return facts.files.unit !== wanted.unit || facts.files.config !== wanted.config || facts.service.outdated;
}

export function usesEtcd(view: ClusterView, { wantsEtcd }: ClusterSettings): boolean {
  if (view.datastore) return view.datastore === 'etcd';
  return wantsEtcd || view.hosts.filter((host) => isServer(host) && host.settings.wanted).length > 1;
}
