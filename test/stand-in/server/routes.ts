import { json } from 'node:stream/consumers';
import { snapshotService } from '../etcd/snapshots.ts';
import { httpError } from '../system/http.ts';
import { exportBootstrap } from './bootstrap.ts';
import { criticalSettings } from './critical-settings.ts';
import { issueNodeCertificates, verifyPassword } from './node-admission.ts';
import { apiServers } from './split-roles.ts';

/** The supervisor's paths, each with who may call it and what it answers. */
export function supervisorRoutes(server) {
  const { api, dir, etcd } = server;
  const snapshots = snapshotService(server);

  const whenReady = (answer) => (request) => {
    if (!server.ready) throw httpError(503, 'runtime core not ready');
    return answer(request);
  };
  const withEtcd = (message, answer) => (request) => {
    if (!etcd) throw httpError(400, message);
    return answer(request);
  };

  async function admitNode(request) {
    const node = await json(request);
    await verifyPassword(api, node.name, node.password);
    return issueNodeCertificates(dir, node);
  }

  // IDs go out as bare 64-bit numbers, which JSON.parse rounds.
  const members = async () => JSON.stringify({ members: await etcd.members() }).replace(/"ID":"(\d+)"/g, '"ID":$1');

  return {
    '/ping': ['anyone', () => 'pong'],
    '/cacerts': ['anyone', () => server.ca],
    '/v1-k3s/readyz': ['node', whenReady(() => 'ok')],
    '/v1-k3s/config': ['node', () => criticalSettings(server.settings)],
    '/v1-k3s/apiservers': ['node', whenReady(() => apiServers(server))],
    '/v1-k3s/client-kubelet.crt': ['node', whenReady(admitNode)],
    '/v1-k3s/server-bootstrap': ['server', withEtcd('etcd disabled', () => exportBootstrap(dir))],
    '/db/info': ['local', withEtcd('etcd disabled', members)],
    '/db/snapshot': ['server', withEtcd('etcd datastore disabled', async (request) => snapshots(await json(request)))],
  };
}
