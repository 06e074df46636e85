import { setTimeout as pause } from 'node:timers/promises';
import { type Script, sh } from '../connection/script.ts';
import type { Reply, Shell } from '../connection/shell.ts';
import { TaskError } from '../source/errors.ts';
import type { ShellStep, TaskContext } from './module.ts';

/** Why something that was tried on a host failed, in the host's own words. */
export function failureOf(summary: string, reply: Reply): string {
  const said = reply.stderr.toString().trim() || reply.stdout.toString().trim();
  return `Could not ${summary} (exit code ${reply.status})${said ? `:\n${said}` : '.'}`;
}

/** Runs one script and returns its output. Throws a TaskError if it exits non-zero. */
export async function runStep(shell: Shell, step: ShellStep): Promise<Buffer> {
  const reply = await shell.run(step);
  if (reply.status !== 0) throw new TaskError(failureOf(step.summary, reply));
  return reply.stdout;
}

/** Ends a script with a message. */
export function giveUp(message: string): Script {
  return sh`{ printf '%s\n' ${message} >&2; exit 1; }`;
}

/**
 * A change that lacks a prerequisite. Check mode lists it, since an earlier task may be the one that provides what is
 * missing; a real run fails on it.
 */
export function blocked(summary: string, reason: string): ShellStep {
  return { summary, script: giveUp(reason) };
}

export async function sleep(seconds: number, { signal }: TaskContext): Promise<void> {
  await pause(seconds * 1000, undefined, { signal }).catch(() => {
    throw new TaskError('The wait was interrupted.');
  });
}
