import { type Script, sh } from '../../../connection/script.ts';
import type { ActingModule, ShellStep } from '../../module.ts';
import { blocked } from '../../steps.ts';
import {
  type Answer,
  answerIn,
  answerSection,
  applyStep,
  change,
  flags,
  given,
  inspect,
  settingsDiff,
} from '../programs.ts';
import { type Family, type Rule, ruleWords } from './iptables-rule.ts';

interface Args extends Rule {
  table: string;
  chain?: string;
  state: 'present' | 'absent';
  action: 'append' | 'insert';
  rule_num?: string;
  ip_version: Family | 'both';
  flush: boolean;
  policy?: string;
  chain_management: boolean;
  wait?: string;
}

interface Findings {
  family: Family;
  /** Of `-C` for a rule, else of `-S`. */
  answer: Answer;
}

const PROGRAMS = { ipv4: 'iptables', ipv6: 'ip6tables' };
/** Any other failure says that the rule or its chain is not there. */
const CANNOT_TELL = /Permission denied|xtables lock|not found$|can't initialize|Could not fetch/m;

const familiesOf = ({ ip_version }: Args): Family[] => (ip_version === 'both' ? ['ipv4', 'ipv6'] : [ip_version]);

function iptables({ table, chain, wait }: Args, family: Family, verb: string, words: string[] = []): Script {
  return sh`${PROGRAMS[family]} ${flags({ '-w': wait || undefined, '-t': table })} ${verb} ${given([chain])} ${words}`;
}

const isAboutRule = (args: Args, family: Family) => !args.flush && !args.policy && ruleWords(args, family).length > 0;

function ruleSteps(args: Args, { family, answer }: Findings, place: string): ShellStep[] {
  const words = ruleWords(args, family);
  const text = `${args.chain} ${words.join(' ')}\n`;
  const isThere = answer.status === 0;
  if (isThere === (args.state === 'present')) return [];
  if (isThere)
    return [
      change(`delete a rule from ${place}`, iptables(args, family, '-D', words), {
        path: place,
        before: text,
        after: '',
      }),
    ];
  const add =
    args.action === 'insert'
      ? iptables(args, family, '-I', [...given([args.rule_num]), ...words])
      : iptables(args, family, '-A', words);
  const script = args.chain_management ? sh`${iptables(args, family, '-N')} 2>/dev/null; ${add}` : add;
  return [change(`add a rule to ${place}`, script, { path: place, before: '', after: text })];
}

function stepsOf(args: Args, findings: Findings): ShellStep[] {
  const { family, answer } = findings;
  const { chain, table, policy } = args;
  const place = `${PROGRAMS[family]} ${table}${chain ? ` ${chain}` : ''}`;
  if (answer.status !== 0 && CANNOT_TELL.test(answer.text)) return [blocked(`change ${place}`, answer.text)];
  if (args.flush) {
    const before =
      answer.text
        .match(/^-A .*/gm)
        ?.join('\n')
        .concat('\n') ?? '';
    return [change(`flush ${place}`, iptables(args, family, '-F'), { path: place, before, after: '' })];
  }
  if (policy) {
    const present = /^-P \S+ (\S+)/m.exec(answer.text)?.[1];
    const diff = settingsDiff(place, { policy: present }, { policy });
    return present === policy
      ? []
      : [change(`set the policy of ${place}`, iptables(args, family, '-P', [policy]), diff)];
  }
  if (isAboutRule(args, family)) return ruleSteps(args, findings, place);
  const exists = answer.status === 0;
  if (exists === (args.state === 'present')) return [];
  const summary = `${exists ? 'delete' : 'make'} ${place}`;
  if (!args.chain_management) return [blocked(summary, 'To make or delete a chain, set chain_management: true.')];
  return [
    change(summary, iptables(args, family, exists ? '-X' : '-N'), settingsDiff(place, { exists }, { exists: !exists })),
  ];
}

export const iptablesModule: ActingModule<Args, Findings[], ShellStep> = {
  async probe(args, { shell }) {
    const ask = (family: Family) =>
      isAboutRule(args, family)
        ? iptables(args, family, '-C', ruleWords({ ...args, set_counters: undefined }, family))
        : iptables(args, family, '-S');
    const sections = await inspect(
      shell,
      familiesOf(args).map((family) => answerSection(family, ask(family))),
    );
    return familiesOf(args).map((family) => ({ family, answer: answerIn(sections, family) }));
  },

  decide(args, findings) {
    const { ip_version, table, chain = null, flush, state, chain_management, wait = null } = args;
    const rule = ruleWords(args, ip_version === 'ipv6' ? ip_version : 'ipv4').join(' ');
    return {
      steps: findings.flatMap((each) => stepsOf(args, each)),
      result: { ip_version, table, chain, flush, rule, state, chain_management, wait },
    };
  },

  apply: applyStep,
};
