import { randomBytes } from 'node:crypto';
import { hostname, networkInterfaces } from 'node:os';
import { read, readOrCreate } from '../system/files.ts';

export const NODE_PASSWORD_FILE = '/etc/rancher/node/password';

export const randomHex = (bytes) => randomBytes(bytes).toString('hex');

const addressesOf = (device) =>
  (networkInterfaces()[device] ?? []).filter((one) => one.family === 'IPv4' && !one.internal).map((one) => one.address);

function flannelAddress(device) {
  const addresses = addressesOf(device);
  if (addresses.length === 1) return addresses[0];
  const reason = addresses.length
    ? `multiple global unicast addresses defined for ${device}, please set ip from one of [${addresses.join(' ')}]`
    : `can't find ip for interface ${device}`;
  throw new Error(`interface ${device} does not have a correct global unicast ip: ${reason}`);
}

function defaultRouteAddress() {
  const device = read('/proc/net/route').match(/^(\S+)\t00000000\t/m)?.[1];
  const [address] = addressesOf(device);
  if (!address) throw new Error('no default routes found in "/proc/net/route" or "/proc/net/ipv6_route"');
  return address;
}

/** Who this node says it is. */
export const nodeIdentity = ({ 'node-name': name, 'node-ip': [address], 'flannel-iface': device }) => ({
  name: (name || hostname()).toLowerCase(),
  address: address ?? (device ? flannelAddress(device) : defaultRouteAddress()),
});

export const nodePassword = () => readOrCreate(NODE_PASSWORD_FILE, () => `${randomHex(16)}\n`);
