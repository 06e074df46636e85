import { distributions } from '../../../runner/cluster/distributions/table.ts';
import { statusOf } from '../../../runner/cluster/status/status.ts';
import { viewOf } from '../../../runner/cluster/view.ts';

export const NOW = Date.parse('2030-01-01T00:00:00Z');
export const inDays = (days) => NOW + days * 86_400_000;

const commands = {
  shipped: (playbook, limit, variables = {}) =>
    [playbook, limit, ...Object.entries(variables).map((pair) => pair.join('='))].filter(Boolean).join(' '),
  mend: (hosts) => `extend ${hosts}`,
};

export const nodeOf = (name, address, more = {}) => ({
  name,
  addresses: [address],
  ready: true,
  reason: '',
  unschedulable: false,
  cordonedByBaton: false,
  uninitialized: false,
  ...more,
});

function hostOf(name, number, role) {
  const address = `10.0.0.${number}`;
  const server = role === 'server';
  const id = String(number);
  return {
    settings: {
      name,
      sshAddress: address,
      role,
      wanted: true,
      inLimit: true,
      startOnBoot: true,
      serverConfig: {},
      agentConfig: {},
    },
    facts: {
      hostname: name,
      addresses: [{ device: 'eth0', address }],
      routeDevice: 'eth0',
      otherKinds: [],
      foreignUnits: [],
      role,
      files: { unit: 'unit', config: '' },
      config: {},
      userDropIns: {},
      pointer: {
        server: `https://10.0.0.${number === 1 ? 2 : 1}:6443`,
        primary: number === 1 ? { since: 1 } : undefined,
      },
      dataDir: '/data',
      binary: { path: '/k3s', version: 'v1.34.3+k3s1' },
      service: { state: 'active', enabled: true, outdated: false },
      data: { ca: 'c'.repeat(64), admitted: true, wal: server ? { memberId: id, clusterId: '255' } : undefined },
    },
    health: server ? { voting: true, apiReady: true, leaderId: '2' } : undefined,
    member: server ? { id, name: `${name}-0123abcd`, address, learner: false } : undefined,
    node: nodeOf(name, address),
    inspection: { certificates: [{ path: '/data/leaf.crt', authority: false, expires: inDays(300) }] },
  };
}

export function stop(host) {
  host.facts.service.state = 'inactive';
  host.health = undefined;
}

export function wipe(host) {
  stop(host);
  Object.assign(host.facts, { data: {}, role: undefined, files: {}, pointer: {}, binary: { path: '/k3s' } });
}

export function lose(host, answers = false) {
  host.problem = { message: 'No answer.', answers };
  host.node.ready = false;
}

export const forget = (host) => Object.assign(host, { member: undefined, node: undefined });

export const outvote = (host) => Object.assign(host.health, { voting: false, apiReady: false, leaderId: undefined });

/** The status of the healthy servers a (the primary), b (the leader) and c and the agent w, after `change`. */
export function statusAfter(change) {
  const hosts = {
    a: hostOf('a', 1, 'server'),
    b: hostOf('b', 2, 'server'),
    c: hostOf('c', 3, 'server'),
    w: hostOf('w', 4, 'agent'),
  };
  const extra = { members: [], nodes: [] };
  change({ ...hosts, extra });
  const all = Object.values(hosts);
  const members = [...all.flatMap(({ member }) => member ?? []), ...extra.members];
  const byName = (value) => new Map(all.map((host) => [host.settings.name, value(host)]));
  const answers = all.some(({ health, problem }) => !problem && health?.apiReady);
  const observation = {
    hosts: byName(({ facts, health, problem }) =>
      problem ? { problem } : { facts, health: health && { members, ...health } },
    ),
    nodes: answers ? [...all.flatMap(({ node }) => node ?? []), ...extra.nodes] : undefined,
    answering: [],
  };
  const settings = {
    name: 'k3s_cluster',
    distribution: distributions.k3s,
    hosts: all.map((host) => host.settings),
    kubeconfig: '/kc',
  };
  return statusOf({
    view: viewOf(settings, observation, new Set()),
    settings,
    inspections: byName(({ inspection, problem }) => (problem ? { certificates: [] } : inspection)),
    files: byName(() => ({ unit: 'unit', config: '' })),
    commands,
    now: NOW,
  });
}
