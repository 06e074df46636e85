import { randomBytes } from 'node:crypto';
import { hostname, networkInterfaces } from 'node:os';
import { read, readOrCreate } from '../system/files.ts';

export const NODE_PASSWORD_FILE = '/etc/rancher/node/password';

export const randomHex = (bytes) => randomBytes(bytes).toString('hex');

function defaultRouteAddress() {
  const device = read('/proc/net/route').match(/^(\S+)\t00000000\t/m)?.[1];
  const address = networkInterfaces()[device]?.find(({ family }) => family === 'IPv4')?.address;
  if (!address) throw new Error('no default routes found in "/proc/net/route" or "/proc/net/ipv6_route"');
  return address;
}

/** Who this node says it is. */
export const nodeIdentity = (settings) => ({
  name: (settings['node-name'] || hostname()).toLowerCase(),
  address: settings['node-ip'][0] ?? defaultRouteAddress(),
});

export const nodePassword = () => readOrCreate(NODE_PASSWORD_FILE, () => `${randomHex(16)}\n`);
