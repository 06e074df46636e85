import type { JsonObject } from '../../source/value.ts';
import type { Findings } from './gather.ts';

interface Address {
  device: string;
  isV6: boolean;
  fields: JsonObject & { address: string; scope?: string | undefined };
}

function dotted(bits: number): string {
  return [24, 16, 8, 0].map((shift) => (bits >>> shift) & 255).join('.');
}

function subnet(address: string, prefix: number): JsonObject {
  const mask = prefix === 0 ? 0 : -1 << (32 - prefix);
  const bits = address.split('.').reduce((sum, part) => (sum << 8) | Number(part), 0);
  return { netmask: dotted(mask), network: dotted(bits & mask) };
}

/** The word after a keyword, in a line that `ip` printed. */
function after(keyword: string, line: string): string | undefined {
  return new RegExp(` ${keyword} (\\S+)`).exec(line)?.[1];
}

function parseAddresses(printed: string): Address[] {
  const found = printed.matchAll(/^\d+: (\S+)\s+inet(6?) ([\da-f.:]+)(?: peer [\da-f.:]+)?(?:\/(\d+))?.*$/gm);
  return Array.from(found, ([line, device = '', six, address = '', prefix = six ? '128' : '32']) => {
    const rest = six
      ? { scope: after('scope', line) }
      : { broadcast: after('brd', line) ?? '', ...subnet(address, Number(prefix)) };
    return { device, isV6: six === '6', fields: { address, prefix, ...rest } };
  });
}

export function networkFacts({ output, file }: Findings): JsonObject {
  const addresses = parseAddresses(output('addresses'));
  const on = (device: string | undefined, isV6: boolean) =>
    addresses.filter((address) => address.device === device && address.isV6 === isV6).map(({ fields }) => fields);
  const link = (device: string) => ({
    macaddress: file(`/sys/class/net/${device}/address`),
    mtu: Number(file(`/sys/class/net/${device}/mtu`)),
  });
  const byDefault = (routes: string, isV6: boolean): JsonObject => {
    const route = /^default .*/m.exec(routes)?.[0] ?? '';
    const device = after('dev', route);
    const source = addresses.find(({ fields }) => fields.address === after('src', route))?.fields;
    const fields = source ?? on(device, isV6).find(({ scope }) => scope !== 'link');
    return device && fields
      ? { ...fields, ...link(device), interface: device, alias: device, gateway: after('via', route) }
      : {};
  };
  const all = (isV6: boolean) =>
    addresses
      .filter((address) => address.isV6 === isV6 && !/^(?:127\.|::1$)/.test(address.fields.address))
      .map(({ fields }) => fields.address);
  const interfaces = [...new Set(addresses.map(({ device }) => device))];
  const details = interfaces.map((device) => [
    device.replace(/[-:]/g, '_'),
    { device, ...link(device), ipv4: on(device, false)[0], ipv6: on(device, true) },
  ]);
  return {
    ...Object.fromEntries(details),
    interfaces,
    default_ipv4: byDefault(output('route4'), false),
    default_ipv6: byDefault(output('route6'), true),
    all_ipv4_addresses: all(false),
    all_ipv6_addresses: all(true),
  };
}
