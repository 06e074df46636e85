import type { Kubectl } from './kubectl.ts';

const LEADER_ANNOTATION = 'control-plane.alpha.kubernetes.io/leader';
const SYSTEM = 'namespaces/kube-system';

interface Lock {
  metadata: { name: string; annotations?: Record<string, string> };
  spec?: { holderIdentity?: string };
}

/** Controllers call themselves by their host's name, some with `_` and an ID after it. */
const isOneOf = (holder: string | undefined, names: readonly string[]) =>
  names.includes(holder?.split('_')[0]?.toLowerCase() ?? '');

/** Fails if the lock has changed hands since it was read. */
const swap = (path: string, before: string, after: string) => [
  { op: 'test', path, value: before },
  { op: 'replace', path, value: after },
];

/**
 * Frees the leader-election locks that a departed server still holds. Left to run out they take up to a minute, in
 * which no pod is scheduled and no Node deleted. Only for a server whose process is proved gone.
 */
export async function releaseLocks(kubernetes: Kubectl, names: readonly string[]): Promise<void> {
  const [leases, configMaps] = await Promise.all([
    kubernetes.get<{ items: Lock[] }>(`/apis/coordination.k8s.io/v1/${SYSTEM}/leases`),
    kubernetes.get<{ items: Lock[] }>(`/api/v1/${SYSTEM}/configmaps`),
  ]);
  const patch = (kind: string, { metadata }: Lock, change: ReturnType<typeof swap>) =>
    kubernetes.patch([kind, metadata.name, '--namespace', 'kube-system'], 'json', change);

  const releases: Promise<void>[] = [];
  for (const lease of leases?.items ?? []) {
    const holder = lease.spec?.holderIdentity ?? '';
    if (isOneOf(holder, names)) releases.push(patch('lease', lease, swap('/spec/holderIdentity', holder, '')));
  }
  for (const configMap of configMaps?.items ?? []) {
    const record = configMap.metadata.annotations?.[LEADER_ANNOTATION] ?? '{}';
    const parsed = JSON.parse(record);
    if (!isOneOf(parsed.holderIdentity, names)) continue;
    const path = `/metadata/annotations/${LEADER_ANNOTATION.replace('/', '~1')}`;
    releases.push(patch('configmap', configMap, swap(path, record, JSON.stringify({ ...parsed, holderIdentity: '' }))));
  }
  // A patch fails when someone else has taken the lock, which is all that was wanted.
  await Promise.allSettled(releases);
}
