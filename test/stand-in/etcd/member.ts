import { chmodSync } from 'node:fs';
import { stringify } from 'yaml';
import { randomHex } from '../config/identity.ts';
import { hostPort, loopbackOf } from '../system/addresses.ts';
import { embed, extraFlags, fatal, toFlags } from '../system/children.ts';
import { readOrCreate, write } from '../system/files.ts';
import { log } from '../system/log.ts';
import { retry } from '../system/wait.ts';
import { localUrl, peerUrl } from './client.ts';
import { joinCluster } from './join.ts';

export const memberName = (dir, node) => readOrCreate(`${dir}/db/etcd/name`, () => `${node.name}-${randomHex(4)}`);

function memberFlags({ dir, node, settings }) {
  const tls = `${dir}/tls/etcd`;
  const clientUrl = `https://${hostPort(node.address, 2379)}`;
  const metricsHosts = [loopbackOf(settings), ...(settings['etcd-expose-metrics'] ? [node.address] : [])];
  return {
    'advertise-client-urls': clientUrl,
    'initial-advertise-peer-urls': peerUrl(node.address),
    'listen-client-urls': [localUrl(settings, 2379), clientUrl],
    'listen-client-http-urls': localUrl(settings, 2382),
    'listen-metrics-urls': metricsHosts.map((host) => `http://${hostPort(host, 2381)}`),
    'listen-peer-urls': [localUrl(settings, 2380), peerUrl(node.address)],
    'cert-file': `${tls}/server-client.crt`,
    'key-file': `${tls}/server-client.key`,
    'trusted-ca-file': `${tls}/server-ca.crt`,
    'client-cert-auth': true,
    'peer-cert-file': `${tls}/peer-server-client.crt`,
    'peer-key-file': `${tls}/peer-server-client.key`,
    'peer-trusted-ca-file': `${tls}/peer-ca.crt`,
    'peer-client-cert-auth': true,
    'heartbeat-interval': 500,
    'election-timeout': 5000,
    'log-level': 'warn',
  };
}

/** Runs etcd. When its member is removed, the server leaves a tombstone and carries on without it. */
function runEtcd(dataDir, args) {
  let removed = false;
  function onLine(line) {
    if (!line.includes('took too long')) process.stderr.write(`${line}\n`);
    if (line.includes('"msg":"discovery failed"')) fatal(`etcd cluster join failed: ${JSON.parse(line).error}`);
    if (removed || !line.includes('the member has been permanently removed from the cluster')) return;
    removed = true;
    write(`${dataDir}/tombstone`, '');
    log.info('this node has been removed from the cluster please restart k3s to rejoin the cluster');
  }
  embed('etcd', [`--data-dir=${dataDir}`, ...args], { onLine, mayExit: () => removed });
}

async function testMembership(etcd, self) {
  const { isLearner, leader } = await etcd.status();
  if (isLearner) throw new Error('this server has not yet been promoted from learner to voting member');
  if (!leader) throw new Error('etcdserver: no leader');
  const found = (await etcd.members()).map(({ name = '', peerURLs }) => `${name}=${peerURLs[0]}`);
  if (!found.includes(self)) {
    throw new Error(`this server is a not a member of the etcd cluster. Found [${found.join(' ')}], expect: ${self}`);
  }
}

/** A reset is the one way for a member to take a new address. */
async function claimAddress(etcd, url) {
  const [member, ...peers] = await etcd.members();
  if (peers.length > 0) throw new Error('etcd still has more than one member');
  if (member.peerURLs[0] !== url) await etcd.move(member.ID, url);
}

/** Founds, joins, resumes or resets, and returns once this server is a voter of a cluster that has a leader. */
export async function startMember(server) {
  const { dir, node, etcd, startUp, settings } = server;
  const dataDir = `${dir}/db/etcd`;
  const name = memberName(dir, node);
  chmodSync(dataDir, 0o700);
  const self = `${name}=${peerUrl(node.address)}`;
  const cluster = startUp === 'join' ? await joinCluster(server, name) : [self];
  const announcements = {
    join: `Starting etcd to join cluster with members [${cluster.join(' ')}]`,
    resume: 'Starting etcd for existing cluster member',
  };
  log.info(announcements[startUp] ?? `Starting etcd for new cluster, cluster-reset=${startUp === 'reset'}`);
  const initial = {
    name,
    'initial-cluster': cluster,
    'initial-cluster-state': startUp === 'join' ? 'existing' : 'new',
    'force-new-cluster': startUp === 'reset',
  };
  const config = { ...initial, ...memberFlags(server) };
  write(`${dataDir}/config`, stringify(config));
  runEtcd(dataDir, [...toFlags(config), ...extraFlags(settings['etcd-arg'])]);
  await retry(
    100,
    async () => {
      if (startUp === 'reset') await claimAddress(etcd, peerUrl(node.address));
      await testMembership(etcd, self);
    },
    (message) => log.info(`Failed to test data store connection: ${message}`),
  );
  log.info('etcd data store connection OK');
  return { memberName: name, flags: etcd.apiServerFlags };
}
