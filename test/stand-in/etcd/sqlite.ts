import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { embed, toFlags } from '../system/children.ts';
import { write } from '../system/files.ts';
import { request } from '../system/http.ts';
import { log, unsupported } from '../system/log.ts';
import { retry } from '../system/wait.ts';
import { keyValuesAt } from './key-values.ts';

// `state.db` only marks that the data exists. A private etcd, off etcd's ports and folder, holds it.
// Its folder is named like SQLite's own side files, so that a copy of `state.db*` is the whole datastore.

const PORT = 2399;
const URL = `http://127.0.0.1:${PORT}`;
const marker = (dir) => `${dir}/db/state.db`;
const dataDir = (dir) => `${dir}/db/state.db-etcd`;

async function openStore(dir, options = {}) {
  if (!existsSync(dataDir(dir))) throw unsupported('a state.db without the folder state.db-etcd beside it');
  const flags = {
    'data-dir': dataDir(dir),
    'listen-client-urls': URL,
    'advertise-client-urls': URL,
    'listen-peer-urls': 'http://127.0.0.1:2400',
    'backend-batch-interval': '2ms',
    'heartbeat-interval': 50,
    'election-timeout': 250,
    'log-level': 'error',
  };
  const store = embed('etcd', toFlags(flags), options);
  await retry(100, () => request(`${URL}/health`));
  return store;
}

/** SQLite lives in k3s's own process, and stands still when that is stopped. So the writes go through this one. */
async function startRelay() {
  const relay = createServer({ noDelay: true }, (client) =>
    pipeline(client, connect({ host: '127.0.0.1', port: PORT, noDelay: true }), client, () => {}),
  );
  await once(relay.listen(PORT - 1, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${PORT - 1}`;
}

export async function startSqlite(dir) {
  if (!existsSync(marker(dir))) {
    rmSync(dataDir(dir), { recursive: true, force: true });
    mkdirSync(dataDir(dir), { recursive: true, mode: 0o700 });
    write(marker(dir), 'SQLite format 3\0', 0o644);
  }
  await openStore(dir);
  log.info('Kine available at unix://kine.sock');
  return { ...keyValuesAt(URL), flags: { 'etcd-servers': await startRelay() } };
}

/** Copies what Kubernetes stored into a new etcd. That has a WAL by now, so an interrupted copy is never resumed. */
export async function migrateFromSqlite({ dir, etcd }) {
  log.info('Migrating content from sqlite to etcd');
  let copied = false;
  const store = await openStore(dir, { mayExit: () => copied });
  for (const { key, value } of await keyValuesAt(URL).list('/registry/')) await etcd.put(key, value);
  copied = true;
  store.kill('SIGKILL');
  renameSync(marker(dir), `${marker(dir)}.migrated`);
}
