import { hash } from 'node:crypto';
import { distributions } from '../../../runner/cluster/distributions/table.ts';
import { MANAGED_LINE } from '../../../runner/cluster/files/config.ts';
import { configFacts } from '../../../runner/cluster/files/join.ts';
import { caHash } from '../../../runner/cluster/identity.ts';
import type { Fitness, HostFacts } from '../../../runner/cluster/model.ts';
import { lacksEtcd } from '../model/config.ts';
import { BROKEN_VERSION } from '../model/releases.ts';
import { roleInUnit, stampOf } from '../model/systemd.ts';
import { clockOf, type Host, has, PATHS, type World } from '../model/world.ts';

/* A host of the model as Baton's scripts would report it. */

function remembered<Key, Value>(known: Pick<Map<Key, Value>, 'get' | 'set'>, make: (key: Key) => Value) {
  return (key: Key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Value);
}

export const hashOf = remembered(new Map<string, string>(), caHash);

const digestOf = remembered(new Map<string, string>(), (text) => hash('sha256', text));

const setupOf = remembered(new WeakMap() as Map<Host['files'], object>, (files) => {
  const host = { files } as Host;
  const texts = new Map(Object.entries(files));
  const byHand = files[PATHS.unit]?.startsWith(MANAGED_LINE) === false;
  const foreign = byHand ? { flags: {}, fromEnvironment: {}, environment: [], environmentFiles: new Map() } : undefined;
  return {
    texts,
    foreign,
    hashes: new Map([...texts].map(([path, text]) => [path, digestOf(text)])),
    role: roleInUnit(host),
    files: {
      unit: files[PATHS.unit],
      config: files[PATHS.config],
      join: files[PATHS.join],
      token: files[PATHS.token]?.trim(),
    },
    ...configFacts(distributions.k3s, texts, foreign),
  };
});

export const serviceState = ({ supervised, process }: Host) =>
  !supervised ? 'inactive' : process?.notified ? 'active' : 'activating';

export const versionReported = (host: Host, binary: string | undefined) =>
  has(host, 'odd architecture') || binary === BROKEN_VERSION ? undefined : binary;

export function factsOf(world: World, host: Host, earlier?: HostFacts): HostFacts {
  const { data, binary, stamp } = host;
  const { texts, foreign, hashes, role, files, config, userDropIns, pointer } = setupOf(host.files) as HostFacts;
  const ca = data.serverCa ?? data.agentCa;
  const outdated = !stamp || stampOf(host).some((part, index) => part !== stamp.of[index]);
  return {
    hostname: host.hostname,
    machine: has(host, 'odd architecture') ? 's390x' : 'x86_64',
    addresses: [...(host.detected ? [host.detected] : []), { device: 'eth1', address: host.address }],
    routeDevice: has(host, 'no default route') ? undefined : (host.detected?.device ?? 'eth1'),
    clockAhead: (clockOf(world, host) - world.now) / 1000,
    missingTools: has(host, 'old curl') ? ['curl with HTTP/2'] : [],
    unlinkedTools: host.linked ? [] : ['kubectl', 'crictl', 'ctr'],
    otherKinds: has(host, 'runs rke2') ? ['rke2'] : [],
    foreignUnits: has(host, 'foreign unit') ? ['k3s-agent.service'] : [],
    unitName: 'k3s',
    foreign,
    texts,
    hashes,
    agentToken: undefined,
    role,
    files,
    config,
    userDropIns,
    pointer,
    dataDir: '/var/lib/rancher/k3s',
    binary: earlier?.binary ?? {
      path: '/usr/local/bin/k3s',
      version: versionReported(host, binary),
      sha256: binary && hashOf(binary),
    },
    service: { state: serviceState(host), enabled: host.enabled, outdated: earlier?.service.outdated ?? outdated },
    data: {
      ca: ca && hashOf(ca),
      wal: data.wal && {
        memberId: data.wal.member.id,
        memberName: data.wal.member.name,
        clusterId: data.wal.cluster.id,
        writtenAt: data.wal.writtenAt / 1000,
      },
      reset: data.resetFlag === true,
      sqlite: data.sqlite !== undefined,
      external: data.external !== undefined,
      tombstone: data.tombstone === true,
      admitted: data.kubeletCertificate === true,
      token: data.token,
    },
  };
}

export function listeningOn(host: Host): number[] {
  const asServer = lacksEtcd(host.process?.config) || host.data.external ? [6443] : [6443, 2379, 2380];
  const own = host.process ? [...(host.process.role === 'server' ? asServer : []), 10250] : [];
  return has(host, 'port taken') ? [10250] : own;
}

export const fitnessOf = (host: Host): Fitness => ({
  listening: listeningOn(host),
  cgroupVersion: 2,
  cgroups: has(host, 'no memory cgroup') ? ['cpu', 'cpuset'] : ['cpu', 'cpuset', 'memory'],
  freeBytes: has(host, 'full disk') ? 2 ** 20 : 2 ** 35,
});
