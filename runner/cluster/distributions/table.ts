/** What differs between k3s and its kin. */
export interface Distribution {
  /** The name of the binary, of the unit and of the secrets. */
  program: string;
  configDir: string;
  defaultDataDir: string;
  runDir: string;
  nodePassword: string;
  releases: string;
  /** The release's file of SHA-256 sums for an architecture. */
  checksums(architecture: string): string;
  /** Undefined where releases are not sorted into channels. */
  channels: string | undefined;
  /** Without a pod network of its own, a Node stays NotReady until the user installs one. */
  bringsPodNetwork: boolean;
  /** The paths that the inventory has chosen. */
  moved?: { config?: string | undefined; token?: string | undefined; units?: string | undefined };
}

export const distributions = {
  k3s: {
    program: 'k3s',
    configDir: '/etc/rancher/k3s',
    defaultDataDir: '/var/lib/rancher/k3s',
    runDir: '/run/k3s',
    nodePassword: '/etc/rancher/node/password',
    releases: 'https://github.com/k3s-io/k3s',
    checksums: (architecture) => `sha256sum-${architecture}.txt`,
    channels: 'https://update.k3s.io',
    bringsPodNetwork: true,
  },
  k8e: {
    program: 'k8e',
    configDir: '/etc/k8e',
    defaultDataDir: '/var/lib/k8e',
    runDir: '/run/k8e',
    nodePassword: '/etc/k8e/node/password',
    releases: 'https://github.com/xiaods/k8e',
    checksums: () => 'SHA256SUMS',
    channels: undefined,
    bringsPodNetwork: false,
  },
} satisfies Record<string, Distribution>;

export type DistributionName = keyof typeof distributions;

/** A path that shows each kind of Kubernetes to be on a host. Baton never installs over another kind. */
export const footprints: Record<string, string> = {
  k3s: '/var/lib/rancher/k3s/agent/server-ca.crt',
  k8e: '/var/lib/k8e/agent/server-ca.crt',
  rke2: '/var/lib/rancher/rke2/agent/server-ca.crt',
  kubeadm: '/etc/kubernetes/kubelet.conf',
};
