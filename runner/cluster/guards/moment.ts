import { holdsDatastore } from '../identity.ts';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import type { Request } from '../plan/request.ts';
import { guardPrimary } from '../plan/succession.ts';
import type { Plan } from '../plan/verdict.ts';
import { versionOf } from '../release.ts';
import { hasDatastore } from '../split-roles.ts';
import { belongs, isRival, isRunning, namesOf } from '../view.ts';
import { guardFounding } from './founding.ts';
import { guardJoin, guardRemoval } from './quorum.ts';
import { guardLastApi } from './split-roles.ts';
import { versionFindings } from './versions.ts';

/* The guards as they run again, on fresh state, in the moment before a step that cannot be undone. */

const AGAIN = 'Run the same command again: it plans from what is there now.';

const stale = (cause: string): Refusal => ({ cause, remedy: AGAIN });

const notLive = (view: ClusterView) => (view.live ? undefined : stale('The cluster does not answer.'));

const among = (hosts: readonly HostView[], { name }: HostView) => hosts.find((host) => host.name === name);

/** With `k3s_binary`, only the host can tell which version it is. */
export function guardBinary(view: ClusterView, host: HostView, version: string | undefined): Refusal | undefined {
  if (version !== undefined) return versionFindings(view, host, version, versionOf(view)).find(Boolean);
  return {
    cause: `The new binary does not run on ${host.name}.`,
    remedy: `Check that it is one for ${host.facts?.machine}.`,
  };
}

/** For the first start of a host that holds no data. */
export function guardFirstStart(
  view: ClusterView,
  host: HostView,
  plan: Plan,
  { commands }: Request,
): Refusal | undefined {
  const { name, facts } = host;
  const pointer = plan.pointers.joining.get(name);
  if (!pointer || !facts) return stale(`${name} is ${host.state}, and the plan does not install it.`);
  if (facts.pointer.server !== pointer.server || !facts.files.token) {
    return {
      cause: `${name} would start with another join address than planned, or with no token.`,
      remedy: 'Take "server" out of its own drop-ins, and skip none of the role\'s tasks.',
    };
  }
  const { version } = facts.binary;
  if (among(plan.found, host)) return guardBinary(view, host, version) ?? guardFounding(view, host, commands);
  if (among(plan.firstApi, host) && !facts.data.wal && !isRival(host)) return guardBinary(view, host, version);
  if (host.state !== 'empty') return stale(`${name} is ${host.state}, so it cannot join yet.`);
  return (
    guardBinary(view, host, version) ??
    notLive(view) ??
    (hasDatastore(host) ? guardJoin(view, host, commands) : undefined)
  );
}

/** A host that has lost its data could start a cluster with the new address, and a rival's token is its own. */
export function guardRepoint(view: ClusterView, host: HostView, plan: Plan, joins: boolean): Refusal | undefined {
  const { name, state, facts } = host;
  if (state === 'rival') return stale(`${name} has started a cluster of its own.`);
  if (joins && among([...plan.joinServers, ...plan.joinAgents], host) && isRunning(facts?.service))
    return stale(`${name} has been started since the plan was made.`);
  // Which side counts as the rival is a guess, so this host may be the one.
  if (view.hosts.some((each) => isRival(each) && among(plan.view.hosts, each)?.state !== 'rival'))
    return stale('A second cluster has appeared since the plan was made.');
  return joins || state === 'member' || state === 'unknown' ? undefined : stale(`${name} is no longer a member.`);
}

export function guardLeaving(view: ClusterView, host: HostView, plan: Plan, request: Request): Refusal | undefined {
  const planned = among([...plan.evict, ...plan.leave], host);
  if (!planned) return stale(`The plan does not remove ${host.name}.`);
  // A joiner that has got its data in the meantime may already count for the quorum.
  if (host.state === 'member' && planned.state !== 'member')
    return stale(`${host.name} has become a member since the plan was made.`);
  if (host.state === 'rival' && planned.state !== 'rival')
    return stale(`${host.name} has started a cluster of its own.`);
  if (!host.facts && !host.settings.dead) return stale(`${host.name} could not be read: ${host.problem?.message}`);
  const others = view.hosts.filter((other) => other.healthy && other !== host);
  return (
    notLive(view) ??
    guardPrimary(view, host, request) ??
    guardRemoval(view, host, request.commands) ??
    guardLastApi(host, others, request.commands)
  );
}

export function guardWipe(view: ClusterView, host: HostView, plan: Plan, request: Request): Refusal | undefined {
  const planned = among(plan.wipe, host);
  if (planned) {
    const unchanged = plan.ends || host.state === 'empty' || host.state === planned.state;
    return unchanged ? undefined : stale(`${host.name} is no longer ${planned.state}.`);
  }
  // A Node that it left behind under an earlier hostname is a stranger's by now.
  const named = among(plan.view.hosts, host)?.nodeName === host.nodeName;
  const listed = host.member ? 'an etcd member' : named && host.node && 'a Node';
  const still = listed
    ? stale(`${host.name} is still ${listed} of ${namesOf(view.hosts.filter(belongs)).join(', ')}, so it is not wiped.`)
    : undefined;
  return guardLeaving(view, host, plan, request) ?? still;
}

const dataOn = ({ facts }: HostView) => facts && [holdsDatastore(facts.data), facts.data.ca].join();

/** Resetting a cluster that has its quorum back would split it. */
export function guardReset(view: ClusterView, host: HostView, plan: Plan): Refusal | undefined {
  if (!among([...plan.setAside, ...plan.reset, ...plan.restore], host))
    return stale(`The plan does not reset ${host.name}.`);
  const restores = plan.restore.length > 0;
  if (!restores && view.hosts.some(({ voting }) => voting)) return stale('The cluster has its quorum back.');
  const survivor = [...plan.reset, ...plan.restore].map((planned) => among(view.hosts, planned))[0];
  if (restores ? !survivor?.facts : survivor?.state !== 'member')
    return stale('The server that was to survive can no longer be read, or has no data.');
  if (survivor && plan.restore.some((planned) => dataOn(planned) !== dataOn(survivor)))
    return stale(`${survivor.name} has got other data since the plan was made.`);
  const holders = view.hosts.filter((other) => other !== host && (other.facts?.data.wal || other.facts?.data.sqlite));
  if (host !== survivor || holders.length === 0) return undefined;
  return stale(`${namesOf(holders).join(', ')} still has its data, and could go on as a second cluster.`);
}
