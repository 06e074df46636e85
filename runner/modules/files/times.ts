import { lines, type Script, sh } from '../../connection/script.ts';
import type { ShellStep } from '../module.ts';

/** Each is "now", "preserve", or a time as `touch -t` takes it. */
export interface Times {
  access_time?: string | undefined;
  modification_time?: string | undefined;
}

const CLOCKS = [
  { option: 'access_time', flag: '-a', format: '%x' },
  { option: 'modification_time', flag: '-m', format: '%y' },
] as const;

/** For `survey`: prints both times in the host's own zone, which is the zone of the options. */
export function readTimes({ access_time, modification_time }: Times): Script | undefined {
  if (!access_time && !modification_time) return undefined;
  return sh`[ ! -e "$p" ] || stat -L -c ${CLOCKS.map(({ format }) => format).join('|')} -- "$p"`;
}

/** `printed` is the output of `readTimes`. */
export function timeSteps(path: string, wanted: Times, printed: string, byDefault: string): ShellStep[] {
  const present = printed.split('|').map((time) => time.slice(0, 19).replace(/[- :]/g, ''));
  const scripts = CLOCKS.flatMap(({ option, flag }, index) => {
    const time = wanted[option] ?? byDefault;
    if (time === 'preserve' || time.replace('.', '') === present[index]) return [];
    return [sh`touch -c ${flag} ${time === 'now' ? [] : ['-t', time]} -- ${path} || exit`];
  });
  return scripts.length > 0 ? [{ summary: `set the times of ${path}`, script: lines(scripts) }] : [];
}
