import type { ClusterSettings, ClusterView, HostView } from '../model.ts';
import { isRunning } from '../observe/setup.ts';

export type Operation = 'converge' | 'install' | 'extend' | 'shrink' | 'handoff' | 'replace' | 'uninstall';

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
  /** To be installed or kept, but cannot be read. */
  unreachable: HostView[];
}

function removes(operation: Operation, { wanted, dead }: HostView['settings']): boolean {
  if (operation === 'shrink' || operation === 'uninstall') return true;
  if (operation === 'converge') return dead || !wanted;
  return dead && operation !== 'handoff';
}

function hasRemains({ state, facts, member, node, settings }: HostView, live: boolean): boolean {
  // Of a dead host there is only what the cluster remembers.
  if (!facts) return !settings.dead || !live || Boolean(member || node);
  return state !== 'empty' || facts.role !== undefined || Boolean(facts.files.join || facts.files.token);
}

export function intentOf(operation: Operation, view: ClusterView): Intent {
  const chosen = view.hosts.filter(({ settings }) => settings.inLimit);
  const wanted = chosen.filter(
    ({ settings }) => operation !== 'handoff' && settings.wanted && !removes(operation, settings),
  );
  const read = wanted.filter(({ facts }) => facts);
  const joining = read.filter(({ state }) => state !== 'member' || operation === 'replace');
  return {
    leaving: chosen.filter((host) => removes(operation, host.settings) && hasRemains(host, view.live)),
    joining,
    renewing: joining.filter(({ state, facts }) => state !== 'empty' || isRunning(facts?.service.state ?? 'inactive')),
    keeping: read.filter((host) => !joining.includes(host)),
    unreachable: wanted.filter(({ facts }) => !facts),
  };
}

export const departing = ({ leaving, renewing }: Intent) => [...leaving, ...renewing];
