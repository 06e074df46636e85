import { sh } from '../../connection/script.ts';
import type { Reply, Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';
import type { Json } from '../../source/value.ts';
import { setupPaths } from '../distributions/paths.ts';
import type { Distribution } from '../distributions/table.ts';
import { textSetting } from '../files/config.ts';
import type { Relabelling } from '../labels.ts';
import type { Kubernetes, LocalVolume } from '../machine.ts';
import type { HostFacts, KubeNode } from '../model.ts';
import { releaseLocks } from './controller-locks.ts';

/** Tells Baton's own cordon from an operator's, which it never lifts. */
const CORDON_MARK = 'baton/cordoned';
const REQUEST_SECONDS = 10;
const DRAIN_FLAGS = ['--ignore-daemonsets', '--delete-emptydir-data', '--force', `--timeout=${REQUEST_SECONDS}s`];

interface NodeObject {
  metadata: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec?: { unschedulable?: boolean; taints?: { key: string; value?: string; effect: string }[] };
  status?: { addresses?: { address: string }[]; conditions?: { type: string; status: string; message?: string }[] };
}

function nodeOf({ metadata, spec, status }: NodeObject): KubeNode {
  const condition = status?.conditions?.find(({ type }) => type === 'Ready');
  return {
    name: metadata.name,
    addresses: status?.addresses?.map(({ address }) => address) ?? [],
    ready: condition?.status === 'True',
    reason: condition?.message ?? 'the kubelet has not reported',
    unschedulable: spec?.unschedulable === true,
    cordonedByBaton: metadata.annotations?.[CORDON_MARK] !== undefined,
    labels: Object.entries(metadata.labels ?? {}).map(([name, value]) => `${name}=${value}`),
    taints: spec?.taints?.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`) ?? [],
    uninitialized: spec?.taints?.some(({ key }) => key === 'node.cloudprovider.kubernetes.io/uninitialized') === true,
  };
}

interface VolumeObject {
  metadata: { name: string };
  spec: {
    claimRef?: { namespace: string; name: string };
    nodeAffinity?: { required?: { nodeSelectorTerms: { matchExpressions?: { values?: string[] }[] }[] } };
  };
}

function volumeOf({ metadata, spec: { claimRef, nodeAffinity } }: VolumeObject): LocalVolume {
  const terms = nodeAffinity?.required?.nodeSelectorTerms.flatMap((term) => term.matchExpressions ?? []) ?? [];
  const claim = claimRef && `${claimRef.namespace}/${claimRef.name}`;
  return { name: metadata.name, claim, nodes: terms.flatMap(({ values }) => values ?? []) };
}

interface BudgetObject {
  metadata: { namespace: string; name: string };
  status?: { disruptionsAllowed: number };
}

interface AttachmentObject {
  metadata: { name: string };
  spec: { nodeName: string; source: { persistentVolumeName?: string } };
  status?: { attached: boolean };
}

export function adminKubeconfig(distribution: Distribution, facts: HostFacts): string {
  return textSetting(facts.config, 'write-kubeconfig') ?? setupPaths(distribution).kubeconfig;
}

/** The Kubernetes API, through the distribution's own kubectl on a server. */
export class Kubectl implements Kubernetes {
  constructor(
    private readonly shell: Shell,
    private readonly distribution: Distribution,
    private readonly facts: HostFacts,
  ) {}

  private kubectl(args: readonly string[], seconds = REQUEST_SECONDS): Promise<Reply> {
    const script = sh`${this.facts.binary.path} kubectl --kubeconfig ${adminKubeconfig(this.distribution, this.facts)} \
      --cache-dir ${this.distribution.runDir}/kubectl-cache --request-timeout ${seconds}s ${args}`;
    return this.shell.run({ script, timeoutSeconds: seconds + 60 });
  }

  async isReady(): Promise<boolean> {
    return (await this.kubectl(['get', '--raw', '/readyz'], 5)).status === 0;
  }

  /** Undefined if there is no such object. Raw requests need no discovery, so they are quick and write no cache. */
  async get<T>(path: string): Promise<T | undefined> {
    const text = await this.unlessMissing(['get', '--raw', path]);
    return text === undefined ? undefined : JSON.parse(text);
  }

  private async delete(path: string): Promise<void> {
    await this.unlessMissing(['delete', '--raw', path]);
  }

  async patch(object: readonly string[], type: 'merge' | 'json', patch: Json): Promise<void> {
    await this.unlessMissing(['patch', ...object, '--type', type, '--patch', JSON.stringify(patch)]);
  }

  async nodes(): Promise<KubeNode[]> {
    return (await this.get<{ items: NodeObject[] }>('/api/v1/nodes'))?.items.map(nodeOf) ?? [];
  }

  async node(name: string): Promise<KubeNode | undefined> {
    const node = await this.get<NodeObject>(nodePath(name));
    return node && nodeOf(node);
  }

  async heartbeat(node: string): Promise<number> {
    const path = `/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/${encodeURIComponent(node)}`;
    return Date.parse((await this.get<{ spec: { renewTime?: string } }>(path))?.spec.renewTime ?? '') || 0;
  }

  setCordon(node: string, cordoned: boolean): Promise<void> {
    const metadata = { annotations: { [CORDON_MARK]: cordoned ? 'true' : null } };
    return this.patch(['node', node], 'merge', { metadata, spec: { unschedulable: cordoned || null } });
  }

  async relabel(node: string, { labels, taints }: Relabelling): Promise<void> {
    if (labels.length > 0) await this.unlessMissing(['label', '--overwrite', '--', 'node', node, ...labels]);
    if (taints.length > 0) await this.unlessMissing(['taint', '--overwrite', '--', 'node', node, ...taints]);
  }

  async localVolumes(): Promise<LocalVolume[]> {
    return (await this.get<{ items: VolumeObject[] }>('/api/v1/persistentvolumes'))?.items.map(volumeOf) ?? [];
  }

  async exhaustedBudgets(): Promise<string[]> {
    const budgets = (await this.get<{ items: BudgetObject[] }>('/apis/policy/v1/poddisruptionbudgets'))?.items ?? [];
    return budgets.flatMap(({ metadata, status }) =>
      status?.disruptionsAllowed ? [] : `${metadata.namespace}/${metadata.name}`,
    );
  }

  async drain(node: string): Promise<string | undefined> {
    const { status, stderr } = await this.kubectl(['drain', ...DRAIN_FLAGS, '--', node]);
    if (status === 0) return this.attachedVolumes(node);
    const complaints = stderr.toString().trim().split('\n');
    return complaints.find((line) => line.includes('disruption budget')) ?? complaints.at(-1) ?? '';
  }

  /** A volume that is still attached when its driver's pod is killed cannot move to another node. */
  private async attachedVolumes(node: string): Promise<string | undefined> {
    const all = await this.get<{ items: AttachmentObject[] }>('/apis/storage.k8s.io/v1/volumeattachments');
    const held = all?.items.filter(({ spec, status }) => spec.nodeName === node && status?.attached) ?? [];
    if (held.length === 0) return undefined;
    const names = held.map(({ metadata, spec }) => spec.source.persistentVolumeName ?? metadata.name);
    return `these volumes are still attached to it (see kubectl get volumeattachments): ${names.join(', ')}`;
  }

  deleteNode(node: string): Promise<void> {
    return this.delete(nodePath(node));
  }

  deleteNodePassword(node: string): Promise<void> {
    const secret = `${encodeURIComponent(node)}.node-password.${this.distribution.program}`;
    return this.delete(`/api/v1/namespaces/kube-system/secrets/${secret}`);
  }

  releaseLocks(names: readonly string[]): Promise<void> {
    return releaseLocks(this, names);
  }

  private async unlessMissing(args: readonly string[]): Promise<string | undefined> {
    const { status, stdout, stderr } = await this.kubectl(args);
    if (status === 0) return stdout.toString();
    if (stderr.includes('(NotFound)')) return undefined;
    throw new TaskError(`kubectl ${args[0]} failed: ${stderr.toString().trim()}`);
  }
}

const nodePath = (name: string) => `/api/v1/nodes/${encodeURIComponent(name)}`;
