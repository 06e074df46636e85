import { sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import type { ShellModule, ShellStep } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { answerIn, answerSection, change, flags, given, inspect, type Sections, settingsDiff } from '../programs.ts';
import { type Setting, type Subject, settingOf } from './firewalld-request.ts';

interface Args extends Subject {
  permanent: boolean;
  immediate: boolean;
  offline: boolean;
  timeout: number;
}

const PROGRAMS = { running: sh`firewall-cmd`, saved: sh`firewall-cmd --permanent`, offline: sh`firewall-offline-cmd` };
type Rules = keyof typeof PROGRAMS;

/** What firewall-cmd exits with when there is no D-Bus, and when there is no daemon. */
const NOT_RUNNING = sh`36 | 252`;

const isImmediate = ({ immediate, permanent }: Args) => immediate || !permanent;

function stepOf(rules: Rules, args: Args, setting: Setting, sections: Sections): ShellStep | undefined {
  const { name, isWanted, command } = setting;
  const answer = answerIn(sections, rules);
  const isRight = setting.isRight(answer);
  if (isRight) return undefined;
  const place = `firewalld's ${rules === 'running' ? rules : 'saved'} rules`;
  const summary = `${isWanted ? 'enable' : 'disable'} ${name} in ${place}`;
  if (isRight === undefined) return blocked(summary, answer.text);
  // Offline, --remove-service is an old option that takes no zone.
  const words =
    rules === 'offline'
      ? command.map((word) => word.replace(/^--remove-service=/, '--remove-service-from-zone='))
      : command;
  const timeout = flags({ '--timeout': rules === 'running' && isWanted && args.timeout > 0 && args.timeout });
  return change(
    summary,
    sh`${PROGRAMS[rules]} ${words} ${timeout}`,
    settingsDiff(place, { [name]: !isWanted }, { [name]: isWanted }),
  );
}

export const firewalld: ShellModule<Args, Sections> = {
  probe(args, { shell }) {
    const { query, isPermanentOnly } = settingOf(args);
    if (isPermanentOnly && isImmediate(args))
      throw new InputError('A zone or its target needs permanent: true, without immediate.');
    const ask = (rules: Rules) => answerSection(rules, sh`${PROGRAMS[rules]} ${query}`);
    return inspect(shell, [
      isImmediate(args) && ask('running'),
      args.permanent && ask('saved'),
      args.permanent && sh`case $status in ${NOT_RUNNING}) ${ask('offline')}; esac`,
    ]);
  },

  decide(args, sections) {
    const isOffline = sections.has('offline');
    const kept = given<Rules>([
      isImmediate(args) && !(isOffline && args.offline) && 'running',
      args.permanent && (isOffline ? 'offline' : 'saved'),
    ]);
    const setting = settingOf(args);
    return { steps: given(kept.map((rules) => stepOf(rules, args, setting, sections))) };
  },
};
