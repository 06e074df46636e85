import { mkdtempSync, rmSync } from 'node:fs';
import { sha256 } from '../config/token.ts';
import { ensureLeaf, readPair } from '../system/certificates.ts';
import { httpError, ignoreNotFound } from '../system/http.ts';
import { LOOPBACK } from './pki.ts';

const SECRETS = '/api/v1/namespaces/kube-system/secrets';
const secretName = (nodeName) => `${nodeName}.node-password.k3s`;

/** The first password that a node name is seen with is the only one it is ever let in with. */
export async function verifyPassword(api, nodeName, password) {
  const name = secretName(nodeName);
  const hash = btoa(sha256(password));
  const secret =
    (await api.get(`${SECRETS}/${name}`).catch(ignoreNotFound)) ??
    (await api.create(SECRETS, { metadata: { name }, immutable: true, data: { hash } }));
  if (secret.data.hash !== hash) {
    throw httpError(403, `unable to verify password for node ${nodeName}: hash does not match`);
  }
}

/** The Node controller that forgets a deleted Node's password. */
export const passwordRemoval = (api) => ({
  name: 'node',
  onRemove: ({ name }) => api.remove(`${SECRETS}/${secretName(name)}`).catch(ignoreNotFound),
});

export async function issueNodeCertificates(dir, { name, address }) {
  const scratch = mkdtempSync(`${dir}/tls/temporary-certs-`);
  try {
    await ensureLeaf(`${scratch}/client`, `${dir}/tls/client-ca`, `/O=system:nodes/CN=system:node:${name}`);
    await ensureLeaf(`${scratch}/serving`, `${dir}/tls/server-ca`, `/CN=${name}`, [...LOOPBACK, name, address]);
    const clientCa = readPair(`${dir}/tls/client-ca`).cert;
    return { client: readPair(`${scratch}/client`), serving: readPair(`${scratch}/serving`), clientCa };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
