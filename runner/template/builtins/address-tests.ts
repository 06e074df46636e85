import type { Value } from '../../source/value.ts';
import { type Address, isPrivate, isPublic, parseAddress } from './addresses.ts';
import { aliased, any, define, list, type Table, unary } from './define.ts';

/** The tests take an address or a network, but not an address with its network's prefix. */
function network(value: Value): Address | undefined {
  const ip = parseAddress(value, false);
  return ip?.value === ip?.first ? ip : undefined;
}

const check = (judge: (ip: Address) => boolean) =>
  unary(any, (value) => {
    const ip = network(value);
    return ip !== undefined && judge(ip);
  });

function isInside(inner: Value, outer: Value): boolean {
  const ip = network(inner);
  return Boolean(ip && network(outer)?.contains(ip));
}

export const addressTests: Table = {
  ip: check(() => true),
  ipv4: check((ip) => ip.bits === 32),
  ipv6: check((ip) => ip.bits === 128),
  ip_address: check((ip) => !ip.hasPrefix),
  ipv4_address: check((ip) => !ip.hasPrefix && ip.bits === 32),
  ipv6_address: check((ip) => !ip.hasPrefix && ip.bits === 128),
  loopback: check((ip) => ip.range() === 'loopback'),
  multicast: check((ip) => ip.range() === 'multicast'),
  private: check(isPrivate),
  public: check(isPublic),
  ...aliased(
    'in_network subnet_of',
    define({ ip: any, network: any }, (args) => isInside(args.ip, args.network)),
  ),
  supernet_of: define({ network: any, other: any }, (args) => isInside(args.other, args.network)),
  in_any_network: define({ ip: any, networks: list }, ({ ip, networks }) =>
    networks.some((each) => isInside(ip, each)),
  ),
};
