/* The keys of config.yaml in k3s up to v1.36, by the kind of value that they take. */

export type KeyKind = 'bool' | 'string' | 'list';

export const NEWEST_KNOWN_MINOR = 36;

const ANY_NODE = {
  bool: `alsologtostderr debug disable-apiserver-lb disable-default-registry-endpoint docker enable-pprof
    nonroot-devices prefer-bundled-bin protect-kernel-defaults rootless selinux with-node-id`,
  string: `bind-address config container-runtime-endpoint data-dir default-runtime flannel-cni-conf flannel-conf
    flannel-iface image-credential-provider-bin-dir image-credential-provider-config
    image-service-endpoint lb-server-port log node-name pause-image private-registry resolv-conf server
    snapshotter token token-file v vmodule vpn-auth vpn-auth-file`,
  list: `airgap-extra-registry kube-proxy-arg kubelet-arg node-external-dns node-external-ip node-internal-dns
    node-ip node-label node-taint`,
};

const SERVERS_ONLY = {
  bool: `cluster-init cluster-reset disable-agent disable-apiserver disable-cloud-controller
    disable-controller-manager disable-etcd disable-helm-controller disable-kube-proxy
    disable-network-policy disable-scheduler embedded-registry etcd-disable-snapshots etcd-expose-metrics
    etcd-s3 etcd-s3-insecure etcd-s3-skip-ssl-verify etcd-snapshot-compress flannel-external-ip
    flannel-ipv6-masq kine-tls secrets-encryption supervisor-metrics tls-san-security`,
  string: `advertise-address advertise-port agent-token agent-token-file apiserver-bind-address apiserver-port
    cluster-domain cluster-reset-restore-path datastore-cafile datastore-certfile datastore-endpoint
    datastore-keyfile default-local-storage-path egress-selector-mode etcd-s3-access-key etcd-s3-bucket
    etcd-s3-bucket-lookup-type etcd-s3-config-secret etcd-s3-endpoint etcd-s3-endpoint-ca etcd-s3-folder
    etcd-s3-proxy etcd-s3-region etcd-s3-retention etcd-s3-secret-key etcd-s3-session-token
    etcd-s3-timeout etcd-snapshot-dir etcd-snapshot-name etcd-snapshot-reconcile-interval
    etcd-snapshot-retention etcd-snapshot-schedule-cron flannel-backend helm-job-image https-listen-port
    secrets-encryption-provider service-node-port-range servicelb-namespace supervisor-port
    system-default-registry write-kubeconfig write-kubeconfig-group write-kubeconfig-mode
    write-kubeconfig-name`,
  list: `cluster-cidr cluster-dns disable etcd-arg helm-controller-arg kube-apiserver-arg
    kube-cloud-controller-arg kube-cloud-controller-manager-arg kube-controller-arg
    kube-controller-manager-arg kube-scheduler-arg service-cidr tls-san`,
};

/** Gone from current releases, and right for the old ones that still run. */
const RETIRED = { bool: 'no-flannel disable-selinux', string: 'cluster-secret', list: 'no-deploy' };

function table(...groups: Record<KeyKind, string>[]): Map<string, KeyKind> {
  const lists = groups.flatMap((group) => Object.entries(group));
  return new Map(lists.flatMap(([kind, keys]) => keys.split(/\s+/).map((key) => [key, kind as KeyKind])));
}

export const CONFIG_KEYS = { agent: table(ANY_NODE, RETIRED), server: table(ANY_NODE, SERVERS_ONLY, RETIRED) };

/** Settings that must be the same on all servers, with what each is when it is not set. */
export const SHARED_SETTINGS: Record<string, string> = {
  'agent-token': '',
  'cluster-cidr': '10.42.0.0/16',
  'cluster-dns': '10.43.0.10',
  'cluster-domain': 'cluster.local',
  'datastore-endpoint': '',
  'disable-cloud-controller': 'false',
  'disable-helm-controller': 'false',
  'disable-network-policy': 'false',
  'egress-selector-mode': 'agent',
  'embedded-registry': 'false',
  'flannel-backend': 'vxlan',
  'flannel-external-ip': 'false',
  'flannel-ipv6-masq': 'false',
  'secrets-encryption': 'false',
  'secrets-encryption-provider': 'aescbc',
  'service-cidr': '10.43.0.0/16',
  'supervisor-metrics': 'false',
};

/** Each changes what a node is. */
export const UNSUPPORTED_KEYS = ['disable-agent', 'rootless', 'with-node-id'];
