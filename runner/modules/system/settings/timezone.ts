import { fileSection, heading, section } from '../../../cluster/remote/sections.ts';
import { type Script, sh } from '../../../connection/script.ts';
import type { ShellModule, ShellStep } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { change, given, inspect, inTurn, type Sections, settingsDiff } from '../programs.ts';
import { RUNS_SYSTEMD } from '../services/systemd.ts';

interface Args {
  name?: string;
  hwclock?: 'local' | 'UTC';
}

const zoneFile = (name: string) => `/usr/share/zoneinfo/${name}`;

/** timedated is missing or masked on some hosts that run systemd. */
function byTimedated(words: string[], otherwise: Script): Script {
  return sh`if ${RUNS_SYSTEMD} && timedatectl >/dev/null 2>&1; then timedatectl ${words}; else ${otherwise}; fi`;
}

function zoneStep(name: string, sections: Sections): ShellStep | undefined {
  const summary = `set the time zone to ${name}`;
  if (!sections.has('zone'))
    return blocked(summary, `There is no time zone ${name} in /usr/share/zoneinfo. Is tzdata installed?`);
  const link = /zoneinfo\/(.*)/.exec(sections.get('link') ?? '')?.[1];
  const present = link ?? (sections.has('same') ? name : sections.has('link') ? 'unknown' : 'UTC');
  if (present === name) return undefined;
  const script = inTurn([
    byTimedated(['set-timezone', name], sh`ln -sfn ${zoneFile(name)} /etc/localtime`),
    // Some programs go by this file alone.
    sh`[ ! -f /etc/timezone ] || echo ${name} >/etc/timezone`,
  ]);
  return change(summary, script, settingsDiff('the time zone', { name: present }, { name }));
}

function clockStep(hwclock: string, sections: Sections): ShellStep | undefined {
  const present = /^LOCAL/m.test(sections.get('adjtime') ?? '') ? 'local' : 'UTC';
  if (present === hwclock) return undefined;
  const isLocal = hwclock === 'local';
  const script = byTimedated(
    ['set-local-rtc', isLocal ? 'yes' : 'no'],
    sh`hwclock --systohc ${isLocal ? '--localtime' : '--utc'}`,
  );
  const diff = settingsDiff('the time zone', { hwclock: present }, { hwclock });
  return change(`keep the hardware clock in ${hwclock} time`, script, diff);
}

export const timezone: ShellModule<Args, Sections> = {
  probe: ({ name, hwclock }, { shell }) =>
    inspect(shell, [
      !!name &&
        sh`[ ! -f ${zoneFile(name)} ] || ${heading('zone')}
if [ -L /etc/localtime ] || [ -e /etc/localtime ]; then ${section('link', sh`readlink /etc/localtime`)}; fi
[ -L /etc/localtime ] || ! cmp -s /etc/localtime ${zoneFile(name)} || ${heading('same')}`,
      hwclock && fileSection('adjtime', '/etc/adjtime'),
    ]),

  decide: ({ name, hwclock }, sections) => ({
    steps: given([!!name && zoneStep(name, sections), hwclock && clockStep(hwclock, sections)]),
  }),
};
