import { isIP } from 'node:net';
import type { JsonObject } from '../../source/value.ts';
import { toYaml } from '../../source/yaml.ts';
import { addressIn, httpsUrl } from '../address.ts';
import { caHash } from '../identity.ts';
import type { ClusterView, HostView } from '../model.ts';
import { isAddressOf } from '../view.ts';
import { MANAGED_LINE, parseConfig, portIn } from './config.ts';

interface Kubeconfig {
  clusters?: { cluster: JsonObject }[];
  users?: { user: JsonObject }[];
}

const partsOf = (text: string) => {
  const { clusters, users } = parseConfig(text, 'the kubeconfig') as Kubeconfig;
  return { cluster: clusters?.[0]?.cluster ?? {}, user: users?.[0]?.user ?? {} };
};

export const addressOfKubeconfig = (text: string) => addressIn(String(partsOf(text).cluster.server));

export const caOfKubeconfig = (text: string) =>
  caHash(Buffer.from(String(partsOf(text).cluster['certificate-authority-data']), 'base64').toString());

/** Where the controller is to reach the API. */
export function apiAddress(view: ClusterView, server: HostView, registration?: string, current?: string): string {
  if (registration) return registration;
  // A load balancer that an earlier run was told of is never rewritten.
  const certified = [server.facts?.config['tls-san']].flat();
  if (current && certified.includes(current) && !view.hosts.some((host) => isAddressOf(host, current))) return current;
  // A bare name may be an alias that only ssh knows, and loopback is a tunnel for SSH alone.
  const { sshAddress } = server.settings;
  const routable = (isIP(sshAddress) !== 0 || sshAddress.includes('.')) && !/^(127\.|::1$)/.test(sshAddress);
  return routable ? sshAddress : server.address;
}

/** The server's own kubeconfig, made to work from elsewhere. */
export function renderKubeconfig(original: string, name: string, server: HostView, address: string): string {
  const { cluster, user } = partsOf(original);
  const url = httpsUrl(address, portIn(server.facts?.config ?? {}));
  // Any address but the node's own may be missing from the certificate, and this name never is.
  const certifiedName = address === server.address ? {} : { 'tls-server-name': 'kubernetes' };
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { ...cluster, server: url, ...certifiedName } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  return `${MANAGED_LINE} It gives full control of the cluster.\n${toYaml(kubeconfig)}`;
}
