import { fileSection, section } from '../../../cluster/remote/sections.ts';
import { sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import type { ShellStep } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { assigned } from '../assignments.ts';
import { answerIn, answerSection, change, given, inspect, type Sections, settingsDiff } from '../programs.ts';
import { reporting } from '../reporting.ts';
import { isPlacedRelatively, tuplesAfter, tuplesIn, type UfwRule, ufwWords } from './ufw-rule.ts';

interface Args extends UfwRule {
  state?: 'enabled' | 'disabled' | 'reloaded' | 'reset';
  default?: 'allow' | 'deny' | 'reject';
  logging?: string;
}

interface State {
  words: string[];
  sections: Sections;
}

const CHAINS: Record<string, string> = { incoming: 'INPUT', outgoing: 'OUTPUT', routed: 'FORWARD' };
const TARGETS = { allow: 'ACCEPT', deny: 'DROP', reject: 'REJECT' };

function mistakeIn({ rule, default: policy, direction, route, interface_in, interface_out }: Args): string | undefined {
  if (policy && direction && !CHAINS[direction]) return 'With default, direction must be incoming, outgoing or routed.';
  if (rule && direction && CHAINS[direction]) return 'With rule, direction must be in or out.';
  return interface_in && interface_out && !route ? 'Only a rule with route: true can have both interfaces.' : undefined;
}

function ruleStep({ state }: Args, { words, sections }: State): ShellStep | false {
  const summary = `run ufw ${words.join(' ')}`;
  const trial = answerIn(sections, 'trial');
  const [ipv4 = '', ipv6 = ''] = [sections.get('ipv4'), sections.get('ipv6')];
  const diff = { path: 'the rules of ufw', before: tuplesIn(ipv4 + ipv6), after: tuplesAfter(trial.text, ipv4, ipv6) };
  // A rule that ufw refuses now may name a profile that an earlier task brings.
  if (trial.status !== 0) return blocked(summary, trial.text);
  return (state === 'reset' || diff.before !== diff.after) && change(summary, sh`ufw ${words}`, diff);
}

/** The firewall goes up last, when the rule that lets the controller in is there. */
function stepsOf(args: Args, found: State): ShellStep[] {
  const { state, default: policy, logging, direction = 'incoming' } = args;
  const { sections } = found;
  const setting = (file: string, name: string) => assigned(sections.get(file) ?? '', name);
  const set = (name: string, present: string | undefined, wanted: string, words: string[]) =>
    (state === 'reset' || present !== wanted) &&
    change(
      `run ufw ${words.join(' ')}`,
      sh`ufw ${words}`,
      settingsDiff('ufw', { [name]: present }, { [name]: wanted }),
    );
  const level = setting('settings', 'LOGLEVEL');
  const isActive = /^Status: active/m.test(answerIn(sections, 'status').text);
  const atBoot = setting('settings', 'ENABLED') === 'yes';
  const activity = isActive === atBoot ? (isActive ? 'enabled' : 'disabled') : 'partly enabled';
  return given([
    state === 'reset' && change('reset ufw', sh`ufw --force reset`),
    policy &&
      set(direction, setting('defaults', `DEFAULT_${CHAINS[direction]}_POLICY`), TARGETS[policy], [
        'default',
        policy,
        direction,
      ]),
    !!args.rule && ruleStep(args, found),
    !!logging &&
      set('logging', level, logging !== 'on' ? logging : level && level !== 'off' ? level : 'low', [
        'logging',
        logging,
      ]),
    state === 'enabled' && set('state', activity, state, ['--force', 'enable']),
    state === 'disabled' && set('state', activity, state, ['disable']),
    state === 'reloaded' && change('reload ufw', sh`ufw reload`),
  ]);
}

export const ufw = reporting<Args, State>({
  async probe(args, { shell }) {
    const mistake = mistakeIn(args);
    if (mistake) throw new InputError(mistake);
    const numbered =
      isPlacedRelatively(args) && (await inspect(shell, [section('rules', sh`ufw status numbered`)])).get('rules');
    const words = ufwWords(args, numbered || '');
    const aboutRule = [
      answerSection('trial', sh`ufw --dry-run ${words}`),
      fileSection('ipv4', '/etc/ufw/user.rules'),
      fileSection('ipv6', '/etc/ufw/user6.rules'),
    ];
    const aboutAll = [
      answerSection('status', sh`ufw status verbose`),
      fileSection('settings', '/etc/ufw/ufw.conf'),
      fileSection('defaults', '/etc/default/ufw'),
    ];
    const asksMore = args.state ?? args.default ?? args.logging;
    return { words, sections: await inspect(shell, [...(args.rule ? aboutRule : []), ...(asksMore ? aboutAll : [])]) };
  },

  decide(args, state) {
    const { status, text } = answerIn(state.sections, 'status');
    return { steps: status ? [blocked('change ufw', text)] : stepsOf(args, state) };
  },

  report: (_, { sections }) => (sections.has('status') ? { result: { msg: answerIn(sections, 'status').text } } : {}),
});
