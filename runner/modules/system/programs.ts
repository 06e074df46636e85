import { readSections, section } from '../../cluster/remote/sections.ts';
import { lines, type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import type { Diff, Outcome, ShellStep, TaskContext } from '../module.ts';
import { failureOf } from '../steps.ts';

/** A login other than root's often lacks these folders. */
const FIND_ADMIN_PROGRAMS = sh`PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin`;
/** Building locales, or moving a home, may take long; but not for ever. */
const STEP_SECONDS = 60 * 60;

export type Sections = ReadonlyMap<string, string>;
type Maybe<T> = T | false | undefined;

/** Reads sections in one request, with programs that answer in English. */
export function inspect(shell: Shell, scripts: readonly Maybe<Script>[]): Promise<Sections> {
  return readSections(shell, [FIND_ADMIN_PROGRAMS, sh`export LC_ALL=C`, lines(scripts)]);
}

/** What a program that may fail printed, and its exit code. */
export interface Answer {
  status: number;
  text: string;
}

/** For `answerIn`. It leaves the exit code in `$status`. */
export function answerSection(name: string, command: Script): Script {
  return section(name, sh`${command} 2>&1; status=$?; printf '\n%s' $status`);
}

export function answerIn(sections: Sections, name: string): Answer {
  const printed = sections.get(name) ?? '\n';
  const end = printed.lastIndexOf('\n');
  return { status: Number(printed.slice(end + 1)), text: printed.slice(0, end).trim() };
}

export const withAdminPath = (script: Script) => lines([FIND_ADMIN_PROGRAMS, script]);

export function change(summary: string, script: Script, diff?: Diff): ShellStep {
  return { summary, script: withAdminPath(script), diff, timeoutSeconds: STEP_SECONDS };
}

/** For `apply`. A step that fails registers its exit code. */
export async function applyStep(step: ShellStep, { shell }: TaskContext): Promise<Outcome> {
  const reply = await shell.run(step);
  return reply.status === 0 ? {} : { failure: failureOf(step.summary, reply), result: { rc: reply.status } };
}

/** Those of a list that apply. */
export function given<T>(items: readonly Maybe<T>[]): T[] {
  return items.filter((item): item is T => item !== false && item !== undefined);
}

/** Each script only if those before it have succeeded. */
export function inTurn(scripts: readonly Maybe<Script>[]): Script {
  return lines(given(scripts).map((script) => sh`${script} || exit`));
}

/** Options for a command line, in order. `true` gives the flag alone; `false` and undefined give nothing. */
export function flags(options: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(options).flatMap(([flag, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? [flag] : [flag, String(value)];
  });
}

export const linesOf = (text = '') => text.split('\n').filter(Boolean);

type Settings = Record<string, string | number | boolean | undefined>;

/** The wanted settings that are given and that differ from the present ones. */
export function differing<Wanted extends Settings>(present: Settings, wanted: Wanted): Partial<Wanted> {
  const entries = Object.entries(wanted).filter(([name, value]) => value !== undefined && value !== present[name]);
  return Object.fromEntries(entries) as Partial<Wanted>;
}

/** The diff of something that is no file. */
export function settingsDiff(path: string, before: Settings, after: Settings): Diff {
  const text = (settings: Settings) =>
    Object.entries(settings).flatMap(([name, value]) => (value === undefined ? [] : [`${name}: ${value}\n`]));
  return { path, before: text(before).join(''), after: text(after).join('') };
}
