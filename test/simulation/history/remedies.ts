import { clusterOn, converges, isCurrentServer, listedHosts, ownCluster } from '../checks/truth.ts';
import { type Command, parseCommand } from '../harness/command.ts';
import { KUBECONFIG } from '../harness/inventory.ts';
import { type Scene, settle } from '../harness/scene.ts';
import { configOf, lacksEtcd } from '../model/config.ts';
import { quorumOf } from '../model/etcd.ts';
import { answersSsh, isReadable } from '../model/network.ts';
import { BROKEN_VERSION, STEPPING_STONE, VERSION } from '../model/releases.ts';
import { roleInUnit, start, stop } from '../model/systemd.ts';
import { type Config, FREE_ADDRESS, type Host, hostNamed, VIP } from '../model/world.ts';
import {
  allVariables,
  bringBack,
  discardRival,
  dropTheGone,
  endIfAsked,
  type Finding,
  hostsIn,
  listAll,
  mend,
  type Response,
  spare,
  unset,
} from './actions.ts';
import { edit, list } from './edits.ts';

/* An operator who does what a refusal says, and nothing cleverer. */

function setDatastoreToken({ scene }: Pick<Finding, 'scene'>): undefined {
  const held = scene.world.clusters.find(({ datastore }) => datastore === 'external');
  scene.listing.vars.k3s_control_token = held?.password ?? 'new-token';
}

function pin(scene: Scene, version: string): void {
  for (const vars of allVariables(scene)) if (vars.k3s_release_version) vars.k3s_release_version = version;
}

/** To what the host has in its config. */
function setPartsBack({ listing }: Scene, host: Host): undefined {
  const config = listing.hosts.find(({ name }) => name === host.name)?.vars.k3s_server as Config | undefined;
  for (const key of ['disable-etcd', 'disable-apiserver']) {
    if (config && !configOf(host)[key]) delete config[key];
  }
}

const REMEDIES: [RegExp, (finding: Finding) => Response][] = [
  [/^Check which is yours/, discardRival],
  [
    /^Mend the cause and run the same/,
    ({ scene, cause, again }) => {
      if (cause.includes('Its token is not')) setDatastoreToken({ scene });
      return again && cause.includes('use recover.yml') ? parseCommand('recover') : undefined;
    },
  ],
  [
    /^If that is what you want, add/,
    ({ command, remedy }) => {
      command.vars.k3s_confirm = /k3s_confirm=(\w+)/.exec(remedy)?.[1] ?? '';
    },
  ],
  [
    /^Leave --limit out/,
    ({ command }) => {
      command.limit = undefined;
    },
  ],
  [
    /^Set k3s_handoff to one of/,
    ({ command }) => {
      command.vars.k3s_handoff = 'auto';
    },
  ],
  [/^Take \S+ out of k3s_dead/, spare],
  [
    /^Mend SSH to/,
    (finding) => {
      bringBack(finding.scene, finding.named);
      spare(finding);
    },
  ],
  [
    /^(Bring .* back|Make it reachable)\..*\nbaton run playbooks\/(shrink|recover)/,
    ({ scene, named, printed }) => (bringBack(scene, named) ? undefined : printed),
  ],
  [
    /^Bring that back.*\nbaton run playbooks\/restore/,
    ({ scene, named, printed, command }) => void (bringBack(scene, named) || Object.assign(command, printed)),
  ],
  [
    /^Make it reachable.* add -e/,
    ({ scene, named, command, remedy }) => {
      if (!bringBack(scene, named)) command.vars.k3s_dead = /k3s_dead=(\S+)/.exec(remedy)?.[1] ?? '';
    },
  ],
  [
    /^Bring its servers back/,
    ({ scene, named, printed }) => {
      if (bringBack(scene, named)) return undefined;
      dropTheGone(scene, named);
      return printed;
    },
  ],
  [
    /^Make .* reachable and run/,
    ({ scene, named }) => (bringBack(scene, named) ? undefined : dropTheGone(scene, named)),
  ],
  [/^Add its etcd servers/, (finding) => (listAll(finding) ? undefined : 'give up')],
  [
    /^Add (them|.*) to the inventory, even/,
    ({ scene, cause, remedy }) => {
      for (const { name } of hostsIn(scene, `${cause} ${remedy}`)) list(scene, name);
    },
  ],
  [/^Add that cluster's servers to the inventory\./, (finding) => (listAll(finding) ? undefined : finding.printed)],
  [
    /^Add that cluster's servers to the inventory,/,
    (finding) => {
      if (listAll(finding)) return;
      if (finding.command.playbook === 'restore') return 'give up';
      for (const name of ['k3s_registration_address', 'k3s_kube_vip']) unset(name)(finding);
    },
  ],
  [/^Add (or mend )?another server first/, endIfAsked],
  [
    /^Bring it up with its one server first/,
    ({ scene }) => {
      const limit = listedHosts(scene).flatMap(({ name, data }) => (data.sqlite ? name : []));
      return { playbook: 'site', limit, vars: {} };
    },
  ],
  [
    /^Install it, with at least one server/,
    ({ scene, printed }) => {
      const [first] = scene.listing.hosts;
      const canFound = ({ vars }) =>
        vars.k3s_control_node && vars.k3s_state !== 'uninstalled' && !lacksEtcd(vars.k3s_server);
      if (scene.listing.hosts.some(canFound)) return printed;
      Object.assign(first.vars, { k3s_control_node: true, k3s_state: 'installed' });
      delete (first.vars.k3s_server as Config | undefined)?.['disable-etcd'];
      return printed;
    },
  ],
  [
    /^(Go on managing this cluster as before|Stop fewer servers|baton status says why|Back that up with)/,
    () => 'give up',
  ],
  [/^Restore it on empty hosts/, () => 'give up'],
  [/^Make one reachable/, ({ scene }) => (bringBack(scene, listedHosts(scene)) ? undefined : 'give up')],
  [
    /^Bring back a server with the control plane/,
    ({ scene, printed }) => {
      if (bringBack(scene, listedHosts(scene))) return undefined;
      const spare = scene.world.hosts.find(
        (host) => isReadable(host) && !host.binary && !host.name.startsWith('w') && !listedHosts(scene).includes(host),
      );
      if (!spare) return 'give up';
      for (const change of ['is listed', 'is wanted', 'is to have no etcd']) edit(scene, `${spare.name} ${change}`);
      return printed;
    },
  ],
  [/^Take disable-etcd/, ({ scene, named: [host] }) => setPartsBack(scene, host)],
  [/^Set k3s_control_token: to the cluster's/, setDatastoreToken],
  [
    /^Give all but one k3s_state/,
    ({ scene, named }) => {
      const kept = named.find(isReadable) ?? named[0];
      for (const host of named) if (host !== kept) edit(scene, `${host.name} is unwanted`);
    },
  ],
  [/^Unset it: the backup/, unset('k3s_control_token')],
  [
    /^Set k3s_registration_address to an unused/,
    ({ scene }) => {
      scene.listing.vars.k3s_registration_address = FREE_ADDRESS;
    },
  ],
  [
    /^Upgrade to \S+ or a later/,
    ({ scene }) => {
      pin(scene, STEPPING_STONE);
      return parseCommand('site');
    },
  ],
  [/^Give the sudo password/, mend('no sudo')],
  [/^Install what is missing/, mend('old curl')],
  [/^Stop it\. "ss/, mend('port taken')],
  [/^Add "cgroup_memory/, mend('no memory cgroup')],
  [/^Make room/, mend('full disk')],
  [/^Set both from a time server/, mend('slow clock')],
  [/^Set k3s_binary to a binary for it/, mend('odd architecture')],
  [
    /^Set k3s_node_network to the interface/,
    (finding) => {
      mend('no default route')(finding);
      unset('k3s_agent', 'node-ip')(finding);
    },
  ],
  [/^Set k3s_distribution/, mend('runs rke2')],
  [
    /^Open the port/,
    (finding) => {
      mend('peer port blocked')(finding);
      bringBack(finding.scene, finding.named);
    },
  ],
  [
    /^(Disable and stop it if|Remove it from \S+ with that tool)/,
    (finding) => {
      const [host] = finding.named;
      if (host.flaws.includes('foreign unit')) return mend('foreign unit')(finding);
      stop(host);
      Object.assign(host, { files: {}, data: {}, enabled: false, binary: undefined });
    },
  ],
  [
    /^If (it is the same|\S+ is that) machine/,
    ({ scene, named, remedy }) => {
      const [host] = remedy.startsWith('If it')
        ? named.filter(({ name, hostname }) => name !== hostname)
        : hostsIn(scene, remedy.split(' ')[1]);
      (host ?? named[0]).hostname = /to (\S+)\.$/.exec(remedy)?.[1] ?? '';
    },
  ],
  [
    /^Set its hostname back to \S+, restart/,
    ({ scene, named: [host], remedy }) => {
      host.hostname = /back to (\S+),/.exec(remedy)?.[1] ?? '';
      stop(host);
      start(scene.world, host);
      settle(scene);
    },
  ],
  [
    /^Give \S+ another hostname\. Only if that server is gone/,
    ({ named: [first, second], cause, printed }) => {
      const [host, namesake] = cause.startsWith(`${first.name} `) ? [first, second] : [second, first];
      if (!namesake || namesake.power === 'gone') return printed;
      host.hostname = `${host.name}-2`;
    },
  ],
  [
    /^(Give each its own hostname|Give \S+ another hostname|Set its hostname)/,
    ({ scene, named }) => {
      for (const host of named) {
        const nodes = Object.values(ownCluster(scene)?.nodes ?? {});
        const known =
          (clusterOn(host) === ownCluster(scene) ? host.data.wal?.member.name.slice(0, -9) : undefined) ??
          nodes.find((node) => node.host === host.name)?.name;
        host.hostname = known ?? (nodes.some(({ name }) => name === host.name) ? `${host.name}-2` : host.name);
        if (!known || !host.process || host.process.name === known) continue;
        stop(host);
        start(scene.world, host);
      }
      settle(scene);
    },
  ],
  [
    /^Give it \S+ back\. Or wipe it/,
    ({ scene, named: [host], remedy, printed }) => {
      const cluster = clusterOn(host);
      const dispensable =
        cluster && quorumOf(scene.world, cluster).length === cluster.members.length - 1 && cluster.members.length > 2;
      if (dispensable) return printed;
      host.address = remedy.split(' ')[2];
      unset('k3s_agent', 'node-ip')({ scene });
    },
  ],
  [
    /^Set it to a load balancer/,
    ({ scene }) => {
      scene.listing.vars.k3s_registration_address = VIP;
    },
  ],
  [
    /^Make that address lead to/,
    ({ scene }) => {
      const { vars } = scene.listing;
      delete vars.k3s_kube_vip;
      if (vars.k3s_registration_address === VIP) delete vars.k3s_registration_address;
      else vars.k3s_registration_address = VIP;
      // Baton never rewrites a load balancer's address in it.
      delete scene.disk[KUBECONFIG];
    },
  ],
  [/^Correct it, or unset it/, unset('k3s_control_token')],
  [/^Correct node-ip/, unset('k3s_agent', 'node-ip')],
  [/^Did you mean "node-label"/, unset('k3s_agent', 'node-lable')],
  [
    /^Set it once, in the k3s_server/,
    ({ scene, command, cause, again }) => {
      const [key] = cause.split(' ');
      // A server that is to leave is not reconfigured, so the others have to take its value.
      const running = listedHosts(scene).some((host) => configOf(host)['cluster-domain']);
      if (again && running) {
        for (const { name } of listedHosts(scene)) edit(scene, `${name} gets another cluster-domain`);
        return undefined;
      }
      const isExternal = !listedHosts(scene).some(({ data }) => data.wal ?? data.sqlite);
      if (key !== 'datastore-endpoint' || !isExternal) unset('k3s_server', key)({ scene });
      return converges(command) && !command.limit && command.playbook === 'site'
        ? undefined
        : { playbook: 'site', vars: {} };
    },
  ],
  [
    /^(Set k3s_release_version to v|Go one at a time|Upgrade all servers first|Check that it is one for)/,
    ({ scene, remedy }) => {
      const versions = listedHosts(scene).flatMap(
        (host) =>
          (host.data.token &&
            host.binary !== BROKEN_VERSION &&
            host.data.serverCa === ownCluster(scene)?.ca &&
            host.binary) ||
          [],
      );
      const newest = [...versions, ...(/to (v\S+) or later/.exec(remedy)?.slice(1) ?? [])].sort().at(-1) ?? VERSION;
      pin(scene, newest);
      const leavers = scene.listing.hosts.filter(
        ({ name, vars }) => vars.k3s_state === 'uninstalled' && hostNamed(scene.world, name).data.token,
      );
      if (remedy.includes('removed first') && leavers.length > 0)
        return parseCommand(`shrink --limit ${leavers.map(({ name }) => name)}`);
      return versions.sort()[0] === newest ? undefined : parseCommand('site');
    },
  ],
  [
    /^Set it back\./,
    ({ scene, named: [host] }) => {
      for (const { name, vars } of scene.listing.hosts)
        if (name === host.name) vars.k3s_control_node = roleInUnit(host) === 'server';
      setPartsBack(scene, host);
      if (host.data.wal ?? host.data.sqlite) unset('k3s_server', 'datastore-endpoint')({ scene });
    },
  ],
  [
    /^Restart the service on one server/,
    ({ scene }) => {
      const servers = listedHosts(scene).filter((host) => answersSsh(host) && isCurrentServer(host));
      const server = servers.find((host) => clusterOn(host) === ownCluster(scene)) ?? servers[0];
      if (server) stop(server);
      if (server) start(scene.world, server);
    },
  ],
  [/^Set k3s_kubeconfig/, ({ scene }) => void delete scene.disk[KUBECONFIG]],
];

/** Undefined for a remedy in words that the operator does not know. */
export function responseTo(
  scene: Scene,
  command: Command,
  cause: string,
  remedy: string,
  again: boolean,
): (() => Response) | undefined {
  const line = /^baton run .*$/m.exec(remedy)?.[0];
  const finding = {
    scene,
    command,
    cause,
    remedy,
    again,
    named: hostsIn(scene, cause),
    printed: line ? parseCommand(line) : undefined,
  };
  const known = REMEDIES.find(([pattern]) => pattern.test(remedy))?.[1];
  return known ? () => known(finding) : line ? () => finding.printed : undefined;
}
