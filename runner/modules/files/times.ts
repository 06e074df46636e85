import { lines, type Script, sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';
import type { ShellStep } from '../module.ts';

/** Each time is "now", "preserve", or written in its format. */
export interface Times {
  access_time?: string | undefined;
  access_time_format: string;
  modification_time?: string | undefined;
  modification_time_format: string;
}

const CLOCKS = [
  { option: 'access_time', flag: '-a', format: '%x' },
  { option: 'modification_time', flag: '-m', format: '%y' },
] as const;

const SHORTHANDS: Record<string, string> = { '%F': '%Y-%m-%d', '%T': '%H:%M:%S' };

/** The time as `touch -t` takes it. */
function stampOf(time: string, format: string): string {
  const source = format
    .replace(/%[FT]/g, (shorthand) => SHORTHANDS[shorthand] ?? '')
    .replace(/%([YmdHMS])|\W/g, (token, field?: string) =>
      field ? `(?<${field}>\\d{${field === 'Y' ? '4' : '1,2'}})` : `\\${token}`,
    );
  const match = new RegExp(`^${source}$`).exec(time);
  if (!match) {
    const remedy = 'Write now, preserve, or a time in the format, which may use %Y, %m, %d, %H, %M and %S.';
    throw new InputError(`"${time}" is not a time in the format ${format}.`, { remedy });
  }
  const { Y = '1900', m = '1', d = '1', H = '0', M = '0', S = '0' } = match.groups ?? {};
  return `${Y}${[m, d, H, M].map((field) => field.padStart(2, '0')).join('')}.${S.padStart(2, '0')}`;
}

/** For `survey`: prints both times in the host's own zone, which is the zone of the options. */
export function readTimes({ access_time, modification_time }: Times): Script | undefined {
  if (!access_time && !modification_time) return undefined;
  return sh`[ ! -e "$p" ] || stat -L -c ${CLOCKS.map(({ format }) => format).join('|')} -- "$p"`;
}

/** `printed` is the output of `readTimes`. */
export function timeSteps(path: string, wanted: Times, printed: string, byDefault: string): ShellStep[] {
  const present = printed.split('|').map((time) => time.slice(0, 19).replace(/[- :]/g, ''));
  const changes = CLOCKS.flatMap(({ option, flag }, index) => {
    const time = wanted[option] ?? byDefault;
    if (time === 'preserve') return [];
    const stamp = time === 'now' ? undefined : stampOf(time, wanted[`${option}_format`]);
    if (stamp && stamp.replace('.', '') === present[index]) return [];
    return [{ flag, stamp }];
  });
  // Setting both to now needs only the right to write, where anything else needs ownership.
  const isPlain = changes.length === 2 && changes.every(({ stamp }) => !stamp);
  const touches = isPlain
    ? [sh`touch -c -- ${path}`]
    : changes.map(({ flag, stamp }) => sh`touch -c ${flag} ${stamp ? ['-t', stamp] : []} -- ${path} || exit`);
  return touches.length > 0 ? [{ summary: `set the times of ${path}`, script: lines(touches) }] : [];
}
