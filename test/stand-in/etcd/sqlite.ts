import { existsSync, renameSync, rmSync } from 'node:fs';
import { embed, toFlags } from '../system/children.ts';
import { write } from '../system/files.ts';
import { request, requestJson } from '../system/http.ts';
import { log } from '../system/log.ts';
import { retry } from '../system/wait.ts';
import { keyValues } from './key-values.ts';

// `state.db` only marks that the data exists. A private etcd, off etcd's ports and folder, holds it.

const URL = 'http://127.0.0.1:2399';
const marker = (dir) => `${dir}/db/state.db`;
const dataDir = (dir) => `${dir}/db/stand-in-state`;

async function openStore(dir, options = {}) {
  const flags = {
    'data-dir': dataDir(dir),
    'listen-client-urls': URL,
    'advertise-client-urls': URL,
    'listen-peer-urls': 'http://127.0.0.1:2400',
    'heartbeat-interval': 50,
    'election-timeout': 250,
    'log-level': 'error',
  };
  const store = embed('etcd', toFlags(flags), options);
  await retry(100, () => request(`${URL}/health`));
  return store;
}

export async function startSqlite(dir) {
  if (!existsSync(marker(dir))) {
    rmSync(dataDir(dir), { recursive: true, force: true });
    write(marker(dir), 'SQLite format 3\0', 0o644);
  }
  await openStore(dir);
  log.info('Kine available at unix://kine.sock');
  return { flags: { 'etcd-servers': URL } };
}

/** Copies what Kubernetes stored into a new etcd. That has a WAL by now, so an interrupted copy is never resumed. */
export async function migrateFromSqlite({ dir, etcd }) {
  log.info('Migrating content from sqlite to etcd');
  let copied = false;
  const store = await openStore(dir, { mayExit: () => copied });
  const source = keyValues((route, json, timeoutMs) => requestJson(`${URL}/v3/${route}`, { json, timeoutMs }));
  for (const { key, value } of await source.list('/registry/')) await etcd.put(key, value);
  copied = true;
  store.kill('SIGKILL');
  renameSync(marker(dir), `${marker(dir)}.migrated`);
}
