import { stringify } from 'yaml';
import { request, requestJson } from './http.ts';

// An access is { url, ca, cert, key }: where an API server is and who is asking.

const base64 = (text) => Buffer.from(text).toString('base64');

export function kubeconfig({ url, ca, cert, key }) {
  const config = {
    apiVersion: 'v1',
    clusters: [{ cluster: { 'certificate-authority-data': base64(ca), server: url }, name: 'default' }],
    contexts: [{ context: { cluster: 'default', user: 'default' }, name: 'default' }],
    'current-context': 'default',
    kind: 'Config',
    users: [{ name: 'default', user: { 'client-certificate-data': base64(cert), 'client-key-data': base64(key) } }],
  };
  return stringify(config, { indentSeq: false, lineWidth: 0 });
}

export function kubernetesClient({ url, ...tls }) {
  const send = (method, type) => (path, json) =>
    requestJson(url + path, { ...tls, method, json, timeoutMs: 5000, headers: { 'content-type': type } });
  return {
    ready: () => request(`${url}/readyz`, tls),
    get: send('GET', 'application/json'),
    create: send('POST', 'application/json'),
    replace: send('PUT', 'application/json'),
    remove: send('DELETE', 'application/json'),
    patch: send('PATCH', 'application/merge-patch+json'),
  };
}
