import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { isMapping, wrongType } from '../python/values.ts';
import { findQuery, nth, usableAt, wrapped } from './address-queries.ts';
import { Address, parseAddress } from './addresses.ts';
import { any, bigInteger, define, list, optional, type Table, text, unary } from './define.ts';

const subject = {
  read: (value: Value) => (value === null || isMapping(value) ? wrongType('an address or a list', value) : value),
};
const address = { read: (value: Value) => parseAddress(value) ?? fail('The value is not an IP address or network.') };
const count = {
  read: (value: Value) => (typeof value === 'string' && /^-?\d+$/.test(value) ? BigInt(value) : bigInteger.read(value)),
};

function addressFilter(bits?: number) {
  return define({ value: subject, query: optional(text, '') }, ({ value, query }) => {
    const answer = findQuery(query);
    const ask = (item: Value) => {
      const ip = parseAddress(item);
      return ip && ip.bits === (bits ?? ip.bits) ? answer(ip) : false;
    };
    return Array.isArray(value) ? value.map(ask).filter(Boolean) : ask(value);
  });
}

function wrap(value: Value): Value {
  if (Array.isArray(value)) return value.map(wrap);
  const ip = parseAddress(value);
  return ip ? wrapped(ip) : value;
}

/** Of a network: how many subnets of that prefix it has, or one of them. Of an address: a network around it. */
function subnetOf(ip: Address, prefix: number, index: bigint | undefined): Value {
  if (prefix > ip.bits) return false;
  if (ip.size === 1n) {
    const offset = Number(index ?? 0n);
    const length = offset < 0 ? ip.bits + offset : prefix + offset;
    if (length < prefix || length >= ip.bits) return false;
    const around = new Address(ip.bits, ip.value, length);
    return around.cidr(around.first);
  }
  if (prefix < ip.prefix) fail('A subnet cannot be larger than its network.');
  const part = new Address(ip.bits, ip.first, prefix);
  if (index === undefined) return String(ip.size / part.size);
  const start = nth(ip, index * part.size);
  return start !== undefined && part.cidr(start);
}

const ipsubnet = define(
  { value: any, query: optional(text, ''), index: optional<bigint | undefined>(count, undefined) },
  ({ value, query, index }) => {
    const ip = parseAddress(value);
    if (!ip) return false;
    if (query === '') return ip.cidr(ip.first);
    if (/^\d+$/.test(query)) return subnetOf(ip, Number(query), index);
    const outer = address.read(query);
    return outer.contains(ip)
      ? String((ip.first - outer.first) / ip.size + 1n)
      : fail('The subnet is not inside that network.');
  },
);

export const addressFilters: Table = {
  ipaddr: addressFilter(),
  ipv4: addressFilter(32),
  ipv6: addressFilter(128),
  ipwrap: unary(subject, wrap),
  ipsubnet,
  ipmath: define({ value: address, amount: count }, ({ value, amount }) => value.show(value.value + amount)),
  nthhost: define({ value: address, query: count }, ({ value, query }) => {
    const host = nth(value, query);
    return host !== undefined && value.show(host);
  }),
  next_nth_usable: define({ value: address, offset: count }, ({ value, offset }) => usableAt(value, offset)),
  previous_nth_usable: define({ value: address, offset: count }, ({ value, offset }) => usableAt(value, -offset)),
  network_in_network: define({ value: address, test: address }, ({ value, test }) => value.contains(test)),
  network_in_usable: define(
    { value: address, test: address },
    ({ value, test }) => value.usable[0] <= test.first && test.last <= value.usable[1],
  ),
  reduce_on_network: define({ value: list, network: address }, ({ value, network }) =>
    value.filter((item) => network.contains(address.read(item))),
  ),
};
