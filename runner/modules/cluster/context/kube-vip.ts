import { isIP, isIPv6 } from 'node:net';
import { KUBE_VIP_MANIFEST } from '../../../cluster/distributions/paths.ts';
import { MANAGED_LINE } from '../../../cluster/files/config.ts';
import type { ExtraFile } from '../../../cluster/settings.ts';
import { InputError, type Position } from '../../../source/errors.ts';
import type { JsonObject } from '../../../source/value.ts';
import { toYaml } from '../../../source/yaml.ts';

interface KubeVip {
  address: string | undefined;
  port: number;
  /** Without one, kube-vip takes that of the default route. */
  device: string | undefined;
  image: string | undefined;
}

const IMAGE = 'ghcr.io/kube-vip/kube-vip:v1.2.3';
const NAME = 'kube-vip';
const NAMESPACE = 'kube-system';
const RBAC = 'rbac.authorization.k8s.io';

export function kubeVipManifest({ address = '', ...rest }: KubeVip, position?: Position): ExtraFile {
  if (isIP(address) === 0) {
    throw new InputError(`k3s_kube_vip needs an IP address to announce${address && `, and "${address}" is none`}.`, {
      position,
      remedy: "Set k3s_registration_address to an unused IP address on the servers' network.",
    });
  }
  const objects = [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: NAME, namespace: NAMESPACE } },
    // It announces no Services, so it needs only its lease and a look at the Nodes.
    ...grant('Role', {
      apiGroups: ['coordination.k8s.io'],
      resources: ['leases'],
      verbs: ['get', 'list', 'watch', 'create', 'update'],
    }),
    ...grant('ClusterRole', { apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch'] }),
    daemonSet(address, rest),
  ];
  const text = `${MANAGED_LINE}\n${objects.map(toYaml).join('---\n')}`;
  return { place: 'manifests', name: KUBE_VIP_MANIFEST, restarts: false, content: { text } };
}

function grant(kind: 'Role' | 'ClusterRole', rule: JsonObject): JsonObject[] {
  const head = { apiVersion: `${RBAC}/v1`, metadata: { name: NAME, ...(kind === 'Role' && { namespace: NAMESPACE }) } };
  return [
    { ...head, kind, rules: [rule] },
    {
      ...head,
      kind: `${kind}Binding`,
      roleRef: { apiGroup: RBAC, kind, name: NAME },
      subjects: [{ kind: 'ServiceAccount', name: NAME, namespace: NAMESPACE }],
    },
  ];
}

function daemonSet(address: string, { port, device, image = IMAGE }: Omit<KubeVip, 'address'>): JsonObject {
  const labels = { 'app.kubernetes.io/name': NAME };
  const settings = {
    address,
    port,
    vip_subnet: isIPv6(address) ? 128 : 32,
    ...(device && { vip_interface: device }),
    vip_arp: true,
    vip_leaderelection: true,
    cp_enable: true,
    cp_namespace: NAMESPACE,
  };
  const container = {
    name: NAME,
    image,
    args: ['manager'],
    env: [
      ...Object.entries(settings).map(([name, value]) => ({ name, value: String(value) })),
      { name: 'vip_nodename', valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } },
    ],
    securityContext: { capabilities: { add: ['NET_ADMIN', 'NET_RAW'], drop: ['ALL'] } },
  };
  const spec = {
    serviceAccountName: NAME,
    hostNetwork: true,
    priorityClassName: 'system-node-critical',
    nodeSelector: { 'node-role.kubernetes.io/control-plane': 'true' },
    tolerations: [{ operator: 'Exists' }],
    containers: [container],
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name: NAME, namespace: NAMESPACE },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}
