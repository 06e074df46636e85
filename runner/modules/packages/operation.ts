import { type Script, sh } from '../../connection/script.ts';
import type { Reply } from '../../connection/shell.ts';
import type { Diff, Outcome, ShellStep, TaskContext } from '../module.ts';
import { failureOf, sleep } from '../steps.ts';
import type { Database, Package } from './installed.ts';

export interface Changes {
  removed: Package[];
  added: Package[];
}

/** One run of a package manager. */
export interface Operation extends ShellStep {
  /** Only the manager knows what a request comes to, so it counts as a change if this database differs afterwards. */
  database?: Database;
  /** Prints what `script` would do, and changes nothing. */
  rehearsal?: { script: Script; parse(printed: string): Changes };
  /** It counts as no change, and check mode leaves it out. */
  isIncidental?: boolean;
  lockSeconds?: number;
  /** How often a failure is tried in all, and the longest pause in between. */
  tries?: { count: number; pauseSeconds: number };
  /** Takes back the steps before it, if it fails. */
  undo?: ShellStep[];
  /** The fields to register, after it has succeeded or been rehearsed. */
  report?(reply: Reply, changes: Changes): Outcome;
}

const MOST_SECONDS = 60 * 60;
const LOCK_SECONDS = 60;

/** `su` and some logins leave these out. */
export const WITH_SBIN = sh`export PATH="$PATH:/usr/sbin:/sbin"`;

/** The line in which apt, dpkg, dnf, zypper, pacman or apk says that another process is at work. */
const LOCKED =
  /^.*(?:Could not get lock|(?:lock (?:is|was)|is|already) locked by|Another app is currently holding|nable to lock database(?!: Permission)).*$/m;

function label({ name, version, release, partly }: Package): string {
  return `${name} ${version}${release ? `-${release}` : ''}${partly ? ` (${partly})` : ''}`;
}

function compare(before: Package[], after: Package[]): Changes {
  const key = (each: Package) => `${label(each)} ${each.arch}`;
  const without = (packages: Package[], others: Package[]) => {
    const keys = new Set(others.map(key));
    return packages.filter((each) => !keys.has(key(each)));
  };
  return { removed: without(before, after), added: without(after, before) };
}

/** Undefined if nothing changes. */
export function diffOf({ removed, added }: Changes): Diff | undefined {
  const text = (packages: Package[]) => packages.map((each) => `${label(each)}\n`).sort();
  if (removed.length + added.length === 0) return undefined;
  return { path: 'installed packages', before: text(removed).join(''), after: text(added).join('') };
}

export function namesIn({ added, removed }: Changes): string[] {
  return [...new Set([...added, ...removed].map(({ name }) => name))].sort();
}

export function outputOf({ stdout, stderr }: Reply) {
  return { stdout: stdout.toString(), stderr: stderr.toString() };
}

export function failed(summary: string, reply: Reply): Outcome {
  const failure = failureOf(summary, reply);
  return { failure, result: { msg: failure, rc: reply.status, ...outputOf(reply) } };
}

/** Managers wait for a lock in silence, or not at all. Here the user is told who holds it. */
export async function runManager(operation: Operation, task: TaskContext): Promise<Reply> {
  const { summary, lockSeconds = LOCK_SECONDS, tries = { count: 1, pauseSeconds: 0 } } = operation;
  const script = sh`${WITH_SBIN}; ${operation.script}`;
  const deadline = Date.now() + lockSeconds * 1000;
  for (let failures = 0; ; ) {
    const reply = await task.shell.run({ ...operation, script, timeoutSeconds: MOST_SECONDS });
    if (reply.status === 0) return reply;
    const holder = LOCKED.exec(`${reply.stderr}\n${reply.stdout}`)?.[0];
    if (holder && Date.now() >= deadline) {
      const note = `Another process still held the lock after ${lockSeconds} s.\n`;
      return { ...reply, stderr: Buffer.from(`${note}${holder}\n`) };
    }
    if (!holder && ++failures >= tries.count) return reply;
    task.progress(holder ? `waiting up to ${lockSeconds} s for a lock: ${holder}` : `trying again to ${summary}`);
    await sleep(holder ? 1 : Math.min(2 ** (failures - 1), tries.pauseSeconds), task);
  }
}

export async function operate(operation: Operation, task: TaskContext): Promise<Outcome> {
  const { summary, database, isIncidental = false } = operation;
  const installed = async () =>
    database
      ? database.parse((await task.shell.run({ script: sh`${WITH_SBIN}; ${database.list}` })).stdout.toString())
      : [];
  const [before, reply] = await Promise.all([installed(), runManager(operation, task)]);
  if (reply.status !== 0) {
    for (const step of operation.undo ?? []) await task.shell.run(step);
    return failed(summary, reply);
  }
  const changes = compare(before, await installed());
  const diff = diffOf(changes);
  return {
    unchanged: database ? !diff : isIncidental,
    ...(diff && { taken: { summary, diff } }),
    ...operation.report?.(reply, changes),
  };
}
