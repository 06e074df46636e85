import { hostname } from 'node:os';
import { ensureAuthority, ensureKey, ensureLeaf } from '../system/certificates.ts';

/** By their place under `tls/`. */
export const AUTHORITIES = {
  'server-ca': 'k3s-server-ca',
  'client-ca': 'k3s-client-ca',
  'request-header-ca': 'k3s-request-header-ca',
  'etcd/server-ca': 'etcd-server-ca',
  'etcd/peer-ca': 'etcd-peer-ca',
};

export const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

/** Makes whichever authorities and certificates a server lacks. */
export async function ensureCertificates({ dir, node, settings }) {
  const tls = (name) => `${dir}/tls/${name}`;
  ensureKey(tls('service.key'));
  await Promise.all(Object.entries(AUTHORITIES).map(([base, name]) => ensureAuthority(tls(base), name)));

  const own = [...LOOPBACK, node.name, node.address];
  const advertised = [settings['advertise-address'] || node.address, ...settings['node-external-ip']];
  const api = [...own, ...advertised, hostname(), 'kubernetes', 'kubernetes.default.svc', ...settings['tls-san']];
  const leaves = [
    ['serving-kube-apiserver', 'server-ca', '/CN=kube-apiserver', api],
    ['client-admin', 'client-ca', '/O=system:masters/CN=system:admin'],
    ['client-auth-proxy', 'request-header-ca', '/CN=system:auth-proxy'],
    ['etcd/client', 'etcd/server-ca', '/CN=etcd-client'],
    ['etcd/server-client', 'etcd/server-ca', '/CN=etcd-server', own],
    ['etcd/peer-server-client', 'etcd/peer-ca', '/CN=etcd-peer', own],
  ];
  await Promise.all(leaves.map(([base, ca, subject, names]) => ensureLeaf(tls(base), tls(ca), subject, names)));
}
