import { joinAddress, lacksApi, lacksEtcd } from './config.ts';
import { lead, noticeRemoval, quorumOf } from './etcd.ts';
import { apiServersOf, reachesDatastore, runControllers, runKubelet, servesApi } from './kubernetes.ts';
import { connects, serverAt } from './network.ts';
import { join, tokenRefusal } from './startup.ts';
import { exit, launch } from './systemd.ts';
import { BEAT, type Host, log, type Process, type World } from './world.ts';

const EXITS_WITHOUT_LEADER_AFTER = 3 * BEAT;

/** All that the hosts do by themselves in five seconds. */
export function beat(world: World): void {
  for (const cluster of world.clusters) {
    const quorum = quorumOf(world, cluster);
    if (quorum.length === 0) continue;
    if (cluster.datastore === 'etcd') lead(world, cluster, quorum);
    runControllers(world, cluster, quorum);
  }
  for (const host of world.hosts) {
    if (!host.supervised) continue;
    const { process } = host;
    const lastWords = process && (process.role === 'server' ? runServer : runAgent)(world, host, process);
    if (lastWords) exit(world, host, lastWords);
    else if (!process) launch(world, host);
  }
}

function runServer(world: World, host: Host, process: Process): string | undefined {
  const { cluster } = process;
  if (!cluster) return;
  if (cluster.datastore === 'etcd' && !host.data.wal && !lacksEtcd(process.config))
    return join(world, host, process, cluster);
  noticeRemoval(world, host);
  if (reachesDatastore(world, host)) {
    process.notified = true;
    process.leaderlessSince = undefined;
    if (!lacksApi(process.config) || apiServersOf(world, cluster).some((server) => connects(host, server)))
      runKubelet(world, host, process, cluster);
    return;
  }
  // Without a control plane it has no lock to lose.
  if (lacksApi(process.config) && process.notified) return;
  if (host.data.tombstone) {
    // One that has no lock to lose stays active, and answers with a dead API.
    return !process.notified || cluster.controllerLock?.holder === process.name ? 'leaderelection lost' : undefined;
  }
  log(world, host, 'Failed to test data store connection: context deadline exceeded');
  process.leaderlessSince ??= world.now;
  if (process.notified && world.now - process.leaderlessSince >= EXITS_WITHOUT_LEADER_AFTER)
    return 'leaderelection lost';
}

function runAgent(world: World, host: Host, process: Process): string | undefined {
  const { data } = host;
  const target = joinAddress(process.config);
  if (!target) return 'level=fatal msg="--server is required"';
  // Changing `server:` discards the addresses that it has learnt.
  if (data.addressCache?.server !== target) data.addressCache = { server: target, addresses: [] };
  const servers = [target, ...data.addressCache.addresses].flatMap((address) => serverAt(world, host, address) ?? []);
  // An agent that is starting sticks to the first server that answers, even if its API is dead.
  const server = process.cluster
    ? servers.find((each) => each.process?.cluster?.ca === process.cluster?.ca && servesApi(world, each))
    : servers[0];
  const cluster = server?.process?.cluster;
  if (!server || !cluster || !servesApi(world, server))
    return void log(world, host, 'level=error msg="failed to get CA certs"');
  const refusal = tokenRefusal(world, host, process, cluster);
  if (refusal) return void log(world, host, refusal);
  runKubelet(world, host, process, cluster);
  if (!process.registered) return;
  process.cluster = cluster;
  process.notified = true;
  data.addressCache.addresses = world.hosts.flatMap(({ process, address }) =>
    process?.role === 'server' && process.cluster === cluster && !lacksApi(process.config) ? address : [],
  );
}
