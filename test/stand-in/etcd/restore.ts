import { mkdirSync, statSync } from 'node:fs';
import { run, toFlags } from '../system/children.ts';
import { moveAside } from '../system/files.ts';
import { log, unsupported } from '../system/log.ts';
import { tool } from '../system/paths.ts';
import { peerUrl } from './client.ts';

/** The old data is moved before the snapshot is read, so a damaged one leaves the server without any. */
export async function restoreSnapshot({ dir, node }, path) {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) throw new Error(`etcd: snapshot path does not exist: ${path}`);
  if (file.isDirectory()) throw new Error(`etcd: snapshot path must be a file, not a directory: ${path}`);
  if (path.endsWith('.zip')) throw unsupported('compressed snapshots');

  const dataDir = `${dir}/db/etcd`;
  mkdirSync(dataDir, { recursive: true });
  log.info(`Pre-restore etcd database moved to ${moveAside(dataDir, 'old')}`);
  const flags = {
    'data-dir': dataDir,
    name: node.name,
    'initial-advertise-peer-urls': peerUrl(node.address),
    'initial-cluster': `${node.name}=${peerUrl(node.address)}`,
    // The cluster ID is a hash of this and the peer URL. A founder has etcd's default here.
    'initial-cluster-token': '',
  };
  await run(tool('etcdutl'), ['snapshot', 'restore', path, ...toFlags(flags)]);
}
