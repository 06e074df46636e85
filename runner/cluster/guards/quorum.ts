import type { ClusterView, HostView, Member, Refusal } from '../model.ts';
import type { Commands } from '../plan/request.ts';
import { namesOf, nodeNameOf } from '../view.ts';

export const quorumOf = (voters: number) => Math.floor(voters / 2) + 1;

export const votersOf = (view: ClusterView) => view.members.filter(({ learner }) => !learner);

export const hostOf = (view: ClusterView, member: Member) => view.hosts.find((host) => host.member?.id === member.id);

/** Left by a join that failed before etcd started. It holds no data, and blocks every later join. */
export const isAbandoned = (member: Member) => member.learner && member.name === '';

/** The members whose hosts are not in the inventory. */
export const strangersIn = (view: ClusterView) =>
  view.members.filter((member) => !hostOf(view, member) && !isAbandoned(member));

/** Unknown health counts as unhealthy. */
const downAmong = (view: ClusterView, members: readonly Member[]) =>
  members.filter((member) => !hostOf(view, member)?.voting);

const labelOf = (view: ClusterView, member: Member) =>
  hostOf(view, member)?.name ?? (nodeNameOf(member) || member.address);

const labelsOf = (view: ClusterView, members: readonly Member[]) =>
  members.map((member) => labelOf(view, member)).join(', ');

/** A host that has lost its data and its hostname is in the inventory, and only looks like another machine. */
export function remedyForStrangers(view: ClusterView, strangers: readonly Member[]): string {
  for (const member of strangers) {
    const known = nodeNameOf(member);
    const renamed = view.hosts.find(
      ({ facts, name, address }) => facts && (address === member.address || name === known),
    );
    if (renamed)
      return `If ${renamed.name} is that machine, set its hostname, or node-name in its k3s_agent, to ${known}.`;
  }
  return `Add ${labelsOf(view, strangers) || 'them'} to the inventory, even if the machine is gone, and run this again.`;
}

/** How to get rid of, or get back, members that do not vote. */
function remedyFor(view: ClusterView, down: readonly Member[], commands: Commands): string {
  const strangers = down.filter((member) => !hostOf(view, member));
  if (strangers.length > 0) return remedyForStrangers(view, strangers);
  const hosts = down.flatMap((member) => hostOf(view, member) ?? []);
  const unknown = namesOf(hosts.filter(({ state }) => state === 'unknown'));
  if (unknown.length > 0) {
    const remove = commands.shipped('shrink', unknown, { k3s_dead: unknown.join(','), k3s_handoff: 'auto' });
    return `Bring ${unknown.join(', ')} back. If that cannot be, remove what is gone for good:\n${remove}`;
  }
  const unwanted = namesOf(hosts.filter(({ settings }) => !settings.wanted));
  if (unwanted.length > 0) return `Remove it first:\n${commands.shipped('shrink', unwanted, { k3s_handoff: 'auto' })}`;
  // Those that this run would have mended are needed too, or each command would only name the other.
  const mendable = view.hosts.filter(
    ({ member, voting, facts, settings }) => member && !voting && facts && settings.wanted,
  );
  return `Mend ${namesOf(hosts).join(', ')} first:\n${commands.mend(namesOf(mendable))}`;
}

/** etcd takes no new member while a voter is down, and only one learner at a time. */
export function guardJoin(view: ClusterView, joiner: HostView, commands: Commands): Refusal | undefined {
  const down = downAmong(
    view,
    view.members.filter((member) => !isAbandoned(member)),
  );
  if (down.length === 0) return undefined;
  return {
    cause: `${joiner.name} cannot join while an etcd member is not healthy: ${labelsOf(view, down)}.`,
    remedy: remedyFor(view, down, commands),
  };
}

/** Removing a member that is down takes no vote away. Removing a healthy one does, so all others must be up. */
export function guardRemoval(view: ClusterView, leaver: HostView, commands: Commands): Refusal | undefined {
  if (!leaver.voting) return undefined;
  const others = votersOf(view).filter(({ id }) => id !== leaver.member?.id);
  if (others.length === 0) {
    return {
      cause: `${leaver.name} is the last server, so removing it would end the cluster.`,
      remedy: `Add another server first, or end the whole cluster:\n${endCommand(commands)}`,
    };
  }
  const down = downAmong(view, others);
  if (down.length === 0) return undefined;
  return {
    cause: `${leaver.name} is healthy and cannot leave while another etcd member is not: ${labelsOf(view, down)}.`,
    remedy: remedyFor(view, down, commands),
  };
}

/** A restarting member keeps its seat, so the quorum does not shrink. One or two voters cannot avoid a pause. */
export function guardRestart(view: ClusterView, server: HostView, commands: Commands): Refusal | undefined {
  if (!server.voting) return undefined;
  const voters = votersOf(view);
  const down = downAmong(view, voters);
  const left = voters.length - down.length - 1;
  if (down.length === 0 || left >= quorumOf(voters.length)) return undefined;
  return {
    cause: `Restarting ${server.name} leaves ${left} healthy etcd voter(s); quorum is ${quorumOf(voters.length)}.`,
    remedy: remedyFor(view, down, commands),
  };
}

export const endCommand = (commands: Commands) => commands.shipped('uninstall', undefined, { k3s_confirm: 'destroy' });

export function withoutMemberOf(view: ClusterView, host: HostView): ClusterView {
  return { ...view, members: view.members.filter(({ id }) => id !== host.member?.id) };
}

/** Stopping every server is the user's choice. Stopping some must leave the rest their quorum. */
export function guardStop(view: ClusterView, stopping: readonly HostView[]): Refusal | undefined {
  const voting = view.hosts.filter(({ voting }) => voting);
  const left = voting.filter(({ name }) => !namesOf(stopping).includes(name)).length;
  const quorum = quorumOf(votersOf(view).length);
  if (left === voting.length || left === 0 || left >= quorum) return undefined;
  return {
    cause: `Stopping ${namesOf(stopping.filter(({ voting }) => voting)).join(', ')} leaves ${left} etcd voter(s); quorum is ${quorum}.`,
    remedy: 'Stop fewer servers, or all of them.',
  };
}
