import { stripVTControlCharacters } from 'node:util';
import { type BatonError, TaskError, UnreachableError } from '../source/errors.ts';
import type { Become } from './link.ts';
import { OUTPUT_LIMIT_BYTES } from './protocol.ts';
import { sudoRefusal } from './sudo.ts';

const UNKNOWN = 'The outcome of the running command is unknown.';

/** The last lines that a process printed, fit for one line of a message. */
export function lastWords(output: string): string {
  const printed = stripVTControlCharacters(output).replace(/\[[0-9a-f]{24}\]/g, '');
  const lines = printed.split('\n').map((line) => line.replace(/\p{Cc}/gu, ' ').trim());
  return lines.filter(Boolean).slice(-3).join(' / ') || 'it gave no reason';
}

export function linkLost(host: string, why: string): BatonError {
  return new UnreachableError(`The connection to ${host} was lost: ${why}. ${UNKNOWN}`, {
    remedy: 'Check the host and the network, then run again.',
  });
}

export function neverStarted(host: string, become: Become | undefined, said: string): BatonError {
  if (become) return sudoRefusal(host, become, said);
  return new UnreachableError(`Logged in to ${host}, but /bin/sh did not start: ${said}`, {
    remedy: 'Check that the account has a working login shell, no forced command and no expired password.',
  });
}

export function shellEnded(host: string, why: string): BatonError {
  return new TaskError(`The shell on ${host} ended early: ${why}. ${UNKNOWN}`, {
    remedy: 'Check what the command did on the host, then run again.',
  });
}

export function unwritable(host: string, said: string): BatonError {
  return new TaskError(`Cannot write temporary files on ${host}: ${said}. ${UNKNOWN}`, {
    remedy: 'Make sure that /tmp (or $TMPDIR) there is writable and has free space.',
  });
}

export function timedOut(host: string, seconds: number): BatonError {
  return new TaskError(`The command on ${host} did not finish within ${seconds} s.`, {
    remedy: 'Baton tries to stop it. Check what it was waiting for, or allow it more time.',
  });
}

export function tooMuchOutput(host: string): BatonError {
  return new TaskError(`The command on ${host} ran, but printed more than ${OUTPUT_LIMIT_BYTES / 2 ** 20} MiB.`, {
    remedy: 'Send its output to a file on the host.',
  });
}
