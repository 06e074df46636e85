/**
 * What a server becomes, from its disk (`wal`, `tombstone`, `sqlite`), its settings (`reset`, `clusterInit`, `server`,
 * `token`, `datastore`, `noEtcd`) and whether the peer that `server` names gave its CA (`peerAnswers`).
 */
export function decideStartUp(facts) {
  const { wal, tombstone, sqlite, reset, clusterInit, server, token, datastore, noEtcd, peerAnswers } = facts;
  if (reset) return 'reset';
  if (noEtcd && !token) return 'token-required';
  if (noEtcd) return peerAnswers ? 'proxy' : 'peer-required';
  // The WAL excuses a silent peer; only then does the tombstone discard the WAL. Hence a rival with the same CA.
  if (wal && tombstone) return peerAnswers ? 'join' : 'found';
  if (wal) return 'resume';
  if (datastore) return 'external';
  if (server && token) return peerAnswers ? 'join' : 'peer-required';
  if (server && clusterInit) return 'token-required';
  if (clusterInit) return sqlite ? 'migrate' : 'found';
  return 'sqlite';
}
