import { KUBECONFIG } from '../harness/inventory.ts';
import type { Run } from '../harness/run.ts';
import { takeBeat, violation } from '../harness/scene.ts';
import { addressInUrl, configOf, joinAddress, lacksApi, lacksEtcd } from '../model/config.ts';
import { copiesOf, hasQuorum } from '../model/etcd.ts';
import { apiServersOf, isReady, reachesDatastore } from '../model/kubernetes.ts';
import { isReadable } from '../model/network.ts';
import { type Cluster, type Config, FREE_ADDRESS, type Host, has, VIP } from '../model/world.ts';
import {
  backedUp,
  clusterOn,
  converges,
  holdsInit,
  isChosen,
  isCurrentServer,
  isToLeave,
  isToStop,
  leavesServicesAlone,
  listedHosts,
  ownCluster,
  settingsOf,
} from './truth.ts';

/* What must be so once a run that met no fault says that it is done. */

const expect = (holds: unknown, otherwise: string) => holds || violation(`The run succeeded, but ${otherwise}.`);

export function checkGoal(run: Run): void {
  const { scene, command } = run;
  // Agents that Baton had no reason to touch find a cluster that is back by themselves.
  if (run.plans.length > 1) takeBeat(scene);
  const hosts = listedHosts(scene);
  const readable = hosts.filter(isReadable);
  const members = readable.filter((host) => isCurrentServer(host) && !host.data.tombstone);
  const cluster = members
    .map(clusterOn)
    .find((each) => members.some((host) => clusterOn(host) === each && hasQuorum(scene.world, host)));
  expect(
    members.every((host) => !hasQuorum(scene.world, host) || clusterOn(host) === cluster),
    'the servers hold two clusters',
  );
  const serving = cluster && apiServersOf(scene.world, cluster).length > 0 ? cluster : undefined;
  // What the cluster remembers of a rival goes in the run that follows.
  const onlyDiscards = run.plans.some((plan) => /^ +destroy /m.test(plan));
  for (const host of hosts.filter((each) => isChosen(scene, command, each))) {
    const wanted = settingsOf(scene, command, host).k3s_state !== 'uninstalled' && !leavesServicesAlone(command);
    if (isToLeave(scene, command, host)) checkGone(run, host, onlyDiscards ? undefined : serving);
    else if (isToStop(scene, command, host)) expect(!host.process || !isReadable(host), `${host.name} still runs`);
    else if (wanted && isReadable(host)) checkMember(run, host, cluster);
  }
  if (command.playbook === 'restore')
    expect(cluster?.canary === backedUp(scene).canary, "the data is not the backup's");
  if (command.playbook === 'backup')
    expect(cluster?.canary === backedUp(scene).canary, 'the backup is not of this cluster');
  const observes =
    command.playbook === 'backup' || command.vars.k3s_state === 'stopped' || command.vars.k3s_state === 'validated';
  if (serving && !observes && !onlyDiscards && serving === ownCluster(scene)) checkAddresses(run, serving);
}

function checkGone({ scene, writes }: Run, host: Host, cluster: Cluster | undefined): void {
  const { name, data } = host;
  const clean = !host.process && !data.wal && !data.sqlite && !data.agentCa && Object.keys(host.files).length === 0;
  expect(clean || !isReadable(host), `${name} still has k3s`);
  expect(
    !cluster?.members.some((member) => member.address === host.address && member.name.slice(0, -9) === host.hostname),
    `${name} is still in etcd`,
  );
  // A control plane that was called dead and still runs registers again each time that it starts.
  if (lacksEtcd(configOf(host)) && host.supervised && !isReadable(host)) return;
  expect(cluster?.nodes[name]?.host !== name || host.hostname !== name, `${name} still has its Node`);
  const removed = writes.some(({ verb, subject }) => verb === 'delete node' && subject === name);
  if (!cluster || !removed) return;
  expect(!cluster.nodePasswords[name] || cluster.nodes[name], `${name} still has its node password`);
  for (const other of listedHosts(scene).filter((each) => isReadable(each) && each.process?.cluster === cluster)) {
    expect(
      joinAddress(configOf(other)) !== host.address || other.data.tombstone,
      `${other.name} still joins through ${name}`,
    );
  }
}

function checkMember({ scene, command }: Run, host: Host, cluster: Cluster | undefined): void {
  const { name, process } = host;
  const node = cluster?.nodes[process?.name ?? ''];
  if (!cluster || !process || !node) violation(`The run succeeded, but ${name} is no node of a running cluster.`);
  expect(isReady(scene.world, node), `the Node of ${name} is not Ready`);
  if (command.vars.k3s_state === 'validated') return;
  expect(node.host === name && !node.cordoned, `the Node of ${name} takes no pods`);
  expect(process.role === 'agent' || reachesDatastore(scene.world, host), `${name} does not serve`);
  expect(host.enabled, `${name} would not start at boot`);
  expect(process.role === 'agent' || !has(host, 'old curl'), `${name} cannot be asked about etcd`);
  const settings = settingsOf(scene, command, host);
  expect(
    [undefined, cluster.password].includes(settings.k3s_control_token as string),
    'the token is not the one that was set',
  );
  if (!converges(command)) return;
  expect((process.role === 'server') === settings.k3s_control_node, `${name} has the wrong role`);
  expect(host.binary === settings.k3s_release_version, `${name} has the wrong version`);
  const wanted = {
    ...(process.role === 'server' && (settings.k3s_server as Config)),
    ...(settings.k3s_agent as Config),
  };
  const everyServerHasIt = !command.limit && listedHosts(scene).every(isReadable) && command.playbook === 'site';
  if (settings.k3s_kube_vip && process.role === 'agent' && everyServerHasIt)
    expect(joinAddress(configOf(host)) === settings.k3s_registration_address, `${name} does not join through kube-vip`);
  for (const [key, value] of Object.entries(wanted))
    expect(String(process.config[key]) === String(value), `${name} runs without its ${key}`);
}

function checkAddresses({ scene, command, writes }: Run, cluster: Cluster): void {
  const servers = copiesOf(scene.world, cluster);
  const seen = servers.filter((host) => isReadable(host) && listedHosts(scene).includes(host));
  const primaries = seen.filter(holdsInit).map(({ name }) => name);
  if (cluster.datastore === 'etcd') {
    expect(primaries.length <= 1, `${primaries.join(' and ')} both hold cluster-init`);
    expect(primaries.length === 1 || seen.length < cluster.members.length, 'no server holds cluster-init');
    const heir = command.playbook === 'handoff' && command.vars.k3s_handoff !== 'auto' && command.vars.k3s_handoff;
    expect(!heir || primaries[0] === heir || !seen.some(({ name }) => name === heir), `${heir} is not the primary`);
  }
  const [, authority = '', url = ''] = /authority-data: (\S+)\s+server: (\S+)/.exec(scene.disk[KUBECONFIG] ?? '') ?? [];
  const apiServers = scene.world.hosts.filter(
    (host) =>
      (servers.includes(host) || (host.process?.role === 'server' && host.process.cluster === cluster)) &&
      !lacksApi(configOf(host)),
  );
  const addresses = [
    VIP,
    FREE_ADDRESS,
    scene.listing.vars.k3s_registration_address,
    ...apiServers.map(({ address }) => address),
  ];
  if (writes.length === 0) return;
  expect(
    atob(authority) === cluster.ca && addresses.includes(addressInUrl(url)),
    'the kubeconfig does not lead to the cluster',
  );
}
