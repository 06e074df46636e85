import { isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { JsonObject } from '../source/value.ts';
import { nodeIpIn, textSetting } from './files/config.ts';
import type { HostFacts } from './model.ts';

export function httpsUrl(address: string, port: number): string {
  return `https://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

/** One spelling for each name and address, which is also how `ip` and Kubernetes print them. */
export const canonical = (address: string) =>
  ipaddr.IPv6.isValid(address) ? ipaddr.IPv6.parse(address).toRFC5952String() : address.toLowerCase();

/** The name or IP address in a URL; empty if it is no URL. */
export function addressIn(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '') : '';
}

export const hasAddress = ({ addresses }: HostFacts, wanted: string) =>
  addresses.some(({ address }) => address === canonical(wanted));

/** `network` is the name of an interface, or a CIDR. */
function isOn(network: string | undefined, { device, address }: HostFacts['addresses'][number]): boolean {
  if (!network?.includes('/') || !ipaddr.isValidCIDR(network)) return device === network;
  const range = ipaddr.parseCIDR(network);
  const parsed = ipaddr.parse(address);
  return parsed.kind() === range[0].kind() && parsed.match(range);
}

/**
 * The address that a node has with this config. Left alone, k3s takes the first one of the interface with the default
 * route. A VIP is passed over, since it is the host's only for now.
 */
export function nodeAddress(facts: HostFacts, config: JsonObject, network?: string, vip?: string): string | undefined {
  const chosen = network ?? textSetting(config, 'flannel-iface') ?? facts.routeDevice;
  const candidates = facts.addresses.filter((each) => isOn(chosen, each));
  const given = nodeIpIn(config);
  return given ? canonical(given) : (candidates.find(({ address }) => address !== vip) ?? candidates[0])?.address;
}
