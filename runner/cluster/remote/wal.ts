import { TaskError } from '../../source/errors.ts';
import { dataPaths } from '../distributions/paths.ts';
import { decode } from './etcd-messages.ts';

/** Enough for the first two records of any segment. */
export const WAL_HEAD_BYTES = 96;

const LENGTH_BYTES = 8;

/**
 * Who a server is, from the head of a segment of etcd's write-ahead log, so that a stopped server can be asked too.
 * A frame is a little-endian length and a record padded to 8 bytes. The second record names member and cluster.
 */
export function identityInWal(head: Buffer, dataDir: string): { memberId: string; clusterId: string } {
  try {
    const second = LENGTH_BYTES + Math.ceil(head.readUInt32LE(0) / 8) * 8;
    const start = second + LENGTH_BYTES;
    const { metadata } = decode('WalRecord', head.subarray(start, start + head.readUInt32LE(second)));
    if (metadata) return metadata;
  } catch {
    // Reported below, like a record that holds no identity.
  }
  throw new TaskError('Its etcd write-ahead log is damaged: it does not say which cluster it belongs to.', {
    remedy: `If the other servers are healthy, stop its service, move ${dataPaths(dataDir).etcd} away and run this again.`,
  });
}
