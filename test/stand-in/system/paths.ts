export const ADMIN_KUBECONFIG = '/etc/rancher/k3s/k3s.yaml';
export const CONTAINERD_SOCKET = '/run/k3s/containerd/containerd.sock';

/** Where the lab's hosts keep what the real binary embeds. */
export const BUNDLE = '/opt/stand-in';

export const tool = (name) => `${BUNDLE}/bin/${name}`;
