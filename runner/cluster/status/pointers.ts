import { addressIn } from '../address.ts';
import type { ClusterView, HostView } from '../model.ts';
import { primaryOf } from '../primary.ts';
import { isAddressOf, isServer, namesOf } from '../view.ts';
import type { Evidence, Finding } from './model.ts';
import { isToStay, listed, problem } from './remedies.ts';

/* What the hosts' drop-ins say. None of it hurts today: it decides what happens after a restart or a lost disk. */

export function pointerFindings({ view, commands }: Evidence): Finding[] {
  if (!view.live) return [];
  const members = view.hosts.filter((host) => host.state === 'member' && host.facts?.role && isToStay(host));
  const fix = (hosts: HostView[], remedy: string) => ({ remedy, command: commands.mend(namesOf(hosts)) });
  const findings = members.flatMap((host) => {
    const cause = faultInAddress(host, view);
    return cause ? problem('join-address', [host], cause, fix([host], 'To repoint it, with no restart:')) : [];
  });
  const holders = members.filter(({ facts }) => facts?.pointer.primary);
  if (holders.length < 2) return findings;
  const remedy = fix(holders, `To leave it with ${primaryOf(view)?.name} alone:`);
  return [...findings, problem('two-primaries', holders, `${listed(holders)} each have cluster-init.`, remedy)];
}

function faultInAddress(host: HostView, view: ClusterView): string | undefined {
  const { name, facts } = host;
  const url = facts?.pointer.server;
  const peers = view.members.filter((member) => member !== host.member);
  if (url === undefined) {
    if (!isServer(host)) return `${name} has no join address.`;
    if (peers.length === 0) return undefined;
    return `${name} has no join address, so it would found a second cluster if it lost its data.`;
  }
  if (facts?.pointer.fixed) return undefined;
  const isPeer = (other: HostView) =>
    other !== host && (other.member !== undefined || (isServer(other) && other.state === 'member'));
  const known =
    view.hosts.some((other) => isPeer(other) && isAddressOf(other, url)) ||
    peers.some(({ address }) => address === addressIn(url));
  return known ? undefined : `${name} joins through ${url}, which is no other server of the cluster.`;
}
