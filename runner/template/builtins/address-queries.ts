import type { Value } from '../../source/value.ts';
import { choose, fail } from '../errors.ts';
import { Address, isPrivate, isPublic, parseAddress } from './addresses.ts';

type Query = (ip: Address) => Value;

const isHost = (ip: Address) => ip.size <= 2n || ip.value !== ip.first;
const netmask = (ip: Address) => ip.show((1n << BigInt(ip.bits)) - ip.size);
const hostmask = (ip: Address) => ip.show(ip.size - 1n);
const only =
  (judge: (ip: Address) => boolean): Query =>
  (ip) =>
    judge(ip) ? ip.whole() : null;
const address: Query = (ip) => (isHost(ip) || ip.bits === 128 ? ip.show() : null);
const subnet: Query = (ip) => ip.cidr(ip.first);
const network: Query = (ip) => ip.show(ip.first);
const hostWithPrefix: Query = (ip) => (ip.size <= 2n || (ip.value !== ip.first && ip.value !== ip.last)) && ip.cidr();
const MAPPED = 0xffffn << 32n;

export const wrapped = (ip: Address) => (ip.bits === 128 ? ip.whole().replace(/^[^/]+/, '[$&]') : ip.whole());

/** The address that many places on, if a host may have it. */
export function usableAt(ip: Address, offset: bigint): Value {
  const [first, last] = ip.usable;
  return ip.value + offset >= first && ip.value + offset <= last ? ip.show(ip.value + offset) : null;
}

/** Counted from the start of the network, or if negative from its end. */
export function nth(ip: Address, index: bigint): bigint | undefined {
  return index < ip.size && index >= -ip.size ? ip.first + ((index + ip.size) % ip.size) : undefined;
}

function peer(ip: Address): Value {
  if (ip.size === 2n) return ip.show(ip.value ^ 1n);
  if (ip.size === 4n && ip.value !== ip.first && ip.value !== ip.last) return ip.show(ip.value ^ 3n);
  return fail('Only a host of a /30 or /31 network has a peer.');
}

function reverseName(ip: Address): string {
  const digits = ip.bits === 32 ? ip.show().split('.') : [...ip.value.toString(16).padStart(32, '0')];
  return `${digits.reverse().join('.')}.${ip.bits === 32 ? 'in-addr' : 'ip6'}.arpa.`;
}

function asVersion4(ip: Address): Value {
  if (ip.bits === 32) return ip.whole();
  const fits = (ip.value >> 32n === 0n || ip.value >> 32n === 0xffffn) && ip.prefix >= 96;
  return fits && new Address(32, ip.value % 2n ** 32n, ip.prefix - 96).cidr();
}

const QUERIES: Record<string, Query> = {
  '': (ip) => ip.whole(),
  bool: () => true,
  address,
  ip: address,
  host: (ip) => (isHost(ip) ? ip.cidr() : null),
  'address/prefix': hostWithPrefix,
  'host/prefix': hostWithPrefix,
  'ip/prefix': (ip) => (ip.size > 1n && isHost(ip) ? ip.cidr() : null),
  ip_netmask: (ip) => (ip.size > 1n && isHost(ip) ? `${ip.show()} ${netmask(ip)}` : null),
  cidr: (ip) => ip.cidr(),
  net: (ip) => (ip.size > 1n && ip.value === ip.first ? ip.cidr() : null),
  network,
  network_id: network,
  subnet,
  'network/prefix': subnet,
  network_netmask: (ip) => `${network(ip)} ${netmask(ip)}`,
  network_wildcard: (ip) => `${network(ip)} ${hostmask(ip)}`,
  netmask,
  hostmask,
  wildcard: hostmask,
  broadcast: (ip) => (ip.size > 2n ? ip.show(ip.last) : null),
  prefix: (ip) => BigInt(ip.prefix),
  size: (ip) => ip.size,
  size_usable: (ip) => (ip.size === 1n ? 0n : ip.usable[1] - ip.usable[0] + 1n),
  first_usable: (ip) => ip.show(ip.usable[0]),
  last_usable: (ip) => ip.show(ip.usable[1]),
  range_usable: (ip) => ip.usable.map((value) => ip.show(value)).join('-'),
  next_usable: (ip) => usableAt(ip, 1n),
  previous_usable: (ip) => usableAt(ip, -1n),
  peer,
  version: (ip) => (ip.bits === 32 ? 4n : 6n),
  type: (ip) => (ip.size > 1n && ip.value === ip.first ? 'network' : 'address'),
  int: (ip) => (ip.hasPrefix ? `${ip.value}/${ip.prefix}` : ip.value),
  revdns: reverseName,
  wrap: wrapped,
  ipv4: asVersion4,
  ipv6: (ip) => (ip.bits === 32 ? new Address(128, MAPPED + ip.value, ip.prefix + 96).cidr() : ip.whole()),
  public: only(isPublic),
  private: only(isPrivate),
  unicast: only((ip) => ip.range() !== 'multicast'),
  multicast: only((ip) => ip.range() === 'multicast'),
  loopback: only((ip) => ip.range() === 'loopback'),
  'link-local': only((ip) => ip.range() === 'linkLocal'),
};

/** A query is a name, the number of an address in the network, or a network to be inside. */
export function findQuery(query: string): Query {
  if (/^-?\d+$/.test(query)) {
    return (ip) => {
      const value = nth(ip, BigInt(query));
      return ip.size === 1n ? ip.whole() : value !== undefined && ip.cidr(value);
    };
  }
  const outer = parseAddress(query);
  return outer ? only((ip) => outer.contains(ip)) : choose('address query', query, QUERIES);
}
