import { flags, given } from '../programs.ts';

export interface UfwRule {
  rule?: string;
  route: boolean;
  delete: boolean;
  insert?: number;
  insert_relative_to: 'zero' | 'first-ipv4' | 'last-ipv4' | 'first-ipv6' | 'last-ipv6';
  direction?: string;
  interface?: string;
  interface_in?: string;
  interface_out?: string;
  log: boolean;
  from_ip: string;
  from_port?: string;
  to_ip: string;
  to_port?: string;
  proto?: string;
  name?: string;
  comment?: string;
}

export const isPlacedRelatively = (rule: UfwRule) =>
  rule.insert !== undefined && !rule.delete && rule.insert_relative_to !== 'zero';

/** From `ufw status numbered`. Undefined means the end, where ufw takes no number. */
function positionOf({ insert, insert_relative_to, delete: deletes }: UfwRule, numbered: string): number | undefined {
  if (deletes) return undefined;
  if (insert === undefined || insert_relative_to === 'zero') return insert;
  const rules = numbered.match(/^\[ *\d+\].*/gm) ?? [];
  const ipv4 = rules.filter((line) => !line.includes('(v6)')).length;
  const base = {
    'first-ipv4': 1,
    'last-ipv4': Math.max(ipv4, 1),
    'first-ipv6': ipv4 + 1,
    'last-ipv6': Math.max(rules.length, ipv4 + 1),
  }[insert_relative_to];
  return base + insert > rules.length ? undefined : base + insert;
}

export function ufwWords(rule: UfwRule, numbered: string): string[] {
  const word = (name: string, value: string | undefined) => (value ? [...name.split(' '), value] : []);
  return [
    flags({ route: rule.route, delete: rule.delete, insert: positionOf(rule, numbered) }),
    given([rule.rule, rule.direction]),
    [...word('on', rule.interface), ...word('in on', rule.interface_in), ...word('out on', rule.interface_out)],
    flags({ log: rule.log }),
    [
      ...word('from', rule.from_ip),
      ...word('port', rule.from_port),
      ...word('to', rule.to_ip),
      ...word('port', rule.to_port),
    ],
    [...word('proto', rule.proto), ...word('app', rule.name), ...word('comment', rule.comment)],
  ].flat();
}

/** ufw notes each rule in a comment of its own, in its files and in a dry run. */
export const tuplesIn = (text = '') =>
  Array.from(text.matchAll(/^### tuple ### (.*)/gm), ([, tuple]) => `${tuple}\n`).join('');

/** A dry run prints each of the two files that it would write, and leaves out one that it would not. */
export function tuplesAfter(dryRun: string, ipv4: string, ipv6: string): string {
  const files = dryRun.split(/^\*filter$/m).slice(1);
  const written = (isIpv6: boolean) => files.findLast((file) => file.includes(':ufw6-') === isIpv6);
  return tuplesIn(written(false) ?? ipv4) + tuplesIn(written(true) ?? ipv6);
}
