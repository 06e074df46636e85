import { cpSync, existsSync, rmSync } from 'node:fs';
import { startMember } from '../etcd/member.ts';
import { restoreSnapshot } from '../etcd/restore.ts';
import { unixTime, write } from '../system/files.ts';
import { log } from '../system/log.ts';
import { writeBootstrap, writeTokens } from './bootstrap.ts';
import { ensureCertificates } from './pki.ts';
import { forgetApiServers } from './split-roles.ts';
import { loadBootstrap } from './stored-bootstrap.ts';

const flagFile = (dir) => `${dir}/db/reset-flag`;

export const clearResetFlag = (dir) => rmSync(flagFile(dir), { force: true });

/** Refuses what no reset can start from, before anything is written. */
export function checkResetFlags(dir, settings) {
  const { 'cluster-reset': reset, 'cluster-reset-restore-path': snapshot } = settings;
  if (snapshot && !reset) {
    throw new Error('invalid flag use; --cluster-reset required with --cluster-reset-restore-path');
  }
  if (reset && settings.server) {
    throw new Error(
      'cannot perform cluster-reset while server URL is set - remove server from configuration before resetting',
    );
  }
  // `token-file` does not count here.
  if (snapshot && !settings.token && !existsSync(`${dir}/token`)) {
    throw new Error(`${dir}/token does not exist, please pass --token to complete the restoration`);
  }
}

/** Whatever is on disk, newer or not, gives way to the datastore's secrets. */
async function takeStoredSecrets(server) {
  const { dir } = server;
  const files = await loadBootstrap(server.etcd, server.passwords.server);
  if (!files) return;
  const backup = `${dir}/tls-${unixTime()}`;
  log.info(`Cluster reset: backing up certificates directory to ${backup}`);
  cpSync(`${dir}/tls`, backup, { recursive: true });
  log.warning('Updating bootstrap data on disk from datastore');
  writeBootstrap(dir, files);
  await ensureCertificates(server);
  writeTokens(dir, server.passwords);
}

/** Makes this server the only member, with its own data or a snapshot's. The token is tried only after that. */
export async function resetCluster(server) {
  const { dir, settings } = server;
  const snapshot = settings['cluster-reset-restore-path'];
  if (snapshot) {
    await restoreSnapshot(server, snapshot);
  } else if (existsSync(flagFile(dir))) {
    throw new Error(
      `Managed etcd cluster membership was previously reset, please remove the cluster-reset flag and start k3s normally. If you need to perform another cluster reset, you must first manually delete the file at ${flagFile(dir)}`,
    );
  }
  rmSync(`${dir}/db/etcd/name`, { force: true });
  write(flagFile(dir), '');
  await startMember(server);
  await forgetApiServers(server.etcd);
  await takeStoredSecrets(server);
  log.info(
    `Managed etcd cluster membership has been reset, restart without --cluster-reset flag now. Backup and delete \${datadir}/server/db on each peer etcd server and rejoin the nodes`,
  );
}
