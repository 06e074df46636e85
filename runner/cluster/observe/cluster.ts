import type { Shell } from '../../connection/shell.ts';
import { BatonError } from '../../source/errors.ts';
import type { Distribution } from '../distributions/table.ts';
import { rivalsAmong } from '../identity.ts';
import type { ClusterSettings, HostFacts, HostObservation, HostSettings, Observation, ServerHealth } from '../model.ts';
import { Etcd } from '../remote/etcd.ts';
import { Kubernetes } from '../remote/kubernetes.ts';
import { readHost } from './host.ts';
import { isRunning } from './setup.ts';

export type Reach = (host: string) => Shell;

interface Scope {
  /** Hosts whose word on the cluster's identity does not count. */
  distrusted: ReadonlySet<string>;
  /** For a second look: the first one, and the hosts to read again. The others are taken as they were. */
  again?: { earlier: Observation['hosts']; hosts: ReadonlySet<string> };
}

/** Reads the cluster's hosts, whatever `--limit` says, and writes nothing. */
export async function observe(
  reach: Reach,
  settings: ClusterSettings,
  { distrusted, again }: Scope,
): Promise<Observation> {
  const { distribution } = settings;
  const entries = settings.hosts.map(async (host): Promise<[string, HostObservation]> => {
    const earlier = again?.earlier.get(host.name);
    if (earlier && !again?.hosts.has(host.name)) return [host.name, earlier];
    return [host.name, await observeHost(reach(host.name), distribution, host, factsIn(earlier))];
  });
  const hosts = new Map(await Promise.all(entries));
  const rivals = rivalsAmong(hosts, distrusted);
  for (const [name, host] of hosts) {
    if ('problem' in host || !host.health?.apiReady || rivals.has(name)) continue;
    const nodes = await orNothing(new Kubernetes(reach(name), distribution, host.facts).nodes());
    if (nodes) return { hosts, nodes };
  }
  return { hosts, nodes: undefined };
}

export const factsIn = (host: HostObservation | undefined) => (host && 'facts' in host ? host.facts : undefined);

async function observeHost(
  shell: Shell,
  distribution: Distribution,
  settings: HostSettings,
  earlier: HostFacts | undefined,
): Promise<HostObservation> {
  try {
    const facts = await readHost(shell, distribution, settings, earlier);
    const serving = isRunning(facts.service.state) && (facts.data.wal || facts.data.sqlite) && !facts.data.tombstone;
    return { facts, health: serving ? await readHealth(shell, distribution, facts) : undefined };
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    return { problem: error.message };
  }
}

export async function readHealth(shell: Shell, distribution: Distribution, facts: HostFacts): Promise<ServerHealth> {
  const etcd = facts.data.wal && new Etcd(shell, facts.dataDir);
  // The quorum is proved first, so the member list after it is current.
  const [voting = false, leaderId, members, apiReady = false] = await Promise.all([
    orNothing(etcd?.proveQuorum().then(() => true)),
    orNothing(etcd?.leaderId()),
    orNothing(etcd?.members()),
    orNothing(new Kubernetes(shell, distribution, facts).isReady()),
  ]);
  return { voting, apiReady, leaderId, members };
}

/** A question that gets no answer is a finding, not a failure. */
export async function orNothing<T>(question: Promise<T> | undefined): Promise<T | undefined> {
  try {
    return await question;
  } catch (error) {
    if (error instanceof BatonError) return undefined;
    throw error;
  }
}
