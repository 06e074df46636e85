import { cpSync, existsSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { readSettings } from '../config/settings.ts';
import { unixTime } from '../system/files.ts';
import { log, unsupported } from '../system/log.ts';

// Each service's pairs, by their place in the data dir. Some have none here, because they share the admin's.
const AGENT = { kubelet: ['agent/client-kubelet', 'agent/serving-kubelet'], 'kube-proxy': [], 'k3s-controller': [] };
const SERVER = {
  'api-server': ['server/tls/serving-kube-apiserver'],
  admin: ['server/tls/client-admin'],
  'auth-proxy': ['server/tls/client-auth-proxy'],
  'cloud-controller': [],
  'controller-manager': [],
  etcd: ['server/tls/etcd/client', 'server/tls/etcd/server-client', 'server/tls/etcd/peer-server-client'],
  scheduler: [],
  supervisor: [],
  'k3s-server': [],
  ...AGENT,
};

/** `k3s certificate rotate` only puts certificates away, also under a running server. The next start makes new ones. */
export function runCertificateCommand([verb, ...args]) {
  if (verb !== 'rotate') throw unsupported(`certificate ${verb}`);
  const { 'data-dir': root, service: asked } = readSettings('certificate', args, process.env, log.warning);
  const unknown = asked.find((service) => !Object.hasOwn(SERVER, service));
  if (unknown) throw new Error(`service ${unknown} is not recognized`);
  const isServer = existsSync(`${root}/server`);
  const services = asked.length > 0 ? asked : Object.keys(isServer ? SERVER : AGENT);

  const backup = `${root}/${isServer ? 'server' : 'agent'}/tls-${unixTime()}`;
  if (isServer) cpSync(`${root}/server/tls`, backup, { recursive: true });
  for (const service of services) {
    log.info(`Rotating certificates for ${service}`);
    const files = SERVER[service].flatMap((base) => [`${root}/${base}.crt`, `${root}/${base}.key`]);
    for (const file of files.filter((path) => existsSync(path))) {
      if (Object.hasOwn(AGENT, service)) cpSync(file, `${backup}/${basename(file)}`);
      rmSync(file);
    }
  }
  log.info(
    `Successfully backed up certificates to ${backup}, please restart k3s server or agent to rotate certificates`,
  );
}
