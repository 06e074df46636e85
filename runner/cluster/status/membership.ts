import { isAbandoned } from '../guards/quorum.ts';
import { describeIdentity } from '../identity.ts';
import type { HostView } from '../model.ts';
import { belongs, namesOf } from '../view.ts';
import type { Evidence, Finding, Kind } from './model.ts';
import { isToStay, listed, mend, notice, onceLive, problem, remove } from './remedies.ts';
import { troubleOf } from './service.ts';

/* Whether each host is in the cluster, and is meant to be. */

export function membershipFindings(evidence: Evidence): (Finding | undefined)[] {
  return [rivalry(evidence), ...evidence.view.hosts.map((host) => standingOf(host, evidence))];
}

function rivalry({ view, commands }: Evidence): Finding | undefined {
  const rivals = view.hosts.filter(({ state }) => state === 'rival');
  if (rivals.length === 0) return undefined;
  const identities = view.hosts.flatMap(({ name, facts }) =>
    facts?.data.ca ? `\n  ${name}: ${describeIdentity(facts.data)}` : [],
  );
  return problem('rival', rivals, `The hosts belong to more than one cluster:${identities.join('')}`, {
    remedy: `Check which is yours. To discard the one on ${listed(rivals)} and join the other:`,
    command: commands.shipped('replace', namesOf(rivals), { k3s_confirm: 'destroy' }),
  });
}

function standingOf(host: HostView, evidence: Evidence): Finding | undefined {
  const { name, state, settings } = host;
  if (state === 'unknown') return unread(host, evidence);
  if (state === 'rival') return undefined;
  if (state === 'member') {
    if (settings.dead) {
      return notice('dead', [host], `${name} is in k3s_dead, but it answers.`, { remedy: 'Take it out of k3s_dead.' });
    }
    if (settings.wanted) return undefined;
    const cause = `${name} has k3s_state: uninstalled, but is still in the cluster.`;
    return (host.healthy ? notice : problem)('unwanted', [host], cause, remove(host, evidence, 'To remove it:'));
  }
  // Without any cluster, one finding says so for all hosts.
  if (state === 'empty' && (!isToStay(host) || !evidence.view.datastore)) return undefined;
  const [kind, cause] = absenceOf(host, evidence.view.live);
  const remedy = isToStay(host)
    ? onceLive(
        evidence.view,
        mend(host, evidence, state === 'empty' ? 'To add it:' : 'To clear that and join it anew:'),
      )
    : remove(host, evidence, 'To clear that away:');
  return problem(kind, [host], cause + troubleOf(host, evidence), remedy);
}

function absenceOf({ name, state, member, node }: HostView, live: boolean): [Kind, string] {
  if (state === 'removed') return ['removed', `${name} was removed from etcd, and still has its old data.`];
  if (member && isAbandoned(member)) {
    return ['nameless-learner', `A failed join of ${name} left a nameless learner in etcd, which blocks every join.`];
  }
  if (member && !node && live) return ['member-without-node', `${name} has an etcd member, but no Node and no data.`];
  if (state === 'reimaged') {
    const traces = member ? 'etcd member' : 'Node';
    return ['reimaged', `${name} has lost its data, but the cluster still has its ${traces}.`];
  }
  if (state === 'half-joined') return ['half-joined', `${name} began to join, and did not finish.`];
  return ['absent', `${name} is in the inventory, but not in the cluster.`];
}

function unread(host: HostView, evidence: Evidence): Finding {
  const { name, settings, problem: why } = host;
  const outside = evidence.view.live && !belongs(host);
  if (outside && !isToStay(host)) {
    return notice(
      'unreachable',
      [host],
      `${name} is out of the cluster and cannot be read, so its disk may hold data.`,
      {
        remedy: 'If the machine is gone for good, take it out of the inventory.',
      },
    );
  }
  if (settings.dead) {
    return problem(
      'dead',
      [host],
      `${name} is in k3s_dead, and has not been removed.`,
      remove(host, evidence, 'To remove it:'),
    );
  }
  if (why?.answers) {
    return problem('unreadable', [host], `${name} answers, but could not be read: ${why.message}`, {
      remedy: why.remedy ?? 'Mend that on the host.',
    });
  }
  const advice = why?.remedy ?? 'Bring it back.';
  const cause = `${name} is unreachable${outside ? ', and not in the cluster' : ''}: ${why?.message}`;
  if (outside) return problem('unreachable', [host], cause, { remedy: `${advice} Or take it out of the inventory.` });
  const remedy = evidence.view.live
    ? remove(host, evidence, `${advice} Only if it is gone for good:`)
    : { remedy: advice };
  return problem('unreachable', [host], host.node?.ready ? `${cause} Its Node still reads Ready.` : cause, remedy);
}
