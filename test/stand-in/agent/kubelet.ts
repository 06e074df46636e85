import { isUninitialized, UNINITIALIZED } from '../server/cloud-controller.ts';
import { embed, extraFlags, toFlags } from '../system/children.ts';
import { write } from '../system/files.ts';
import { kubeconfig, kubernetesClient } from '../system/kubernetes.ts';
import { log } from '../system/log.ts';
import { CONTAINERD_SOCKET } from '../system/paths.ts';
import { retry } from '../system/wait.ts';

const configuration = (dir, settings, cluster) => ({
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  authentication: { x509: { clientCAFile: `${dir}/client-ca.crt` } },
  tlsCertFile: `${dir}/serving-kubelet.crt`,
  tlsPrivateKeyFile: `${dir}/serving-kubelet.key`,
  containerRuntimeEndpoint: `unix://${CONTAINERD_SOCKET}`,
  clusterDNS: cluster['cluster-dns'],
  clusterDomain: cluster['cluster-domain'],
  resolvConf: settings['resolv-conf'] ?? '',
  failSwapOn: false,
  // The rest suits a host that is a container, on a disk that it shares.
  cgroupDriver: 'cgroupfs',
  oomScoreAdj: 0,
  evictionHard: { 'nodefs.available': '0%' },
  imageGCHighThresholdPercent: 100,
  localStorageCapacityIsolation: false,
  makeIPTablesUtilChains: false,
});

const maskSecrets = (args) =>
  args.map((argument, index) =>
    /^--(.*token|.*-key|datastore-endpoint)$/.test(args[index - 1]) ? '********' : argument,
  );

const awaitCloudController = (api, name) =>
  retry(
    1000,
    async () => {
      if (isUninitialized(await api.get(`/api/v1/nodes/${name}`))) throw new Error(`removal of ${UNINITIALIZED} taint`);
    },
    (message) => log.info(`Network policy controller waiting for ${message}`),
  );

/**
 * Starts the kubelet, and returns once its Node exists. The Node need not be Ready. `initialized` resolves when network
 * policy, if it is on, has stopped waiting for a cloud controller.
 */
export async function startKubelet({ settings, node, url, ca, certificates, cluster }) {
  const dir = `${settings['data-dir']}/agent`;
  const access = { url, ca, ...certificates.client };
  write(`${dir}/server-ca.crt`, ca);
  write(`${dir}/client-ca.crt`, certificates.clientCa);
  for (const use of ['client', 'serving']) {
    write(`${dir}/${use}-kubelet.key`, certificates[use].key);
    write(`${dir}/${use}-kubelet.crt`, certificates[use].cert);
  }
  const flags = {
    config: write(`${dir}/etc/kubelet.conf`, JSON.stringify(configuration(dir, settings, cluster))),
    kubeconfig: write(`${dir}/kubelet.kubeconfig`, kubeconfig(access)),
    'hostname-override': node.name,
    'node-ip': node.address,
    'node-labels': settings['node-label'],
    ...(settings['node-taint'].length > 0 && { 'register-with-taints': settings['node-taint'] }),
    'housekeeping-interval': '1m',
  };
  embed('kubelet', [...toFlags(flags), ...extraFlags(settings['kubelet-arg'])]);

  const api = kubernetesClient(access);
  const annotations = { 'k3s.io/node-args': JSON.stringify(maskSecrets(settings.commandLine)) };
  await retry(200, () => api.patch(`/api/v1/nodes/${node.name}`, { metadata: { annotations } }));
  log.info(`Annotations and labels have been set successfully on node: ${node.name}`);
  return { initialized: cluster['disable-network-policy'] || awaitCloudController(api, node.name) };
}
