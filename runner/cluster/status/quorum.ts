import { quorumOf, votersOf } from '../guards/quorum.ts';
import type { HostView } from '../model.ts';
import { forecastStarted } from '../plan/startup.ts';
import { hasApi, hasDatastore } from '../split-roles.ts';
import { isRunning, isServer, namesOf } from '../view.ts';
import type { Evidence, Finding, Remedy } from './model.ts';
import { listed, problem, replace, restart } from './remedies.ts';

/* Whether there is a datastore, and whether it takes writes. */

export function datastoreFindings(evidence: Evidence): (Finding | undefined)[] {
  return evidence.view.datastore
    ? [lostQuorum(evidence) ?? silentApi(evidence), ...alarms(evidence)]
    : [noCluster(evidence)];
}

function noCluster({ view, settings, commands }: Evidence): Finding {
  if (view.hosts.some(({ state }) => state === 'unknown')) {
    return problem('no-cluster', [], `No server of ${settings.name} that could be read holds a cluster.`, {
      remedy: 'Make the other hosts readable, then look again.',
    });
  }
  return problem('no-cluster', [], `There is no cluster on ${settings.name}.`, {
    remedy: 'To install one:',
    command: commands.shipped('install'),
  });
}

function lostQuorum(evidence: Evidence): Finding | undefined {
  const { view, inspections } = evidence;
  if (view.datastore !== 'etcd' || view.hosts.some(({ voting }) => voting)) return undefined;
  const holders = view.hosts.filter((host) => hasDatastore(host) && host.state === 'member');
  const leaderless = holders.filter(({ name }) => inspections.get(name)?.etcd?.hasLeader === false);
  const detail = leaderless.length > 0 ? ` It runs without a leader on ${listed(leaderless)}.` : '';
  const cause = `etcd has no quorum, so the cluster takes no writes.${detail}`;
  return problem('no-quorum', holders, cause, wayToQuorum(holders, evidence));
}

function wayToQuorum(holders: readonly HostView[], { view, commands }: Evidence): Remedy {
  const started = forecastStarted(view, holders);
  const able = started.hosts.filter(({ voting, member }) => voting && member && !member.learner).length;
  const voters = votersOf(started).length;
  const stopped = holders.filter(({ facts }) => !isRunning(facts?.service));
  if (able >= quorumOf(voters)) {
    if (stopped.length > 0) return { remedy: `To start ${listed(stopped)}:`, command: commands.mend(namesOf(holders)) };
    return {
      remedy: 'Enough servers run. Ports 2379 and 2380 must be open between them, and their disks must have room.',
    };
  }
  const unknown = view.hosts.filter((host) => hasDatastore(host) && host.state === 'unknown');
  const dead = unknown.length > 0 && { k3s_dead: namesOf(unknown).join(',') };
  return {
    remedy: `It takes ${quorumOf(voters)} of ${voters} servers, and ${able} can vote. Bring the others back. Only if their data is gone for good, go on from what is left:`,
    command: commands.shipped('recover', undefined, { ...dead, k3s_confirm: 'destroy' }),
  };
}

/** A server that is stopped, or whose API is not ready, has a finding of its own. */
function silentApi({ view, commands }: Evidence): Finding | undefined {
  const servers = view.hosts.filter((host) => isServer(host) && host.healthy);
  if (view.live || servers.length === 0) return undefined;
  if (!servers.some(hasApi)) {
    return problem('api-down', [], 'etcd has its quorum, but no server with the control plane runs.', {
      remedy: 'To start one, or to join one that has disable-etcd:',
      command: commands.shipped('extend'),
    });
  }
  return problem(
    'api-down',
    servers.filter(hasApi),
    'The API server says that it is ready, but did not list the Nodes.',
    {
      remedy: 'Look again in a moment.',
    },
  );
}

function alarms(evidence: Evidence): Finding[] {
  const { view, inspections } = evidence;
  const raised = [...inspections.values()].flatMap(({ etcd }) => etcd?.alarms ?? []);
  const distinct = new Map(raised.map((each) => [`${each.memberId} ${each.alarm}`, each]));
  return Array.from(distinct.values(), ({ memberId, alarm }) => {
    const host = view.hosts.find(({ member }) => member?.id === memberId);
    const cause = `etcd refuses writes: ${host?.name ?? `member ${BigInt(memberId).toString(16)}`} has raised the alarm ${alarm}.`;
    if (!host) return problem('etcd-alarm', [], cause, { remedy: 'Clear it with "etcdctl alarm disarm".' });
    const remedy =
      alarm === 'NOSPACE'
        ? restart(host, evidence, 'Its database has reached its quota. A start defragments it and clears the alarm:')
        : replace(host, evidence, "Its copy of the data differs from the others'. To discard that copy:");
    return problem('etcd-alarm', [host], cause, remedy);
  });
}
