import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from './errors.ts';
import { readStart, reasonOf } from './text-file.ts';

const MINUTES = 10;
const MAX_MEGABYTES = 64;

/** The mode alone does not tell: on a drive shared with Windows, every file is executable. */
export function isProgram(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || !(stats.mode & 0o111)) return false;
  const start = readStart(path);
  return start.indexOf('#!') === 0 || start.includes('\0\0\0');
}

/** What one of the user's programs prints. It has the terminal, for its own questions and complaints. */
export function outputOf(path: string, words: string[]): Buffer {
  const { stdout, status, signal, error } = spawnSync(resolve(path), words, {
    stdio: ['inherit', 'pipe', 'inherit'],
    timeout: MINUTES * 60_000,
    killSignal: 'SIGKILL',
    maxBuffer: MAX_MEGABYTES * 2 ** 20,
  });
  if (status === 0 && !error) return stdout;
  const causes: Record<string, string> = {
    ETIMEDOUT: `it did not finish within ${MINUTES} minutes`,
    ENOBUFS: `it printed more than ${MAX_MEGABYTES} MB`,
    ENOENT: 'the interpreter that its first line names was not found, or that line ends in CRLF',
  };
  const cause = error
    ? (causes[(error as NodeJS.ErrnoException).code ?? ''] ?? reasonOf(error))
    : `it ended with ${signal ?? `status ${status}`}`;
  throw new InputError(`${[path, ...words].join(' ')} failed: ${cause}.`, { remedy: 'Run it by hand, and mend it.' });
}
