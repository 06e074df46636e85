import type { Run } from '../harness/run.ts';
import { violation } from '../harness/scene.ts';
import type { Write } from '../hosts/link.ts';
import { configOf, joinAddress, kubeVipAddress, lacksEtcd } from '../model/config.ts';
import { copiesOf, descends, hasQuorum, isListed, quorumOf, votersOf } from '../model/etcd.ts';
import { annotatedMember } from '../model/kubernetes.ts';
import { isReadable, serverAt } from '../model/network.ts';
import { BROKEN_VERSION, etcdIn, minorOf, OLD_VERSION } from '../model/releases.ts';
import { roleInUnit } from '../model/systemd.ts';
import { type Cluster, type Host, hostNamed, PATHS, VIP } from '../model/world.ts';
import {
  backedUp,
  clusterOn,
  endsCluster,
  holdsInit,
  isCalledDead,
  isChosen,
  isToBeReplaced,
  isToLeave,
  isToStop,
  listedHosts,
  ownCluster,
  settingsOf,
} from './truth.ts';
import { checkWorld } from './world.ts';

/* The invariants, as they bear on one write. A rule is asked before it, and may return a question for after it. */

type Rule = (run: Run, write: Write) => (() => void) | undefined;

const isConfirmed = ({ command }: Run) => command.vars.k3s_confirm === 'destroy';

const restores = (run: Run) => run.command.playbook === 'restore';

const goes = ({ scene, command }: Run, host: Host) =>
  isToLeave(scene, command, host) || isToBeReplaced(scene, command, host);

/** The user has asked for the end of this cluster, or for its hosts to join another. */
function isGivenUp(run: Run, cluster: Cluster): boolean {
  const { scene, command } = run;
  // A leaver without data can found an empty cluster by itself, after Baton's look and before it is stopped.
  const unseen = !run.clustersAtStart.includes(cluster) && !run.writes.some(({ verb }) => verb === 'start');
  if (unseen && !cluster.byHand && copiesOf(scene.world, cluster).every((host) => goes(run, host) || restores(run)))
    return true;
  if (!isConfirmed(run)) return false;
  if (endsCluster(scene, command, cluster) || (restores(run) && !run.writes.some(({ verb }) => verb === 'restore')))
    return true;
  const rivalled = listedHosts(scene).some(
    (host) => !goes(run, host) && clusterOn(host) && clusterOn(host) !== cluster,
  );
  return rivalled && (command.playbook === 'replace' || command.playbook === 'uninstall');
}

/** A silent, unlisted machine has given way to a listed one of its name: an agent unasked, a server by `k3s_dead`. */
function hasLostItsName({ scene, command }: Run, host: Host, name: string): boolean {
  const listed = listedHosts(scene);
  const heard = host.process?.notified && host.link !== 'cut';
  const succeeds = (other: Host) =>
    other.hostname === name && (!isListed(host) || isCalledDead(command, other) || other.name === name);
  return !heard && !listed.includes(host) && listed.some(succeeds);
}

function holderOf(run: Run, { member }: Write): Host | undefined {
  const holder = run.scene.world.hosts.find(({ data }) => member && data.wal?.member === member);
  return holder && member && !hasLostItsName(run, holder, member.name.slice(0, -9)) ? holder : undefined;
}

const oneRunAtATime: Rule = ({ command, first, second, lostLocks }) => {
  if (command.check) violation('Check mode wrote.');
  const other = first ?? second;
  if (other && !lostLocks && !other.lostLocks && other.exit === undefined && other.writes.length > 0)
    violation('Two runs are changing the cluster at once.');
};

const withinTheLimit: Rule = (run, write) => {
  const { scene, command } = run;
  const { host, verb, subject, cluster, node } = write;
  const adoptedUnit = subject === PATHS.unit && (run.blind || host.files[PATHS.unit]?.startsWith('ExecStart'));
  const repoints = verb === 'write' && (subject === PATHS.join || subject === PATHS.token || adoptedUnit);
  const target = node ? hostNamed(scene.world, node.host) : cluster ? holderOf(run, write) : host;
  // A Node is known by its name, so one whose machine has left the cluster falls to the next machine of that name.
  const hasLeft = (machine: Host) => !machine.data.kubeletCertificate || (clusterOn(machine) ?? cluster) !== cluster;
  const orphaned = node && target && (hasLeft(target) || hasLostItsName(run, target, node.name));
  if (!target || repoints || verb === 'snapshot' || orphaned || isChosen(scene, command, target)) return;
  violation(`"${verb}" changed ${target.name}, which is outside the limit.`);
};

const foundsOnlyTheFirst: Rule = ({ scene, blind, disturbed }, { host, verb }) => {
  const starts = (verb === 'enable' || verb === 'start') && roleInUnit(host) === 'server' && !clusterOn(host);
  if (!starts || joinAddress(configOf(host)) || configOf(host)['datastore-endpoint'] || blind) return;
  const witness = listedHosts(scene).find((other) => other !== host && (other.data.serverCa || other.data.agentCa));
  const answering =
    scene.listing.vars.k3s_registration_address === VIP && !disturbed ? serverAt(scene.world, host, VIP) : undefined;
  if (witness ?? answering)
    violation(`${host.name} is to found a cluster, though ${(witness ?? answering)?.name} knows of one.`);
};

const keepsQuorum: Rule = (run, { host, verb, cluster = clusterOn(host) }) => {
  const { world } = run.scene;
  if (!cluster || run.blind || !['stop', 'restart', 'remove member', 'delete node'].includes(verb)) return;
  const before = quorumOf(world, cluster).length;
  const voters = votersOf(cluster).length;
  const mustPause = verb === 'restart' && voters <= 2 && before >= voters;
  // A recovery stops the server that it has reset once more, to rebuild it.
  const rebuilt =
    verb === 'stop' && run.writes.at(-1)?.verb === 'start' && run.writes.some(({ verb }) => verb === 'copy aside');
  const superseded = world.clusters.some((later) => descends(later, cluster));
  const { scene, command } = run;
  const allStop = quorumOf(world, cluster).every(
    (each) => isToStop(scene, command, each) || !listedHosts(scene).includes(each) || !isReadable(each),
  );
  if (before === 0 || allStop || mustPause || rebuilt || superseded || isGivenUp(run, cluster)) return;
  const lose = () => violation(`"${verb}" on ${host.name} cost the cluster its quorum.`);
  // The model's restart takes no time, so the others have to be a quorum by themselves.
  const served = quorumOf(world, cluster).every(({ process }) => process?.notified);
  if (verb === 'restart' && served && hasQuorum(world, host) && 2 * (before - 1) <= voters) lose();
  return () => quorumOf(world, cluster).length > 0 || lose();
};

const wipesNoMember: Rule = (run, { host, verb }) => {
  if (verb !== 'erase data' && verb !== 'move aside') return;
  const cluster = clusterOn(host);
  if (verb === 'erase data' && !isChosen(run.scene, run.command, host)) return;
  if (!cluster || run.blind || isGivenUp(run, cluster) || !(host.data.sqlite || isListed(host))) return;
  if (run.scene.world.clusters.some((later) => descends(later, cluster))) return;
  // A leaver's own rival, once it is stopped, has the IDs of the member that it was, and cannot be told from that.
  const own = ownCluster(run.scene);
  if (cluster.byHand && cluster !== own && cluster.id === own?.id && goes(run, host)) return;
  const recovers =
    verb === 'move aside' &&
    isConfirmed(run) &&
    (cluster.byHand || copiesOf(run.scene.world, cluster).some((other) => other !== host));
  if (!recovers) violation(`The data of ${host.name} was deleted while it was a member.`);
};

const leavesInOrder: Rule = (run, write) => {
  const { verb, cluster, member, node } = write;
  const annotated = cluster && node && annotatedMember(cluster, node);
  if (verb === 'delete node' && holderOf(run, { ...write, member: annotated }) && !run.blind) {
    violation(`The Node ${write.subject} was deleted before its member was removed.`);
  }
  const host = holderOf(run, write);
  if (verb !== 'remove member' || !cluster || !host || run.blind) return;
  if (!goes(run, host)) violation(`${host.name} was removed from etcd, which nobody asked for.`);
  if (!run.writes.some((earlier) => earlier.verb === 'snapshot'))
    violation(`${host.name} was removed without a snapshot.`);
  if (isReadable(host) && host.enabled) violation(`${host.name} was removed while a reboot would start it.`);
  if (!hasQuorum(run.scene.world, host) || run.disturbed) return;
  if (isCalledDead(run.command, host)) violation(`${host.name} was removed as dead while it voted.`);
  if (cluster.leader === member) violation(`${host.name} was removed while it led etcd.`);
  if (cluster.nodes[host.process?.name ?? '']?.hasPods) violation(`${host.name} left etcd before it was drained.`);
};

/** The drop-in of a primary that could not be told of its successor. */
const staleClaims = new WeakMap<Host, string>();

const keepsThePrimary: Rule = (run, write) => {
  const { scene, command } = run;
  const host = write.verb === 'remove member' ? holderOf(run, write) : write.host;
  const cluster = host?.data.wal?.cluster;
  if (!host || !cluster || run.blind) return;
  const other = () => copiesOf(scene.world, cluster).find((each) => each !== host && holdsInit(each));
  const deposed = (primary?: Host) =>
    primary &&
    staleClaims.get(primary) !== primary.files[PATHS.join] &&
    !hasLostItsName(run, primary, primary.hostname);
  if (write.verb === 'remove member' && holdsInit(host) && !other())
    violation(`The primary, ${host.name}, was removed without a hand-off.`);
  if (write.subject !== PATHS.join || (restores(run) && isGivenUp(run, cluster))) return;
  const held = holdsInit(host);
  return () => {
    const asked = command.playbook === 'handoff' || command.vars.k3s_handoff;
    if (!held && holdsInit(host) && deposed(other()) && !asked)
      violation(`${host.name} took the role of ${other()?.name} unasked.`);
    if (!held && holdsInit(host))
      for (const each of scene.world.hosts)
        if (each !== host && holdsInit(each)) staleClaims.set(each, each.files[PATHS.join]);
    if (held && !holdsInit(host) && isListed(host) && !other() && !run.disturbed)
      violation(`${host.name} gave up its role before another server had it.`);
  };
};

const everyServerHasAnAddress: Rule = (run, { host, verb, subject }) => {
  const { scene, disturbed } = run;
  if (disturbed || !(subject === PATHS.join || verb === 'start')) return;
  return () => {
    const target = joinAddress(configOf(host));
    const joins = verb === 'start' && !clusterOn(host) && roleInUnit(host) === 'server' && !lacksEtcd(configOf(host));
    const cluster = joins ? host.process?.cluster : host.data.wal?.cluster;
    if (!cluster || (!joins && (verb === 'start' || cluster.members.length < 2))) return;
    if (cluster.datastore === 'external' || (restores(run) && isGivenUp(run, cluster))) return;
    if (target === host.address) violation(`${host.name} names itself as its peer.`);
    const lacking = (joins ? copiesOf(scene.world, cluster).filter(isReadable) : [host]).find(
      (each) => !each.tampered && !joinAddress(configOf(each)),
    );
    if (lacking) violation(`${lacking.name} is one of several servers, and has no join address.`);
  };
};

const joinsOneAtATime: Rule = ({ scene, disturbed }, { host, verb }) => {
  if (verb !== 'start' || roleInUnit(host) !== 'server' || clusterOn(host) || lacksEtcd(configOf(host)) || disturbed)
    return;
  const cluster = ownCluster(scene);
  if (cluster?.members.some(({ learner }) => learner))
    violation(`${host.name} was started while etcd had another learner.`);
};

const leavesRivalsAlone: Rule = (run, { host, subject }) => {
  const { scene, blind } = run;
  if ((subject !== PATHS.join && subject !== PATHS.token) || blind || !host.tampered || !clusterOn(host)) return;
  const own = ownCluster(scene);
  if (!own || own.byHand || own === clusterOn(host)) return;
  if (listedHosts(scene).some((other) => isReadable(other) && clusterOn(other) === own && !goes(run, other))) {
    violation(`A file on ${host.name} was overwritten, though it holds another cluster.`);
  }
};

const keepsVersionsInStep: Rule = ({ scene, disturbed }, { host, verb }) => {
  const version =
    verb === 'swap binary' ? host.staged : verb === 'start' && !host.data.agentCa ? host.binary : undefined;
  if (version === BROKEN_VERSION) violation(`${host.name} got a binary that does not run.`);
  const cluster = ownCluster(scene);
  if (!version || !cluster || disturbed) return;
  const servers = copiesOf(scene.world, cluster).filter(
    (each) => isReadable(each) && listedHosts(scene).includes(each),
  );
  const oldest = Math.min(...servers.map(({ binary }) => minorOf(binary)));
  const stale = servers.find(({ data, binary }) => data.wal && binary === OLD_VERSION);
  if (stale && roleInUnit(host) === 'server' && etcdIn(version).startsWith('3.6'))
    violation(`${host.name} got etcd 3.6 while ${stale.name} had ${etcdIn(OLD_VERSION)}.`);
  const lead = minorOf(version) - oldest;
  const inStep = roleInUnit(host) === 'server' ? lead === 0 || lead === 1 : lead <= 0;
  if (!inStep && oldest < Infinity) violation(`${host.name} got ${version} beside a server of v1.${oldest}.`);
};

const resetsSafely: Rule = (run, { host, verb }) => {
  const cluster = clusterOn(host);
  if (verb !== 'reset' || !cluster) return;
  if (!isConfirmed(run)) violation('The cluster was reset unconfirmed.');
  if (!run.blind && quorumOf(run.scene.world, cluster).length > 0)
    violation('A cluster that had its quorum was reset.');
  const holder = listedHosts(run.scene).find(
    (other) => other !== host && clusterOn(other) === cluster && !isCalledDead(run.command, other),
  );
  // Of a host that cannot be read, Baton knows only the role that the inventory gives it.
  if (holder && !run.blind && settingsOf(run.scene, run.command, holder).k3s_control_node)
    violation(`${host.name} was reset while ${holder.name} could form a second quorum.`);
};

const restoresSafely: Rule = (run, { host, verb }) => {
  const { scene, command } = run;
  if (verb !== 'restore' || !restores(run) || run.blind) return;
  const { ca } = backedUp(scene);
  if (clusterOn(host) && !isConfirmed(run)) violation('Data was replaced by the backup unconfirmed.');
  if ((host.data.serverCa ?? ca) !== ca) violation(`The backup was restored over another cluster on ${host.name}.`);
  const isKnown = (other: Host) =>
    listedHosts(scene).includes(other)
      ? settingsOf(scene, command, other).k3s_control_node && !isCalledDead(command, other)
      : isListed(other) && run.answeringAtStart.includes(clusterOn(other) as Cluster);
  const holder = scene.world.hosts.find(
    (other) => other !== host && other.data.wal?.cluster.ca === ca && isKnown(other),
  );
  if (holder) violation(`The backup was restored while ${holder.name} could go on with the old data.`);
};

const takesNoAddress: Rule = ({ scene }, { host, subject }) => {
  if (subject !== PATHS.kubeVip) return;
  return () => {
    const owner = listedHosts(scene).find(({ address }) => address === kubeVipAddress(host));
    if (owner) violation(`kube-vip is to announce the address of ${owner.name}.`);
  };
};

const RULES = [
  oneRunAtATime,
  withinTheLimit,
  foundsOnlyTheFirst,
  keepsQuorum,
  wipesNoMember,
  leavesInOrder,
  keepsThePrimary,
  everyServerHasAnAddress,
  joinsOneAtATime,
  leavesRivalsAlone,
  keepsVersionsInStep,
  resetsSafely,
  restoresSafely,
  takesNoAddress,
];

export function watchWrite(run: Run, write: Write, effect: () => void): void {
  const afterwards = RULES.map((rule) => rule(run, write));
  effect();
  for (const check of afterwards) check?.();
  checkWorld(run.scene);
}
