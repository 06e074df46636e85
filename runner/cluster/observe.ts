import { BatonError, UnreachableError } from '../source/errors.ts';
import { orNothing } from './errors.ts';
import { holdsDatastore, rivalsAmong } from './identity.ts';
import type { Machine, Reach } from './machine.ts';
import type { HostFacts, HostObservation, Observation, ServerHealth } from './model.ts';
import type { ClusterSettings, HostSettings } from './settings.ts';
import { disables, joinedAsControlPlane } from './split-roles.ts';
import { isRunning } from './view.ts';

type Hosts = Observation['hosts'];

interface Scope {
  /** Hosts whose word on the cluster's identity does not count. */
  distrusted: ReadonlySet<string>;
  /** For a second look: the first one, and the hosts to read again. The others are taken as they were. */
  again?: { earlier: Hosts; hosts: ReadonlySet<string> };
}

/** Reads the cluster's hosts, whatever `--limit` says, and writes nothing. */
export async function observe(
  reach: Reach,
  settings: ClusterSettings,
  { distrusted, again }: Scope,
): Promise<Observation> {
  const entries = settings.hosts.map(async (host): Promise<[string, HostObservation]> => {
    const earlier = again?.earlier.get(host.name);
    if (earlier && !again?.hosts.has(host.name)) return [host.name, earlier];
    return [host.name, await observeHost(reach(host.name), host, factsIn(earlier))];
  });
  const hosts = new Map(await Promise.all(entries));
  const rivals = rivalsAmong(hosts, distrusted);
  // A server without etcd does not say which etcd it uses, and a rival with the same keys would let it in.
  const rivalKeys = [...rivals].flatMap((name) => {
    const data = factsIn(hosts.get(name))?.data;
    return data?.wal ? data.ca : [];
  });
  for (const [name, host] of hosts) {
    const facts = factsIn(host);
    if (facts && joinedAsControlPlane(facts) && rivalKeys.includes(facts.data.ca)) hosts.set(name, { facts });
  }
  const own = new Map([...hosts].filter(([name]) => !rivals.has(name)));
  const [nodes, answering] = await Promise.all([
    readNodes(reach, own),
    settings.hosts.some(({ dead }) => dead) ? unreadButAnswering(reach, own) : [],
  ]);
  return { hosts, nodes, answering };
}

export const factsIn = (host: HostObservation | undefined) => (host && 'facts' in host ? host.facts : undefined);

async function observeHost(machine: Machine, settings: HostSettings, earlier?: HostFacts): Promise<HostObservation> {
  try {
    const facts = await machine.facts(settings, earlier);
    const isServer = holdsDatastore(facts.data) || joinedAsControlPlane(facts);
    const serving = isServer && isRunning(facts.service) && !facts.data.tombstone;
    return { facts, health: serving ? await readHealth(machine, facts) : undefined };
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    const place = error.position ? ` (${error.position.file}:${error.position.line})` : '';
    return {
      problem: { message: error.message + place, remedy: error.remedy, answers: !(error instanceof UnreachableError) },
    };
  }
}

export async function readHealth(machine: Machine, facts: HostFacts): Promise<ServerHealth> {
  const etcd = facts.data.wal && machine.etcd(facts);
  // The quorum is proved first, so the member list after it is current.
  const [voting = false, status, members, apiReady = false] = await Promise.all([
    orNothing(etcd?.proveQuorum().then(() => true)),
    orNothing(etcd?.status()),
    orNothing(etcd?.members()),
    disables(facts.config, 'apiserver') ? false : orNothing(machine.kubernetes(facts).isReady()),
  ]);
  return { voting, apiReady, members, ...status };
}

async function readNodes(reach: Reach, hosts: Hosts): Promise<Observation['nodes']> {
  for (const [name, host] of hosts) {
    if ('problem' in host || !host.health?.apiReady) continue;
    const nodes = await orNothing(reach(name).kubernetes(host.facts).nodes());
    if (nodes) return nodes;
  }
  return undefined;
}

/** The members whose hosts cannot be read, but whose etcd still answers its peers. Such a host is not dead. */
async function unreadButAnswering(reach: Reach, hosts: Hosts): Promise<string[]> {
  const read = [...hosts].flatMap(([name, host]) => ('facts' in host ? { name, ...host } : []));
  const asker = read.find(({ health }) => health?.members);
  const unread = asker?.health?.members?.filter(({ id }) => !read.some(({ facts }) => facts.data.wal?.memberId === id));
  const answers = (unread ?? []).map(async ({ id, clientUrl }) => {
    const status = asker && clientUrl && (await orNothing(reach(asker.name).etcd(asker.facts, clientUrl).status()));
    return status ? [id] : [];
  });
  return (await Promise.all(answers)).flat();
}
