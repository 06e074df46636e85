import { quorumOf, votersOf } from '../guards/quorum.ts';
import type { HostView, KubeNode, Member } from '../model.ts';
import { primaryOf } from '../primary.ts';
import { hasDatastore } from '../split-roles.ts';
import { membershipFindings } from './membership.ts';
import { type ClusterStatus, type Evidence, KINDS, type Row } from './model.ts';
import { pointerFindings } from './pointers.ts';
import { datastoreFindings } from './quorum.ts';
import { serviceFindings } from './service.ts';
import { type Stranger, strangerFindings, strangersIn } from './strangers.ts';
import { driftOf, firstToExpire, upkeepFindings } from './upkeep.ts';

const FINDERS = [
  datastoreFindings,
  membershipFindings,
  serviceFindings,
  strangerFindings,
  pointerFindings,
  upkeepFindings,
];

/** As etcd's own tools and logs write an ID. */
const hex = (id: string) => BigInt(id).toString(16);

/** Pure. */
export function statusOf(evidence: Evidence): ClusterStatus {
  const { view, settings, now } = evidence;
  const findings = FINDERS.flatMap((find) => find(evidence))
    .filter((finding) => finding !== undefined)
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const data = view.hosts.find((host) => hasDatastore(host) && host.state === 'member')?.facts?.data;
  const primary = primaryOf(view);
  return {
    cluster: settings.name,
    healthy: view.live && findings.every(({ severity }) => severity === 'notice'),
    time: new Date(now).toISOString(),
    datastore: view.datastore ?? null,
    ca: data?.ca ?? null,
    api: view.live,
    etcd: data?.wal ? etcdSummary(data.wal.clusterId, evidence) : null,
    hosts: [
      ...view.hosts.map((host) => hostRow(host, host === primary, evidence)),
      ...strangersIn(view).map((stranger) => strangerRow(stranger, view.leaderId)),
    ],
    findings,
  };
}

/** A member whose host was not read counts as down. */
function etcdSummary(clusterId: string, { view, inspections }: Evidence): ClusterStatus['etcd'] {
  const voters = votersOf(view).length;
  const voting = view.hosts.filter(({ voting }) => voting).length;
  return {
    clusterId: hex(clusterId),
    version: [...inspections.values()].find(({ etcd }) => etcd?.version)?.etcd?.version ?? null,
    voters: voters || null,
    voting,
    failuresTolerated: voters > 0 ? Math.max(0, voting - quorumOf(voters)) : 0,
  };
}

function nodeCell(node: KubeNode | undefined): Row['node'] {
  if (!node) return null;
  return { name: node.name, ready: node.ready, cordoned: node.unschedulable, initialized: !node.uninitialized };
}

function memberCell(member: Member | undefined, leaderId: string | undefined, voting: boolean | null): Row['member'] {
  if (!member) return null;
  const { id, name, learner } = member;
  return { id: hex(id), name: name || null, learner, leader: id === leaderId, voting };
}

function hostRow(host: HostView, primary: boolean, evidence: Evidence): Row {
  const { name, state, role, address, facts } = host;
  const certificate = firstToExpire(evidence.inspections.get(name)?.certificates);
  // While no etcd lists the members, a server's own log still says which one it is.
  const id = state === 'member' ? facts?.data.wal?.memberId : undefined;
  const member = host.member ?? (id ? { id, name: '', address, clientUrl: undefined, learner: false } : undefined);
  return {
    name,
    state,
    role,
    address,
    primary,
    service: facts && (state !== 'empty' || facts.role) ? facts.service.state : null,
    node: nodeCell(host.node),
    member: memberCell(member, evidence.view.leaderId, facts ? host.voting : null),
    version: facts?.binary.version ?? null,
    drift: driftOf(host, evidence) !== undefined,
    certificatesExpire: certificate ? new Date(certificate.expires).toISOString() : null,
  };
}

function strangerRow({ name, address, member, node }: Stranger, leaderId: string | undefined): Row {
  return {
    name,
    state: 'stranger',
    role: member ? 'server' : 'agent',
    address: address ?? null,
    primary: false,
    service: null,
    node: nodeCell(node),
    member: memberCell(member, leaderId, null),
    version: null,
    drift: false,
    certificatesExpire: null,
  };
}
