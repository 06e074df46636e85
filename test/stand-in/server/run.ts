import { chmodSync, mkdirSync } from 'node:fs';
import { startContainerd } from '../agent/containerd.ts';
import { startKubelet } from '../agent/kubelet.ts';
import { nodeIdentity, nodePassword } from '../config/identity.ts';
import { etcdClient } from '../etcd/client.ts';
import { manageLearners } from '../etcd/learners.ts';
import { startMember } from '../etcd/member.ts';
import { ETCD_ROLE, memberAnnotations, memberRemoval } from '../etcd/member-removal.ts';
import { migrateFromSqlite } from '../etcd/sqlite.ts';
import { readPair } from '../system/certificates.ts';
import { notifyReady, shutDown } from '../system/children.ts';
import { read, write } from '../system/files.ts';
import { kubeconfig, kubernetesClient } from '../system/kubernetes.ts';
import { log, wrap } from '../system/log.ts';
import { ADMIN_KUBECONFIG } from '../system/paths.ts';
import { retry } from '../system/wait.ts';
import { runCloudController } from './cloud-controller.ts';
import { startApiServer, startControllers } from './control-plane.ts';
import { criticalSettings } from './critical-settings.ts';
import { acquireLease } from './lease.ts';
import { deployManifests } from './manifests.ts';
import { issueNodeCertificates, passwordRemoval, verifyPassword } from './node-admission.ts';
import { runNodeController } from './node-controller.ts';
import { prepare } from './prepare.ts';
import { checkResetFlags, clearResetFlag, resetCluster } from './reset.ts';
import { saveBootstrap } from './stored-bootstrap.ts';
import { startSupervisor } from './supervisor.ts';

/** Everything that the parts of a server share. `ready` turns true once the API has answered. */
async function createServer(settings) {
  const dir = `${settings['data-dir']}/server`;
  checkResetFlags(dir, settings);
  const node = nodeIdentity(settings);
  mkdirSync(dir, { recursive: true });
  chmodSync(dir, 0o700);
  const prepared = await prepare({ dir, node, settings }).catch(wrap('starting kubernetes: preparing server'));
  const port = Number(settings['https-listen-port']);
  const ca = read(`${dir}/tls/server-ca.crt`);
  const admin = { url: `https://127.0.0.1:${port + 1}`, ca, ...readPair(`${dir}/tls/client-admin`) };
  const etcd = prepared.datastore ? undefined : etcdClient(dir);
  return { ...prepared, settings, dir, node, port, ca, admin, etcd, api: kubernetesClient(admin), ready: false };
}

function writeAdminKubeconfig({ settings, admin, port }) {
  const path = settings['write-kubeconfig'] || ADMIN_KUBECONFIG;
  write(path, kubeconfig({ ...admin, url: `https://127.0.0.1:${port}` }));
  chmodSync(path, Number.parseInt(settings['write-kubeconfig-mode'] || '600', 8));
  log.info(`Wrote kubeconfig ${path}`);
}

async function startOwnNode(server, memberName) {
  const { settings, node, admin, ca, etcd } = server;
  // A server lets its own node in unchecked and only warns, so a reimaged server adopts its old Node.
  retry(
    5000,
    () => verifyPassword(server.api, node.name, nodePassword()),
    (message) => log.warning(`Deferred node password secret validation failed: ${message}`),
  );
  const certificates = await issueNodeCertificates(server.dir, node);
  const annotations = etcd ? memberAnnotations(memberName, node.address) : {};
  await startKubelet({ settings, node, url: admin.url, ca, certificates, cluster: criticalSettings(settings) });
  const labels = { 'node-role.kubernetes.io/control-plane': 'true', ...(etcd && { [ETCD_ROLE]: 'true' }) };
  await retry(200, () => server.api.patch(`/api/v1/nodes/${node.name}`, { metadata: { labels, annotations } }));
}

function startNodeControllers({ api, etcd, startUp }) {
  if (startUp === 'sqlite') return runNodeController(api, passwordRemoval(api));
  acquireLease(api, 'k3s').then(() => runNodeController(api, passwordRemoval(api)));
  if (etcd) acquireLease(api, 'k3s-etcd').then(() => runNodeController(api, memberRemoval(etcd)));
}

async function startEtcd(server) {
  clearResetFlag(server.dir);
  const member = await startMember(server);
  if (server.startUp === 'migrate') await migrateFromSqlite(server);
  manageLearners(server.etcd);
  await saveBootstrap(server.etcd, server);
  return member;
}

export async function runServer(settings) {
  log.info(`Starting k3s ${process.env.STAND_IN_VERSION} (stand-in)`);
  const server = await createServer(settings);
  await startSupervisor(server);
  if (server.startUp === 'reset') {
    await resetCluster(server).catch(wrap('starting kubernetes: preparing server: start managed database'));
    return shutDown(0);
  }
  writeAdminKubeconfig(server);
  const runtime = !settings['disable-agent'] && startContainerd(settings, criticalSettings(settings));
  const datastore = server.datastore ?? (await startEtcd(server));
  await startApiServer(server, datastore.flags);
  server.ready = true;
  startControllers(server);
  startNodeControllers(server);
  if (!settings['disable-cloud-controller']) runCloudController(server.api);
  deployManifests(server);
  if (runtime) runtime.then(() => startOwnNode(server, datastore.memberName));
  log.info('k3s is up and running');
  await notifyReady();
}
