import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { panic } from '../system/children.ts';
import { log } from '../system/log.ts';
import { retry } from '../system/wait.ts';
import { peerUrl } from './client.ts';

const TRY_AGAIN = /too many learner members|unhealthy cluster/;

async function attempt({ dir, node, peer, etcd }, name) {
  const members = await retry(
    1000,
    async () => JSON.parse(await peer.call('/db/info', { as: 'server' })).members,
    (message) => log.info(`Waiting to retrieve etcd cluster member list: ${message}`),
  );
  // A member that never started has no name, and so no hyphen to cut it at. It may be an earlier attempt of ours.
  if (members.some((member) => !member.name)) {
    await panic('slice bounds out of range [:-1]', 'github.com/k3s-io/k3s/pkg/etcd.(*ETCD).join');
  }
  if (members.some((member) => member.name !== name && member.name.replace(/-[^-]*$/, '') === node.name)) {
    rmSync(`${dir}/db/etcd/name`);
    throw new Error('duplicate node name found, please use a unique name for this node');
  }

  const url = peerUrl(node.address);
  const cluster = members.map((member) => `${member.name}=${member.peerURLs[0]}`);
  const self = `${name}=${url}`;
  if (cluster.includes(self)) return cluster;
  log.info(`Adding member ${self} to etcd cluster [${cluster.join(' ')}]`);
  const voters = members.filter((member) => !member.isLearner).flatMap((member) => member.clientURLs ?? []);
  const add = ['member', 'add', name, '--learner', `--peer-urls=${url}`, '--command-timeout=20s', '--write-out=json'];
  await etcd.etcdctl(add, voters);
  return [...cluster, self];
}

/** Adds this server as a learner, and returns the `NAME=URL` of every member. */
export async function joinCluster(server, name) {
  for (;;) {
    try {
      return await attempt(server, name);
    } catch (error) {
      if (!TRY_AGAIN.test(error.message)) throw new Error(`etcd cluster join failed: ${error.message}`);
      log.info(`Waiting for other members to finish joining etcd cluster: ${error.message}`);
    }
    await sleep(1000);
  }
}
