import { TaskError } from '../../../source/errors.ts';

export interface CronEntry {
  name: string;
  state: 'present' | 'absent';
  job?: string;
  user?: string;
  cron_file?: string;
  minute: string;
  hour: string;
  day: string;
  month: string;
  weekday: string;
  special_time?: string;
  disabled: boolean;
  env: boolean;
  insertafter?: string;
  insertbefore?: string;
}

/** Ansible's, so that either tool finds the other's jobs. */
const MARK = '#Ansible: ';

export const timeOf = ({ minute, hour, day, month, weekday }: CronEntry) =>
  [minute, hour, day, month, weekday].join(' ');

const commandOf = ({ job = '' }: CronEntry) => job.replace(/^[\r\n]+|[\r\n]+$/g, '');

function editJob(lines: string[], entry: CronEntry): string[] {
  const { name, special_time, cron_file, user, disabled } = entry;
  const at = lines.indexOf(MARK + name);
  // A mark whose job was deleted by hand must not take the next mark with it.
  const length = lines[at + 1]?.startsWith(MARK) ? 1 : 2;
  if (entry.state === 'absent') return at < 0 ? lines : lines.toSpliced(at, length);
  const fields = [special_time ? `@${special_time}` : timeOf(entry), ...(cron_file ? [user] : []), commandOf(entry)];
  const job = (disabled ? '#' : '') + fields.join(' ');
  if (at >= 0) return lines.toSpliced(at, length, MARK + name, job);
  const unnamed = lines.findIndex((line, index) => line === job && !lines[index - 1]?.startsWith(MARK));
  return unnamed < 0 ? [...lines, MARK + name, job] : lines.toSpliced(unnamed, 0, MARK + name);
}

function editVariable(lines: string[], entry: CronEntry): string[] {
  const { name, insertafter, insertbefore } = entry;
  const declares = (variable: string) => (line: string) => line.startsWith(`${variable}=`);
  if (entry.state === 'absent') return lines.filter((line) => !declares(name)(line));
  const declaration = `${name}="${commandOf(entry)}"`;
  if (lines.some(declares(name))) return lines.map((line) => (declares(name)(line) ? declaration : line));
  const anchor = insertafter ?? insertbefore;
  const at = anchor ? lines.findIndex(declares(anchor)) : 0;
  if (at < 0) throw new TaskError(`The crontab has no variable ${anchor} to put ${name} next to.`);
  return lines.toSpliced(at + (insertafter ? 1 : 0), 0, declaration);
}

export const editCrontab = (lines: string[], entry: CronEntry) => (entry.env ? editVariable : editJob)(lines, entry);

export function namesIn(lines: string[]) {
  return {
    jobs: lines.filter((line) => line.startsWith(MARK)).map((line) => line.slice(MARK.length)),
    envs: lines.flatMap((line) => /^([^\s=]+)=/.exec(line)?.[1] ?? []),
  };
}
