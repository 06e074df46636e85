const words = (text) => text.trim().split(/\s+/);

/** Maps each name to its type. */
const typed = (groups) =>
  Object.fromEntries(Object.entries(groups).flatMap(([type, names]) => words(names).map((name) => [name, type])));

const agent = typed({
  bool: `alsologtostderr debug disable-default-registry-endpoint docker enable-pprof nonroot-devices prefer-bundled-bin
    protect-kernel-defaults rootless selinux with-node-id`,
  list: `airgap-extra-registry kube-proxy-arg kubelet-arg node-external-dns node-external-ip node-internal-dns node-ip
    node-label node-taint`,
  string: `bind-address config container-runtime-endpoint data-dir default-runtime flannel-cni-conf flannel-conf
    flannel-iface image-credential-provider-bin-dir image-credential-provider-config image-service-endpoint
    lb-server-port log node-name pause-image private-registry resolv-conf server snapshotter token token-file v vmodule
    vpn-auth vpn-auth-file`,
});

const server = typed({
  bool: `cluster-init cluster-reset disable-agent disable-apiserver disable-cloud-controller disable-controller-manager
    disable-etcd disable-helm-controller disable-kube-proxy disable-network-policy disable-scheduler embedded-registry
    etcd-disable-snapshots etcd-expose-metrics etcd-s3 etcd-s3-insecure etcd-s3-skip-ssl-verify etcd-snapshot-compress
    flannel-external-ip flannel-ipv6-masq kine-tls secrets-encryption supervisor-metrics tls-san-security`,
  list: `cluster-cidr cluster-dns disable etcd-arg helm-controller-arg kube-apiserver-arg kube-cloud-controller-arg
    kube-cloud-controller-manager-arg kube-controller-arg kube-controller-manager-arg kube-scheduler-arg service-cidr
    tls-san`,
  string: `advertise-address advertise-port agent-token agent-token-file apiserver-bind-address apiserver-port
    cluster-domain cluster-reset-restore-path datastore-cafile datastore-certfile datastore-endpoint datastore-keyfile
    default-local-storage-path egress-selector-mode etcd-s3-access-key etcd-s3-bucket etcd-s3-bucket-lookup-type
    etcd-s3-config-secret etcd-s3-endpoint etcd-s3-endpoint-ca etcd-s3-folder etcd-s3-proxy etcd-s3-region
    etcd-s3-retention etcd-s3-secret-key etcd-s3-session-token etcd-s3-timeout etcd-snapshot-dir etcd-snapshot-name
    etcd-snapshot-reconcile-interval etcd-snapshot-retention etcd-snapshot-schedule-cron flannel-backend helm-job-image
    https-listen-port secrets-encryption-provider service-node-port-range servicelb-namespace supervisor-port
    system-default-registry write-kubeconfig write-kubeconfig-group write-kubeconfig-mode write-kubeconfig-name`,
});

export const FLAGS = {
  agent: { ...agent, 'disable-apiserver-lb': 'bool' },
  server: { ...agent, ...server },
  certificate: typed({ bool: 'debug', list: 'service', string: 'config data-dir' }),
  'etcd-snapshot': typed({
    bool: 'debug etcd-s3 etcd-snapshot-compress',
    string: 'config data-dir etcd-server etcd-snapshot-dir etcd-snapshot-retention etcd-token name node-name output',
  }),
};

export const ALIASES = {
  c: 'config',
  d: 'data-dir',
  dir: 'etcd-snapshot-dir',
  i: 'node-ip',
  o: 'output',
  s: 'server',
  s3: 'etcd-s3',
  'snapshot-compress': 'etcd-snapshot-compress',
  'snapshot-retention': 'etcd-snapshot-retention',
  t: 'token',
};

const NAMED_AFTER_THE_FLAG = `agent-token agent-token-file cluster-init cluster-reset data-dir datastore-endpoint
  lb-server-port node-name resolv-conf token token-file`;

export const ENVIRONMENT = {
  ...Object.fromEntries(
    words(NAMED_AFTER_THE_FLAG).map((name) => [name, `K3S_${name.toUpperCase().replaceAll('-', '_')}`]),
  ),
  config: 'K3S_CONFIG_FILE',
  server: 'K3S_URL',
  'write-kubeconfig': 'K3S_KUBECONFIG_OUTPUT',
  'write-kubeconfig-mode': 'K3S_KUBECONFIG_MODE',
};

export const DEFAULTS = {
  'cluster-cidr': ['10.42.0.0/16'],
  'cluster-dns': ['10.43.0.10'],
  'cluster-domain': 'cluster.local',
  'data-dir': '/var/lib/rancher/k3s',
  'egress-selector-mode': 'agent',
  'etcd-server': 'https://127.0.0.1:6443',
  'flannel-backend': 'vxlan',
  'https-listen-port': '6443',
  'lb-server-port': '6444',
  'secrets-encryption-provider': 'aescbc',
  'service-cidr': ['10.43.0.0/16'],
};

/** For a node whose first `node-ip` is an IPv6 address. */
export const IPV6_DEFAULTS = {
  ...DEFAULTS,
  'cluster-cidr': ['fd00:42::/56'],
  'cluster-dns': ['fd00:43::a'],
  'service-cidr': ['fd00:43::/112'],
};

/** Lists in which one value may hold several, with commas between. */
export const COMMA_LISTS = words(
  'cluster-cidr cluster-dns disable node-external-ip node-ip service service-cidr tls-san',
);

/** Real flags that would change what a test sees, and that the stand-in cannot honour. */
export const UNSUPPORTED = words(`apiserver-port container-runtime-endpoint disable-apiserver-lb docker
  etcd-s3 etcd-snapshot-compress log rootless supervisor-port vpn-auth vpn-auth-file with-node-id`);
