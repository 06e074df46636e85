import { sh } from '../../connection/script.ts';
import type { JsonObject } from '../../source/value.ts';
import { type Collector, type Findings, folders } from './gather.ts';

interface Address {
  device: string;
  isV6: boolean;
  fields: JsonObject & { address: string; scope?: string | undefined };
}

const NET = '/sys/class/net';
const TYPES: Record<string, string> = { 1: 'ether', 32: 'infiniband', 512: 'ppp', 772: 'loopback', 65534: 'tunnel' };
const PROMISCUOUS = 0x100;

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

function linkOf(device: string, { file, paths }: Findings) {
  const read = (name: string) => file(`${NET}/${device}/${name}`);
  const kind = ['bridge', 'bonding'].find((folder) => paths.has(`${NET}/${device}/${folder}`));
  return {
    macaddress: /[^0:]/.test(read('address')) ? read('address') : undefined,
    mtu: Number(read('mtu')),
    type: kind ?? TYPES[read('type')] ?? 'unknown',
  };
}

function interfacesOf(findings: Findings, addresses: Address[]): Map<string, JsonObject> {
  const inside = folders(findings);
  const own = new Map(inside(NET).map((device): [string, Address[]] => [device, []]));
  for (const address of addresses) own.get(address.device)?.push(address);
  const details = Array.from(own, ([device, all]): [string, JsonObject] => {
    const read = (name: string) => findings.file(`${NET}/${device}/${name}`);
    const [[ipv4, ...more] = [], ipv6 = []] = [false, true].map((isV6) =>
      all.filter((each) => each.isV6 === isV6).map(({ fields }) => fields),
    );
    const link = linkOf(device, findings);
    const facts = {
      ...{ device, ...link, active: read('operstate') !== 'down', promisc: (Number(read('flags')) & PROMISCUOUS) > 0 },
      ...{ ipv4, ipv4_secondaries: more[0] && more, ipv6: ipv6[0] && ipv6 },
      ...(link.type === 'bridge' && { interfaces: inside(`${NET}/${device}/brif`) }),
      ...(link.type === 'bonding' && { slaves: read('bonding/slaves').match(/\S+/g) ?? [] }),
    };
    return [device, facts];
  });
  return new Map(details);
}

function byDefault(findings: Findings, addresses: Address[], isV6: boolean): JsonObject {
  const route = /^default .*/m.exec(findings.output(isV6 ? 'route6' : 'route4'))?.[0] ?? '';
  const device = after('dev', route);
  const source =
    addresses.find(({ fields }) => fields.address === after('src', route)) ??
    addresses.find((each) => each.device === device && each.isV6 === isV6 && each.fields.scope !== 'link');
  if (!device || !source) return {};
  const names = { interface: device, alias: isV6 ? undefined : device, gateway: after('via', route) };
  return { ...source.fields, ...linkOf(device, findings), ...names };
}

export const network: Collector = {
  aliases: /^(?:interfaces|default_ipv[46]|all_ipv[46]_addresses)$/,
  brings: ['platform', 'distribution'],
  files: 'address mtu type operstate flags bonding/slaves'.replace(/\S+/g, `${NET}/*/$&`),
  paths: `${NET}/*/bridge ${NET}/*/bonding ${NET}/*/brif/*`,
  commands: () => ({
    addresses: sh`ip -o addr`,
    route4: sh`ip -4 route show default`,
    route6: sh`ip -6 route show default`,
  }),
  facts(findings) {
    const addresses = parseAddresses(findings.output('addresses'));
    const interfaces = interfacesOf(findings, addresses);
    const all = (isV6: boolean) =>
      addresses
        .filter((address) => address.isV6 === isV6 && !/^(?:127\.|::1$)/.test(address.fields.address))
        .map(({ fields }) => fields.address);
    return {
      ...Object.fromEntries(Array.from(interfaces, ([device, facts]) => [device.replaceAll('-', '_'), facts])),
      interfaces: [...interfaces.keys()],
      default_ipv4: byDefault(findings, addresses, false),
      default_ipv6: byDefault(findings, addresses, true),
      all_ipv4_addresses: all(false),
      all_ipv6_addresses: all(true),
    };
  },
};
