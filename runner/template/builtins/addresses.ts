import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { Value } from '../../source/value.ts';
import { UnsupportedError } from '../errors.ts';
import { defined } from '../python/markers.ts';
import { any, define, optional, type Table, text, unary } from './define.ts';

/** An address, and the network around it, as numbers. */
interface Address {
  bits: number;
  value: bigint;
  prefix: number;
  hasPrefix: boolean;
  first: bigint;
  size: bigint;
}

function parse(source: Value): Address | undefined {
  if (typeof defined(source) !== 'string') return undefined;
  const [, host = '', length] = /^([^/%]+)(?:\/([\d.]+))?$/.exec(String(source)) ?? [];
  if (!isIP(host)) return undefined;
  const bytes = Buffer.from(ipaddr.parse(host).toByteArray());
  const bits = bytes.length * 8;
  const prefix = length && isIP(length) ? ipaddr.parse(length).prefixLengthFromSubnetMask() : Number(length ?? bits);
  if (prefix === null || !Number.isInteger(prefix) || prefix > bits) return undefined;
  const value = BigInt(`0x${bytes.toString('hex')}`);
  const size = 1n << BigInt(bits - prefix);
  return { bits, value, prefix, hasPrefix: length !== undefined, first: value - (value % size), size };
}

function show({ bits }: Address, value: bigint): string {
  return ipaddr.fromByteArray([...Buffer.from(value.toString(16).padStart(bits / 4, '0'), 'hex')]).toString();
}

const withPrefix = (ip: Address, value: bigint) => `${show(ip, value)}/${ip.prefix}`;
const whole = (ip: Address) => (ip.hasPrefix ? withPrefix(ip, ip.value) : show(ip, ip.value));
const isHost = (ip: Address) => ip.size <= 2n || ip.value !== ip.first;

const QUERIES = new Map<string, (ip: Address) => Value>([
  ['', whole],
  ['bool', () => true],
  ['address', (ip) => (isHost(ip) || ip.bits === 128 ? show(ip, ip.value) : null)],
  ['host', (ip) => (isHost(ip) ? withPrefix(ip, ip.value) : null)],
  ['net', (ip) => (ip.size > 1n && ip.value === ip.first ? withPrefix(ip, ip.first) : null)],
  ['network', (ip) => show(ip, ip.first)],
  ['subnet', (ip) => withPrefix(ip, ip.first)],
  ['network/prefix', (ip) => withPrefix(ip, ip.first)],
  ['netmask', (ip) => show(ip, (1n << BigInt(ip.bits)) - ip.size)],
  ['broadcast', (ip) => (ip.size > 2n ? show(ip, ip.first + ip.size - 1n) : null)],
  ['prefix', (ip) => BigInt(ip.prefix)],
  ['size', (ip) => ip.size],
  ['version', (ip) => (ip.bits === 32 ? 4n : 6n)],
]);

function findQuery(query: string): (ip: Address) => Value {
  if (/^-?\d+$/.test(query)) {
    const index = BigInt(query);
    return (ip) => {
      if (ip.size === 1n) return whole(ip);
      return index < ip.size && index >= -ip.size && withPrefix(ip, ip.first + ((index + ip.size) % ip.size));
    };
  }
  const network = parse(query);
  if (network) {
    return (ip) =>
      ip.bits === network.bits && ip.value >= network.first && ip.value < network.first + network.size && whole(ip);
  }
  const named = QUERIES.get(query);
  if (named) return named;
  throw new UnsupportedError(`Baton does not support the address query '${query}'.`, {
    remedy: `Use a number, a network, or one of: ${[...QUERIES.keys()].slice(1).join(', ')}.`,
  });
}

function addressFilter(bits?: number) {
  return define({ value: any, query: optional(text, '') }, ({ value, query }) => {
    const answer = findQuery(query);
    const ask = (item: Value) => {
      const ip = parse(item);
      return ip && ip.bits === (bits ?? ip.bits) ? answer(ip) : false;
    };
    return Array.isArray(value) ? value.map(ask).filter(Boolean) : ask(value);
  });
}

function wrap(value: Value): Value {
  if (Array.isArray(value)) return value.map(wrap);
  const ip = parse(value);
  return ip?.bits === 128 ? whole(ip).replace(/^[^/]+/, '[$&]') : value;
}

export const addressFilters: Table = {
  ipaddr: addressFilter(),
  ipv4: addressFilter(32),
  ipv6: addressFilter(128),
  ipwrap: unary(any, wrap),
};

export const addressTests: Table = {
  ip: unary(any, (value) => parse(value) !== undefined),
  ipv4: unary(any, (value) => parse(value)?.bits === 32),
  ipv6: unary(any, (value) => parse(value)?.bits === 128),
};
