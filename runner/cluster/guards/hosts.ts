import { hasAddress } from '../address.ts';
import { UNSUPPORTED_KEYS } from '../distributions/config-keys.ts';
import { textSetting } from '../files/config.ts';
import { passwordOf } from '../files/join.ts';
import { describeIdentity } from '../identity.ts';
import type { ClusterView, HostView, Refusal } from '../model.ts';
import { departing, discardsRivals, type Intent, type Request } from '../plan/request.ts';
import { hasApi } from '../split-roles.ts';
import { asJoined, belongs, isAddressOf, isRival, isServer, namesOf, nodeNameOf, ownsNode } from '../view.ts';
import { strangersIn } from './quorum.ts';

/* Whether each host is what the inventory takes it for. */

/** Hosts that disagree stop the run, unless the user has named the rivals to be replaced, or them alone to go. */
export function guardIdentity(view: ClusterView, { operation, commands }: Request): Refusal | undefined {
  const rivals = view.hosts.filter(isRival);
  const chosen = view.hosts.filter(({ settings }) => settings.inLimit);
  const named = operation === 'replace' || (operation === 'uninstall' && chosen.every(isRival));
  if (rivals.every((rival) => named && chosen.includes(rival))) return undefined;
  const identities = view.hosts.flatMap(({ name, facts }) =>
    facts?.data.ca ? `\n  ${name}: ${describeIdentity(facts.data)}` : [],
  );
  const discard = commands.shipped('replace', namesOf(rivals), { k3s_confirm: 'destroy' });
  // A cluster is not discarded on the word of a minority of its servers, so the others must be known.
  const unlisted = strangersIn(view).map(nodeNameOf).join(', ');
  const instead = `To keep that one instead, ${unlisted && `add ${unlisted} to the inventory and `}name the other cluster's hosts in --limit.`;
  return {
    cause: `The hosts belong to more than one cluster:${identities.join('')}`,
    remedy: `Check which is yours. To discard the cluster on ${namesOf(rivals).join(', ')} and join the other:\n${discard}\n${instead}`,
  };
}

function guardInstaller(host: HostView, { operation, settings }: Request): Refusal | undefined {
  const { facts, name, state } = host;
  if (!facts || (!host.settings.inLimit && state === 'empty' && !isServer(host))) return undefined;
  const { program } = settings.distribution;
  if (facts.otherKinds.length > 0) {
    return {
      cause: `${name} runs ${facts.otherKinds.join(' and ')}, not ${program}.`,
      remedy: 'Set k3s_distribution to what it runs, or take it out of the cluster group.',
    };
  }
  // Whatever it runs by is overwritten or removed.
  const discarded = host.settings.inLimit && discardsRivals(operation);
  if (facts.foreignUnits.length > 0) {
    return {
      cause: `${name} has a unit that Baton cannot adopt: ${facts.foreignUnits.join(', ')}.`,
      remedy: `Disable and stop it if it is a second one. Otherwise give it a plain "${program} server" or "${program} agent" command, and set k3s_config_file and k3s_systemd_unit_dir if it does not use the usual paths.`,
    };
  }
  const unsupported = UNSUPPORTED_KEYS.filter((key) => textSetting(facts.config, key) === 'true');
  if (state !== 'member' || (facts.role !== undefined && unsupported.length === 0)) return undefined;
  if (facts.role === undefined && discarded) return undefined;
  return {
    cause: `${name} runs ${program} ${facts.role ? `with ${unsupported.join(' and ')}` : 'without a systemd unit'}, which Baton does not support.`,
    remedy: 'Go on managing this cluster as before.',
  };
}

function guardDeath(host: HostView, view: ClusterView, { operation }: Request): Refusal | undefined {
  const { name, state, facts, member, settings } = host;
  if (!settings.dead) return undefined;
  const nothingToLeave = view.datastore === undefined && operation !== 'shrink' && operation !== 'uninstall';
  if (state === 'member' || (facts && nothingToLeave))
    return { cause: `${name} is in k3s_dead, but it answers.`, remedy: `Take ${name} out of k3s_dead.` };
  if (state !== 'unknown' || !view.answering.includes(member?.id ?? '')) return undefined;
  return {
    cause: `${name} is in k3s_dead, but its etcd member still answers the other servers.`,
    remedy: `Mend SSH to ${name} and take it out of k3s_dead, or switch the machine off.`,
  };
}

/** A host that answers and cannot be read, as when sudo refuses, has a fault that is better mended first. */
function guardAccess(host: HostView): Refusal | undefined {
  const { name, problem, settings } = host;
  if (!problem?.answers || settings.dead || !(settings.inLimit || isServer(host))) return undefined;
  return {
    cause: `${name} answers, but could not be read: ${problem.message}`,
    remedy: problem.remedy ?? 'Mend that on the host.',
  };
}

function guardNames(hosts: readonly HostView[]): Refusal[] {
  const byNode = new Map<string, string[]>();
  for (const { nodeName, name } of hosts) byNode.set(nodeName, [...(byNode.get(nodeName) ?? []), name]);
  return [...byNode]
    .filter(([, names]) => names.length > 1)
    .map(([nodeName, names]) => ({
      cause: `${names.join(' and ')} would be the same Node, "${nodeName}".`,
      remedy: 'Give each its own hostname, or its own node-name in k3s_agent.',
    }));
}

/** A host without data is cleared of the Node that bears its name, which must then not be another machine's. */
function guardNamesake(host: HostView): Refusal | undefined {
  const { name, node, state, facts } = host;
  if (state === 'member' || !facts || !node?.ready || ownsNode(host)) return undefined;
  return {
    cause: `Another machine runs as the Node "${node.name}" (${node.addresses.join(', ')}), the name that ${name} has.`,
    remedy: `Give ${name} another hostname. If that machine has just been switched off, wait a minute and run this again.`,
  };
}

/** A hostname alone does not show that an empty machine is the server of that name, which may only be stopped. */
function guardSuccessor(
  { name, nodeName, state, facts, member, settings }: HostView,
  { commands }: Request,
): Refusal | undefined {
  if (state === 'member' || !facts || !member || settings.dead) return undefined;
  if (hasAddress(facts, member.address) || name.toLowerCase().split('.')[0] === nodeName.split('.')[0])
    return undefined;
  return {
    cause: `${name} has the name of the server "${nodeName}", which etcd knows at another address, ${member.address}.`,
    remedy: `Give ${name} another hostname. Only if that server is gone for good, put ${name} in its place:\n${commands.shipped('replace', [name], { k3s_dead: name })}`,
  };
}

/** A server that was restarted under another hostname runs its pods on a second Node, which no drain would reach. */
function guardOneNode({ nodes }: ClusterView, { name, nodeName, address, voting }: HostView): Refusal | undefined {
  const second = nodes.find((node) => node.ready && node.name !== nodeName && node.addresses.includes(address));
  if (!voting || !second) return undefined;
  return {
    cause: `The cluster knows ${name} as "${nodeName}", but it runs as the Node "${second.name}".`,
    remedy: `Set its hostname back to ${nodeName}, restart its service, and run this again a minute later.`,
  };
}

function guardReachable(
  view: ClusterView,
  leaver: HostView,
  survives: boolean,
  { commands }: Request,
): Refusal | undefined {
  const { name, facts, problem, settings } = leaver;
  if (facts || settings.dead || problem?.answers) return undefined;
  const lost = view.hosts.filter((host) => !host.facts && (host.settings.dead || host.settings.inLimit));
  // Without a cluster to remove it from, a command of its own would be refused in turn.
  const declare = survives
    ? `:\n${commands.shipped('shrink', [name], { k3s_dead: name })}`
    : `, add -e k3s_dead=${namesOf(lost).join(',')} to the command.`;
  return {
    cause: `${name} cannot be removed, since it could not be read: ${problem?.message}`,
    remedy: `Make it reachable. Only if it is gone for good${declare}`,
  };
}

function guardRegistration(
  host: HostView,
  { leaving, joining }: Intent,
  { settings, operation }: Request,
): Refusal | undefined {
  if (!isAddressOf(host, settings.registrationAddress)) return undefined;
  const afterwards = joining.includes(host) ? asJoined(host) : host;
  // A new datastore is joined only by the servers that are wanted.
  const isDropped = (operation === 'restore' || operation === 'recover') && isServer(host) && !host.settings.wanted;
  const leaves = leaving.includes(host) || isDropped;
  // An agent may run a load balancer, but on an etcd server k3s has the port, and serves no API on it.
  if (!leaves && afterwards.only !== 'etcd' && (hasApi(afterwards) || !hasApi(host))) return undefined;
  return {
    cause: `k3s_registration_address (${settings.registrationAddress}) is ${host.name}'s own, and ${host.name} is to ${leaves ? 'leave' : 'run no API server'}.`,
    remedy: 'Set it to a load balancer or to a server that stays, or unset it.',
  };
}

function guardToken(view: ClusterView, { settings }: Request): Refusal | undefined {
  const held = view.token ?? view.hosts.find((host) => isServer(host) && host.state === 'member')?.facts?.files.token;
  if (!settings.token || !held || passwordOf(settings.token) === passwordOf(held)) return undefined;
  return {
    cause: "k3s_control_token is not this cluster's token, and Baton never overwrites a token.",
    remedy: 'Correct it, or unset it: Baton reads the token from the servers.',
  };
}

/** A server that is started with an empty token ignores its join address and starts a cluster of its own. */
export function guardTokenKnown({ token }: ClusterView): Refusal | undefined {
  if (token) return undefined;
  return {
    cause: "No server has the cluster's token: server/token in their data folders is empty, cut short or missing.",
    remedy: 'Restart the service on one server, which writes the file again.',
  };
}

export function doubtsAbout(view: ClusterView, intent: Intent, request: Request): (Refusal | undefined)[] {
  const involved = [...new Set([...view.hosts.filter(belongs), ...intent.joining, ...intent.leaving])];
  const isRestored = request.operation === 'restore' && !request.backup;
  const staysInPart = view.hosts.some((host) => belongs(host) && !intent.leaving.includes(host));
  return [
    guardIdentity(view, request),
    guardToken(view, request),
    ...view.hosts.flatMap((host) => [
      guardInstaller(host, request),
      guardDeath(host, view, request),
      guardAccess(host),
    ]),
    ...guardNames(involved.map((host) => (intent.joining.includes(host) ? asJoined(host) : host))),
    // A restored Node reads as it did when the backup was made.
    ...view.hosts
      .filter((host) => !isRestored && (host.member || departing(intent).includes(host)))
      .map((host) => guardNamesake(host) ?? (view.live ? guardSuccessor(host, request) : undefined)),
    ...departing(intent).map((host) => guardOneNode(view, host)),
    ...intent.leaving.map((host) => guardReachable(view, host, view.live && staysInPart, request)),
    ...(staysInPart || intent.joining.length > 0
      ? involved.map((host) => guardRegistration(host, intent, request))
      : []),
  ];
}
