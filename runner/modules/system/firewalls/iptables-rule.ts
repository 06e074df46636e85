type TextOption =
  | 'protocol'
  | 'source'
  | 'destination'
  | 'jump'
  | 'gateway'
  | 'log_prefix'
  | 'log_level'
  | 'to_destination'
  | 'to_source'
  | 'goto'
  | 'in_interface'
  | 'out_interface'
  | 'fragment'
  | 'set_counters'
  | 'source_port'
  | 'destination_port'
  | 'to_ports'
  | 'set_dscp_mark'
  | 'set_dscp_mark_class'
  | 'src_range'
  | 'dst_range'
  | 'match_set'
  | 'match_set_flags'
  | 'limit'
  | 'limit_burst'
  | 'uid_owner'
  | 'gid_owner'
  | 'reject_with'
  | 'icmp_type'
  | 'comment';

export interface Rule extends Partial<Record<TextOption, string>> {
  match: string[];
  ctstate: string[];
  destination_ports: string[];
  syn: 'ignore' | 'match' | 'negate';
  tcp_flags?: { flags: string | string[]; flags_set: string | string[] };
}

export type Family = 'ipv4' | 'ipv6';

/** Nothing without a value. A `!` before the value moves before the flag. */
function option(flag: string, value: string | undefined): string[] {
  if (!value) return [];
  return value.startsWith('!') ? ['!', flag, value.slice(1).trim()] : [flag, value];
}

/** For text in which a `!` means nothing. */
const literal = (flag: string, value: string | undefined) => (value ? [flag, value] : []);

function impliedTarget(rule: Rule): string | undefined {
  if (rule.log_prefix || rule.log_level) return 'LOG';
  return rule.set_dscp_mark || rule.set_dscp_mark_class ? 'DSCP' : undefined;
}

/** The words after the chain's name. iptables tells rules apart by the order of their matches, so it is Ansible's. */
export function ruleWords(rule: Rule, family: Family): string[] {
  const { match, tcp_flags, fragment, jump = impliedTarget(rule) } = rule;
  const using = (name: string, words: string[]) =>
    words.length === 0 || (match.includes(name) && !['limit', 'owner', 'comment'].includes(name))
      ? words
      : ['-m', name, ...words];
  const states = rule.ctstate.join(',');
  const hasOldStates = match.includes('state') && !match.includes('conntrack');
  const icmp = option(family === 'ipv4' ? '--icmp-type' : '--icmpv6-type', rule.icmp_type);
  return [
    option('-p', rule.protocol),
    option('-s', rule.source),
    option('-d', rule.destination),
    match.flatMap((name) => ['-m', name]),
    tcp_flags ? ['--tcp-flags', String(tcp_flags.flags), String(tcp_flags.flags_set)] : [],
    option('-j', jump),
    option('--gateway', rule.gateway),
    literal('--log-prefix', rule.log_prefix),
    option('--log-level', rule.log_level),
    option('--to-destination', rule.to_destination),
    using('multiport', option('--dports', rule.destination_ports.join(','))),
    option('--to-source', rule.to_source),
    option('-g', rule.goto),
    option('-i', rule.in_interface),
    option('-o', rule.out_interface),
    fragment ? [...(/^(?:!|false$|no$)/i.test(fragment) ? ['!'] : []), '-f'] : [],
    rule.set_counters ? ['-c', ...rule.set_counters.split(/[\s,]+/)] : [],
    option('--source-port', rule.source_port),
    option('--destination-port', rule.destination_port),
    option('--to-ports', rule.to_ports),
    option('--set-dscp', rule.set_dscp_mark),
    option('--set-dscp-class', rule.set_dscp_mark_class),
    { ignore: [], match: ['--syn'], negate: ['!', '--syn'] }[rule.syn],
    hasOldStates ? option('--state', states) : using('conntrack', option('--ctstate', states)),
    using('iprange', [...option('--src-range', rule.src_range), ...option('--dst-range', rule.dst_range)]),
    using('set', rule.match_set ? [...option('--match-set', rule.match_set), rule.match_set_flags ?? ''] : []),
    using('limit', [...option('--limit', rule.limit), ...option('--limit-burst', rule.limit_burst)]),
    using('owner', option('--uid-owner', rule.uid_owner)),
    using('owner', option('--gid-owner', rule.gid_owner)),
    rule.reject_with && !jump ? ['-j', 'REJECT'] : [],
    option('--reject-with', rule.reject_with),
    icmp,
    using('comment', literal('--comment', rule.comment)),
  ].flat();
}
