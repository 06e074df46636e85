import { createHash } from 'node:crypto';
import type { DataFacts, HostObservation } from './model.ts';

export const caHash = (certificate: string) => createHash('sha256').update(certificate.trim()).digest('hex');

/** A rival can have the same CA, if it grew from a copy of the keys, so the etcd cluster ID counts too. */
function agree(a: DataFacts, b: DataFacts): boolean {
  if (a.ca && b.ca && a.ca !== b.ca) return false;
  if (a.wal && b.wal) return a.wal.clusterId === b.wal.clusterId;
  return a === b || !(holdsDatastore(a) && holdsDatastore(b));
}

export const holdsDatastore = (data: DataFacts) => Boolean(data.wal || data.sqlite);

/**
 * The hosts that belong to another cluster than the one which most hosts belong to. Which side is the real one is
 * only a suggestion: the run stops either way, until the user names the hosts to discard.
 */
export function rivalsAmong(hosts: ReadonlyMap<string, HostObservation>, distrusted: ReadonlySet<string>): Set<string> {
  const known = [...hosts].flatMap(([name, host]) =>
    'facts' in host && (host.facts.data.ca || holdsDatastore(host.facts.data))
      ? { name, data: host.facts.data, size: host.health?.members?.length ?? 0 }
      : [],
  );
  const servers = known.filter(({ data }) => holdsDatastore(data) && !data.tombstone);
  const trusted = servers.filter(({ name }) => !distrusted.has(name));
  const [reference] = (trusted.length > 0 ? trusted : servers)
    .map((server) => ({ ...server, support: known.filter(({ data }) => agree(server.data, data)).length }))
    .sort((a, b) => b.support - a.support || b.size - a.size);
  return new Set(reference && known.filter(({ data }) => !agree(reference.data, data)).map(({ name }) => name));
}

export function describeIdentity({ ca, wal, sqlite }: DataFacts): string {
  const datastore = wal ? `, etcd cluster ${BigInt(wal.clusterId).toString(16)}` : sqlite ? ', SQLite' : '';
  return `CA ${ca?.slice(0, 12) ?? 'missing'}${datastore}`;
}
