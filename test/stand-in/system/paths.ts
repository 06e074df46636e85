import { existsSync } from 'node:fs';

export const ADMIN_KUBECONFIG = '/etc/rancher/k3s/k3s.yaml';
export const CONTAINERD_SOCKET = '/run/k3s/containerd/containerd.sock';

/** Where the lab's hosts keep what the real binary embeds. */
export const BUNDLE = '/opt/stand-in';

/** A program of the Kubernetes minor that this build names. For a minor that the lab lacks, it is the newest. */
export function tool(name) {
  const minor = process.env.STAND_IN_VERSION?.match(/^v\d+\.\d+/)?.[0];
  const own = `${BUNDLE}/kubernetes/${minor}/${name}`;
  return existsSync(own) ? own : `${BUNDLE}/bin/${name}`;
}
