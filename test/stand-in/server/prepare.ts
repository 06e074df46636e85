import { existsSync } from 'node:fs';
import { randomHex } from '../config/identity.ts';
import { configuredToken, parseToken, trustServer } from '../config/token.ts';
import { connectExternal } from '../etcd/external.ts';
import { startSqlite } from '../etcd/sqlite.ts';
import { moveAside, readIfPresent } from '../system/files.ts';
import { log, unsupported, wrap } from '../system/log.ts';
import { importBootstrap, settlePasswords, storedPassword } from './bootstrap.ts';
import { criticalSettings, mismatches } from './critical-settings.ts';
import { ensureCertificates } from './pki.ts';
import { decideStartUp } from './start-up.ts';
import { awaitBootstrap, DIFFERENT_TOKEN, loadBootstrap, saveBootstrap } from './stored-bootstrap.ts';

const REFUSALS = {
  'token-required': () => new Error('K3S_TOKEN is required to join a cluster'),
  'peer-required': (peerError) => peerError,
};

async function compareSettings(settings, agentToken) {
  const peer = await trustServer(settings.server, agentToken);
  const theirs = JSON.parse(await peer.call('/v1-k3s/config', { as: 'node' }));
  const differing = mismatches(criticalSettings(settings), theirs);
  for (const name of differing) log.warning(`critical configuration mismatched: ${name}`);
  if (differing.length > 0) throw new Error('critical configuration value mismatch between servers');
}

const fetchBootstrap = async (peer) => JSON.parse(await peer.call('/v1-k3s/server-bootstrap', { as: 'server' }));

/** A server that has data needs no peer, but its token must be the data's. */
async function reconcile(dir, peer, token) {
  const files =
    peer &&
    (await fetchBootstrap(peer).catch(({ message }) => log.warning(`Unable to reconcile with datastore: ${message}`)));
  if (files) importBootstrap(dir, files);
  if (!storedPassword(dir) || !existsSync(`${dir}/tls/server-ca.key`)) {
    throw unsupported('recovery of tls/ and cred/ from the datastore');
  }
  if (token && parseToken(token).password !== storedPassword(dir)) throw new Error(DIFFERENT_TOKEN);
}

/** Without embedded etcd the datastore is up first, and is where the secrets come from. It and the token suffice. */
async function prepareFromDatastore(server, startUp, token, agentToken) {
  const { dir, settings } = server;
  const datastore = await (startUp === 'sqlite' ? startSqlite(dir) : connectExternal(settings['datastore-endpoint']));
  const password = token ? parseToken(token).password : (storedPassword(dir) ?? randomHex(16));
  const load = startUp === 'sqlite' ? loadBootstrap : awaitBootstrap;
  importBootstrap(dir, (await load(datastore, password)) ?? []);
  await ensureCertificates(server);
  const passwords = settlePasswords(dir, password, agentToken);
  await saveBootstrap(datastore, { dir, passwords });
  return { startUp, passwords, datastore };
}

/** Decides how to start, and puts the cluster's secrets on disk. */
export async function prepare({ dir, node, settings }) {
  const token = await configuredToken(settings, 'token');
  const agentToken = await configuredToken(settings, 'agent-token');
  let peer;
  let peerError;
  try {
    if (settings.server && token) peer = await trustServer(settings.server, token);
  } catch (error) {
    peerError = error;
  }
  const disk = {
    wal: existsSync(`${dir}/db/etcd/member/wal`),
    tombstone: existsSync(`${dir}/db/etcd/tombstone`),
    sqlite: existsSync(`${dir}/db/state.db`),
  };
  const startUp = decideStartUp({
    ...disk,
    reset: settings['cluster-reset'],
    clusterInit: settings['cluster-init'],
    server: settings.server,
    datastore: settings['datastore-endpoint'],
    noEtcd: settings['disable-etcd'],
    token,
    peerAnswers: Boolean(peer),
  });
  if (REFUSALS[startUp]) throw REFUSALS[startUp](peerError);

  const ownToken = token || readIfPresent(`${dir}/token`)?.trim();
  if (['sqlite', 'external'].includes(startUp)) {
    return prepareFromDatastore({ dir, node, settings }, startUp, ownToken, agentToken);
  }
  if (disk.wal) log.info('Managed etcd cluster bootstrap already complete and initialized');
  const joins = ['join', 'proxy'].includes(startUp);
  const hasData = disk.wal || (disk.sqlite && !joins);
  if (hasData && startUp !== 'reset') {
    await reconcile(dir, peer, token);
  } else if (joins) {
    log.info('Managed etcd cluster not yet initialized');
    await compareSettings(settings, agentToken || token).catch(wrap('failed to validate server configuration'));
    importBootstrap(dir, await fetchBootstrap(peer));
  } else if (startUp === 'found') {
    log.info('Managed etcd cluster initializing');
  }
  if (disk.tombstone && startUp !== 'proxy') {
    log.info('tombstone file has been detected, removing data dir to rejoin the cluster');
    moveAside(`${dir}/db/etcd`, 'backup');
  }
  await ensureCertificates({ dir, node, settings });
  return { startUp, peer, passwords: settlePasswords(dir, ownToken, agentToken) };
}
