import { existsSync, rmSync } from 'node:fs';
import { embed, toFlags } from '../system/children.ts';
import { write } from '../system/files.ts';
import { request } from '../system/http.ts';
import { log } from '../system/log.ts';
import { retry } from '../system/wait.ts';

const URL = 'http://127.0.0.1:2399';

/** `state.db` only marks that the data exists. A private etcd, off etcd's ports and folder, holds it. */
export async function startSqlite(dir) {
  const dataDir = `${dir}/db/stand-in-state`;
  if (!existsSync(`${dir}/db/state.db`)) {
    rmSync(dataDir, { recursive: true, force: true });
    write(`${dir}/db/state.db`, 'SQLite format 3\0', 0o644);
  }
  const flags = {
    'data-dir': dataDir,
    'listen-client-urls': URL,
    'advertise-client-urls': URL,
    'listen-peer-urls': 'http://127.0.0.1:2400',
    'heartbeat-interval': 50,
    'election-timeout': 250,
    'log-level': 'error',
  };
  embed('etcd', toFlags(flags));
  await retry(100, () => request(`${URL}/health`));
  log.info('Kine available at unix://kine.sock');
  return { flags: { 'etcd-servers': URL } };
}
