import { sha256 } from './files/hash.ts';
import type { DataFacts, HostObservation, Member } from './model.ts';

export const caHash = (certificate: string) => sha256(certificate.trim());

/** A rival can have the same CA, if it grew from a copy of the keys, so the etcd cluster ID counts too. */
function agree(a: DataFacts, b: DataFacts): boolean {
  if (a.ca && b.ca && a.ca !== b.ca) return false;
  if (a.wal && b.wal) return a.wal.clusterId === b.wal.clusterId;
  return a === b || (a.external && b.external) || !(holdsDatastore(a) && holdsDatastore(b));
}

export const holdsDatastore = (data: DataFacts) => Boolean(data.wal || data.sqlite || data.external);

interface Witness {
  name: string;
  data: DataFacts;
  /** The members, if it has a quorum. */
  peers: Member[] | undefined;
  /** How far its log reaches. */
  index: number;
  /** It names another server, as one that founded a cluster by itself does not. */
  joined: boolean;
  /** It votes, and it or another of its members names no server. */
  besideFounder?: boolean;
  /** Baton made it the primary. */
  appointed: boolean;
}

const entryFor = (a: Witness, b: Witness) => a.peers?.find(({ id }) => id === b.data.wal?.memberId);

const lists = (a: Witness, b: Witness) => entryFor(a, b) !== undefined;

/** Both IDs follow from the founder's address, so one that founds again there differs only in its member's name. */
function passesFor(a: Witness, b: Witness): boolean {
  const listed = entryFor(a, b)?.name;
  return Boolean(listed && b.data.wal?.memberName && listed !== b.data.wal.memberName);
}

/**
 * A server that names no other may have founded anew under the old IDs. One that its cluster does not list is then
 * no removed member, and holds the real data. Only a tombstone proves the removal.
 */
const mayHaveRefounded = (a: Witness, b: Witness) =>
  a.besideFounder === true && b.data.wal !== undefined && !b.data.tombstone && !lists(a, b);

/** A reset carries the log on, while a cluster that was founded anew starts from nothing. */
function hasDropped(a: Witness, b: Witness): boolean {
  if (!a.peers || lists(a, b) || a.index < b.index) return false;
  return lists(b, a) || (a.appointed && mayHaveRefounded(a, b));
}

/** A reset keeps the cluster ID, so servers that it dropped can come back and form a quorum of their own. */
const together = (a: Witness, b: Witness) =>
  agree(a.data, b.data) &&
  !passesFor(a, b) &&
  !passesFor(b, a) &&
  !mayHaveRefounded(a, b) &&
  !mayHaveRefounded(b, a) &&
  (!a.peers || !b.peers || (lists(a, b) && lists(b, a)));

/**
 * The hosts that belong to another cluster than the one which most hosts belong to. Which side is the real one is
 * only a suggestion: the run stops either way, until the user names the hosts to discard.
 */
export function rivalsAmong(hosts: ReadonlyMap<string, HostObservation>, distrusted: ReadonlySet<string>): Set<string> {
  const heard = [...hosts].flatMap(([name, host]): Witness[] => {
    if (!('facts' in host) || !(host.facts.data.ca || holdsDatastore(host.facts.data))) return [];
    const peers = host.health?.voting ? host.health.members : undefined;
    return [
      {
        name,
        data: host.facts.data,
        peers,
        index: host.health?.index ?? 0,
        joined: host.facts.pointer.server !== undefined,
        appointed: Boolean(host.facts.pointer.primary?.since),
      },
    ];
  });
  const founders = heard.filter(({ peers, joined }) => peers && !joined);
  const known = heard.map((each) => ({
    ...each,
    besideFounder: founders.some((founder) => lists(each, founder) && together(each, founder)),
  }));
  const servers = known.filter(({ data }) => holdsDatastore(data) && !data.tombstone);
  // Naming a minority of a working cluster's servers does not make it the rival.
  const named = new Set(servers.flatMap(({ name, data }) => (distrusted.has(name) ? (data.wal?.memberId ?? []) : [])));
  const isOutvoted = (voters: Member[]) => 2 * voters.filter(({ id }) => named.has(id)).length <= voters.length;
  const trusted = servers.filter(
    ({ name, peers }) => !distrusted.has(name) || (peers && isOutvoted(peers.filter(({ learner }) => !learner))),
  );
  const candidates = trusted.length > 0 ? trusted : servers;
  // A server without a quorum may seem to go with both sides, and would hide that there are two.
  const partisans = candidates.filter((server) => servers.some((other) => !together(server, other)));
  const [reference] = (partisans.length > 0 ? partisans : candidates)
    .map((server) => ({
      ...server,
      droppedOthers: Number(servers.some((other) => agree(server.data, other.data) && hasDropped(server, other))),
      support: known.filter((other) => together(server, other)).length,
      size: server.peers?.length ?? (server.joined ? 2 : 1),
    }))
    .sort((a, b) => b.droppedOthers - a.droppedOthers || b.support - a.support || b.size - a.size);
  return new Set(reference && known.filter((other) => !together(reference, other)).map(({ name }) => name));
}

export function describeIdentity({ ca, wal, sqlite }: DataFacts): string {
  const datastore = wal ? `, etcd cluster ${BigInt(wal.clusterId).toString(16)}` : sqlite ? ', SQLite' : '';
  return `CA ${ca?.slice(0, 12) ?? 'missing'}${datastore}`;
}
