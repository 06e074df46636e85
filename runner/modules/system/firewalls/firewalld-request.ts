import { InputError } from '../../../source/errors.ts';
import type { Answer } from '../programs.ts';

const LISTS = ['service', 'port', 'protocol', 'source', 'interface', 'rich_rule', 'icmp_block'] as const;
const SWITCHES = ['masquerade', 'forward', 'icmp_block_inversion'] as const;

type Port = string | number;

export interface Subject
  extends Partial<Record<(typeof LISTS)[number], string> & Record<(typeof SWITCHES)[number], boolean>> {
  state: 'enabled' | 'disabled' | 'present' | 'absent';
  zone?: string;
  target?: string;
  port_forward?: { port: Port; proto: string; toport: Port; toaddr?: string | null }[];
}

/** One setting, in the words of firewall-cmd. */
export interface Setting {
  /** "port 80/tcp" */
  name: string;
  isWanted: boolean;
  isPermanentOnly?: boolean;
  query: string[];
  /** Undefined if the answer is an error. */
  isRight(answer: Answer): boolean | undefined;
  command: string[];
}

function listed(kind: string, value: string | undefined, isWanted: boolean, zone: string[]): Setting {
  const words = (verb: string) => [
    ...zone,
    `--${verb}-${kind.replaceAll('_', '-')}${value === undefined ? '' : `=${value}`}`,
  ];
  // An interface is in one zone at a time.
  const adding = kind === 'interface' ? 'change' : 'add';
  return {
    name: `${kind.replaceAll('_', ' ')} ${value ?? ''}`.trim(),
    isWanted,
    query: words('query'),
    isRight({ status, text }) {
      if (status === 0 || /^no$/m.test(text)) return isWanted === (status === 0);
      return (!isWanted && /INVALID_(?:SERVICE|ICMPTYPE)/.test(text)) || undefined;
    },
    command: words(isWanted ? adding : 'remove'),
  };
}

function ofZone({ zone, target }: Subject, isWanted: boolean, inZone: string[]): Setting {
  const common = { isWanted, isPermanentOnly: true };
  if (target) {
    const wanted = isWanted ? target : 'default';
    const isRight = ({ status, text }: Answer) =>
      status === 0 ? text.replaceAll('%', '') === wanted.replaceAll('%', '') : undefined;
    return {
      ...common,
      name: `target ${target}`,
      query: [...inZone, '--get-target'],
      isRight,
      command: [...inZone, `--set-target=${wanted}`],
    };
  }
  if (!zone) throw new InputError('Name a zone, or something in it, such as a port or a service.');
  const isRight = ({ status, text }: Answer) =>
    status === 0 ? text.split(/\s+/).includes(zone) === isWanted : undefined;
  return {
    ...common,
    name: `zone ${zone}`,
    query: ['--get-zones'],
    isRight,
    command: [`--${isWanted ? 'new' : 'delete'}-zone=${zone}`],
  };
}

export function settingOf(subject: Subject): Setting {
  const { state, zone, target, port_forward } = subject;
  const isWanted = state === 'enabled' || state === 'present';
  const inZone = zone ? [`--zone=${zone}`] : [];
  const settings = [
    ...LISTS.filter((kind) => subject[kind]).map((kind) => listed(kind, subject[kind]?.trim(), isWanted, inZone)),
    ...SWITCHES.filter((kind) => kind in subject).map((kind) =>
      listed(kind, undefined, isWanted === subject[kind], inZone),
    ),
    ...(port_forward ?? []).map(({ port, proto, toport, toaddr }) =>
      listed(
        'forward_port',
        `port=${port}:proto=${proto}:toport=${toport}${toaddr ? `:toaddr=${toaddr}` : ''}`,
        isWanted,
        inZone,
      ),
    ),
  ];
  const [setting] = settings;
  if (!setting) return ofZone(subject, isWanted, inZone);
  if (settings.length > 1 || target)
    throw new InputError('firewalld changes one thing at a time.', { remedy: 'Use a task for each, or a loop.' });
  if (state === 'present' || state === 'absent')
    throw new InputError(`state: ${state} is for zones.`, { remedy: 'Use enabled or disabled.' });
  return setting;
}
