import { isIPv6 } from 'node:net';

export const hostPort = (address, port) => `${isIPv6(address) ? `[${address}]` : address}:${port}`;

/** The one loopback address that etcd listens on, and that the admin kubeconfig names. */
export const loopbackOf = (settings) => (settings['service-cidr'][0].includes(':') ? '::1' : '127.0.0.1');
