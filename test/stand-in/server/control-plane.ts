import { embed, extraFlags, toFlags } from '../system/children.ts';
import { write } from '../system/files.ts';
import { kubeconfig } from '../system/kubernetes.ts';
import { log } from '../system/log.ts';
import { retry } from '../system/wait.ts';

/** Those that draining, rescheduling and deleting depend on. The rest would only cost time. */
const CONTROLLERS = `daemonset deployment disruption garbage-collector job namespace node-lifecycle
  persistentvolume-binder persistentvolume-protection persistentvolumeclaim-protection pod-garbage-collector replicaset
  root-ca-certificate-publisher serviceaccount statefulset taint-eviction`
  .split(/\s+/)
  .map((name) => `${name}-controller`);

export async function startApiServer({ dir, node, port, settings, api }, datastoreFlags) {
  const tls = `${dir}/tls`;
  const flags = {
    ...datastoreFlags,
    'advertise-address': settings['advertise-address'] || node.address,
    'allow-privileged': true,
    'anonymous-auth': false,
    'authorization-mode': 'Node,RBAC',
    'bind-address': '127.0.0.1',
    'client-ca-file': `${tls}/client-ca.crt`,
    'enable-admission-plugins': 'NodeRestriction',
    'enable-priority-and-fairness': false,
    'kubelet-certificate-authority': `${tls}/server-ca.crt`,
    'kubelet-client-certificate': `${tls}/client-admin.crt`,
    'kubelet-client-key': `${tls}/client-admin.key`,
    'kubelet-preferred-address-types': 'InternalIP',
    profiling: false,
    'requestheader-client-ca-file': `${tls}/request-header-ca.crt`,
    'requestheader-group-headers': 'X-Remote-Group',
    'requestheader-username-headers': 'X-Remote-User',
    'secure-port': port + 1,
    'service-account-issuer': `https://kubernetes.default.svc.${settings['cluster-domain']}`,
    'service-account-key-file': `${tls}/service.key`,
    'service-account-signing-key-file': `${tls}/service.key`,
    'service-cluster-ip-range': settings['service-cidr'],
    'tls-cert-file': `${tls}/serving-kube-apiserver.crt`,
    'tls-private-key-file': `${tls}/serving-kube-apiserver.key`,
  };
  embed('kube-apiserver', [...toFlags(flags), ...extraFlags(settings['kube-apiserver-arg'])]);
  await retry(150, api.ready);
  log.info('Kube API server is now running');
}

export function startControllers({ dir, admin, startUp, settings }) {
  const common = {
    kubeconfig: write(`${dir}/cred/admin.kubeconfig`, kubeconfig(admin)),
    'leader-elect': startUp !== 'sqlite',
    'secure-port': 0,
  };
  if (!settings['disable-controller-manager']) {
    const flags = toFlags({ ...common, controllers: CONTROLLERS, 'root-ca-file': `${dir}/tls/server-ca.crt` });
    const extra = [...settings['kube-controller-arg'], ...settings['kube-controller-manager-arg']];
    embed('kube-controller-manager', [...flags, ...extraFlags(extra)]);
  }
  if (!settings['disable-scheduler']) {
    embed('kube-scheduler', [...toFlags(common), ...extraFlags(settings['kube-scheduler-arg'])]);
  }
}
