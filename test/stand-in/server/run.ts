import { chmodSync, mkdirSync } from 'node:fs';
import { startContainerd } from '../agent/containerd.ts';
import { startKubelet } from '../agent/kubelet.ts';
import { nodeIdentity, nodePassword } from '../config/identity.ts';
import { etcdClient, localUrl } from '../etcd/client.ts';
import { manageLearners } from '../etcd/learners.ts';
import { startMember } from '../etcd/member.ts';
import { ETCD_ROLE, memberAnnotations, memberRemoval } from '../etcd/member-removal.ts';
import { startEtcdProxy } from '../etcd/proxy.ts';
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
import { borrowApiServer, checkRoleFlags, publishApiServers } from './split-roles.ts';
import { saveBootstrap } from './stored-bootstrap.ts';
import { startSupervisor } from './supervisor.ts';

/** Everything that the parts of a server share. `ready` turns true once the API has answered. */
async function createServer(settings) {
  const dir = `${settings['data-dir']}/server`;
  checkRoleFlags(settings);
  checkResetFlags(dir, settings);
  const node = nodeIdentity(settings);
  mkdirSync(dir, { recursive: true });
  chmodSync(dir, 0o700);
  const prepared = await prepare({ dir, node, settings }).catch(wrap('starting kubernetes: preparing server'));
  const port = Number(settings['https-listen-port']);
  const ca = read(`${dir}/tls/server-ca.crt`);
  const apiPort = settings['disable-apiserver'] ? settings['lb-server-port'] : port + 1;
  const admin = { url: `https://127.0.0.1:${apiPort}`, ca, ...readPair(`${dir}/tls/client-admin`) };
  const etcd = prepared.datastore ? undefined : etcdClient(dir, settings);
  return { ...prepared, settings, dir, node, port, ca, admin, etcd, api: kubernetesClient(admin), ready: false };
}

function writeAdminKubeconfig({ settings, admin, port }) {
  const path = settings['write-kubeconfig'] || ADMIN_KUBECONFIG;
  write(path, kubeconfig(settings['disable-apiserver'] ? admin : { ...admin, url: localUrl(settings, port) }));
  chmodSync(path, Number.parseInt(settings['write-kubeconfig-mode'] || '600', 8));
  log.info(`Wrote kubeconfig ${path}`);
}

async function startOwnNode(server, memberName) {
  const { settings, node, admin, ca } = server;
  // A server lets its own node in unchecked and only warns, so a reimaged server adopts its old Node.
  retry(
    5000,
    () => verifyPassword(server.api, node.name, nodePassword()),
    (message) => log.warning(`Deferred node password secret validation failed: ${message}`),
  );
  const certificates = await issueNodeCertificates(server.dir, node);
  const annotations = memberName ? memberAnnotations(memberName, node.address) : memberAnnotations(null, null);
  await startKubelet({ settings, node, url: admin.url, ca, certificates, cluster: criticalSettings(settings) });
  const labels = {
    ...(!settings['disable-apiserver'] && { 'node-role.kubernetes.io/control-plane': 'true' }),
    [ETCD_ROLE]: memberName ? 'true' : null,
  };
  await retry(200, () => server.api.patch(`/api/v1/nodes/${node.name}`, { metadata: { labels, annotations } }));
}

function startNodeControllers(server) {
  const { api, etcd, startUp } = server;
  if (startUp === 'sqlite') return runNodeController(api, passwordRemoval(api));
  acquireLease(api, 'k3s').then(() => runNodeController(api, passwordRemoval(api)));
  if (!etcd) return;
  acquireLease(api, 'k3s-etcd').then(() => {
    publishApiServers(server);
    runNodeController(api, memberRemoval(etcd));
  });
}

async function startEtcd(server) {
  if (server.startUp === 'proxy') return startEtcdProxy(server);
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
  const hasApi = !settings['disable-apiserver'];
  if (hasApi) await startApiServer(server, datastore.flags);
  log.info('k3s is up and running');
  const notified = notifyReady();
  if (!hasApi) await borrowApiServer(server);
  server.ready = true;
  startControllers(server);
  if (hasApi) {
    startNodeControllers(server);
    deployManifests(server);
  }
  if (!settings['disable-cloud-controller']) runCloudController(server.api);
  if (runtime) runtime.then(() => startOwnNode(server, datastore.memberName));
  await notified;
}
