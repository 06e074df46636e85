import { wantedConfig } from '../files/config.ts';
import { describeIdentity } from '../identity.ts';
import type { ClusterView, HostView, Pointer, Refusal } from '../model.ts';
import type { Commands } from '../plan/request.ts';
import type { ClusterSettings } from '../settings.ts';
import { isAddressOf, isRunning, isServer, namesOf } from '../view.ts';
import { endCommand } from './quorum.ts';

/** A server that an interrupted run left about to found the cluster. It will, so no other host may. */
export function isFounding({ facts }: HostView): boolean {
  return facts?.role === 'server' && !facts.pointer.server && (facts.service.enabled || isRunning(facts.service));
}

export const problemsOf = (hosts: readonly HostView[]) =>
  hosts
    .map(({ name, problem }) => `\n  ${name}: ${[problem?.message, problem?.remedy].filter(Boolean).join(' ')}`)
    .join('');

export function guardAllAnswered(view: ClusterView): Refusal | undefined {
  const unknown = view.hosts.filter(({ state }) => state === 'unknown');
  if (unknown.length === 0) return undefined;
  const problems = problemsOf(unknown);
  return {
    cause: `No server that answered holds a cluster, but one may exist on hosts that could not be read:${problems}`,
    remedy: `Make ${namesOf(unknown).join(', ')} reachable and run this again. Take a host out of the inventory only if it is gone for good.`,
  };
}

export const hasExternalDatastore = ({ settings }: HostView) =>
  'datastore-endpoint' in wantedConfig(settings, 'server');

export function guardDatastoreToken(founder: HostView, token: string | undefined): Refusal | undefined {
  if (token || !hasExternalDatastore(founder)) return undefined;
  return {
    cause: 'With an external datastore, empty hosts do not prove that there is no cluster.',
    remedy: "Set k3s_control_token: to the cluster's token if the datastore holds one, or else to a new secret.",
  };
}

/** A cluster is founded only on proof that none exists. */
export function guardFounding(
  view: ClusterView,
  founder: HostView | undefined,
  commands: Commands,
): Refusal | undefined {
  const unanswered = guardAllAnswered(view);
  if (unanswered) return unanswered;
  // The cluster that agents know of lives on in an external datastore, where a new server finds it.
  const external = founder !== undefined && hasExternalDatastore(founder);
  const asked = external ? view.hosts.filter(isServer) : view.hosts;
  // A host that has lost its data may still name the server that it joined.
  const namesStranger = (pointer: Pointer | undefined) =>
    !external && pointer?.server && !pointer.fixed && !view.hosts.some((host) => isAddressOf(host, pointer.server));
  const witnesses = asked.filter(
    (host) =>
      (host.state !== 'empty' || isFounding(host) || namesStranger(host.facts?.pointer)) &&
      !(host === founder && isFounding(host)),
  );
  if (witnesses.length === 0) return undefined;
  const traceOn = ({ facts }: HostView) =>
    facts?.pointer.server && !facts.data.ca
      ? `set to join ${facts.pointer.server}`
      : facts && describeIdentity(facts.data);
  const found = witnesses.map((host) => `\n  ${host.name}: ${traceOn(host)}`).join('');
  return {
    cause: `A new cluster${founder ? ` on ${founder.name}` : ''} would not be the first. These hosts know of an earlier one:${found}`,
    remedy: `Add that cluster's servers to the inventory. If it is gone for good, clear what is left of it:\n${endCommand(commands)}`,
  };
}

/** kube-vip moves its address from server to server, and takes it off the others' interfaces. */
export function guardVip(view: ClusterView, { kubeVip, registrationAddress }: ClusterSettings): Refusal | undefined {
  const owner = kubeVip && view.hosts.find((host) => isAddressOf(host, registrationAddress));
  if (!owner) return undefined;
  return {
    cause: `kube-vip would take ${registrationAddress} away from ${owner.name}, whose own address that is.`,
    remedy: "Set k3s_registration_address to an unused IP address on the servers' network.",
  };
}

/** `ca` is what the registration address offers to `agent`, which is about to be pointed at it. */
export function guardRegistrationAnswers(
  view: ClusterView,
  agent: HostView,
  url: string,
  ca: string | undefined,
): Refusal | undefined {
  if (ca !== undefined && view.hosts.some(({ healthy, facts }) => healthy && facts?.data.ca === ca)) return undefined;
  return {
    cause: `${agent.name} is to join through ${url}, where ${ca ? 'another cluster answers' : 'nothing answers it'}.`,
    remedy: "Make that address lead to this cluster's servers, or correct or unset k3s_registration_address.",
  };
}

/** `ca` is what an address that nodes join through offers, if it answers. `own` is that of a founder which runs. */
export function guardUnclaimed(url: string, ca: string | undefined, own: string | undefined): Refusal | undefined {
  if (ca === undefined || ca === own) return undefined;
  return {
    cause: `No server in the inventory runs a cluster, yet one answers at ${url}, through which nodes are to join.`,
    remedy: "Add that cluster's servers to the inventory, or set k3s_registration_address to an address of this one.",
  };
}
