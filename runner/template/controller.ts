/** What templates read of the machine that Baton runs on. */
import { spawnSync } from 'node:child_process';
import { lstatSync, type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readBytes, reasonOf } from '../source/text-file.ts';
import { isVault } from '../source/vault/cipher.ts';
import { openVault } from '../source/vault/keyring.ts';
import { vaultSecrets } from '../source/vault/secrets.ts';
import type { Context } from './builtins/define.ts';
import { fail } from './errors.ts';
import { decode } from './python/bytes.ts';
import { toText } from './python/text.ts';
import { toList } from './python/values.ts';

/** Undefined if there is nothing to be found at the path, for whatever reason. */
export function kindOf(path: string, followLinks = true): Stats | undefined {
  try {
    return (followLinks ? statSync : lstatSync)(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const playbookFolder = (context: Context) => toText(context.variable('playbook_dir') ?? '.');

export function searchFolders(context: Context): string[] {
  return [...toList(context.variable('ansible_search_path') ?? []).map(toText), playbookFolder(context)];
}

/** Where a relative name may be: in each folder of the search path, its conventional subfolder first. */
export function candidates(name: string, subfolder: string, context: Context): string[] {
  const paths = searchFolders(context).flatMap((folder) =>
    [subfolder, ''].map((inner) => resolve(folder, inner, expandHome(name))),
  );
  return [...new Set(paths)];
}

export function findFile(name: string, subfolder: string, context: Context): string {
  const paths = candidates(name, subfolder, context);
  return (
    paths.find((path) => kindOf(path)) ??
    fail(`The file '${name}' was not found.`, `Put it at one of: ${paths.join(', ')}.`)
  );
}

/** A file as data: decrypted if it is a vault, without a BOM, and otherwise byte for byte. */
export function readData(path: string): string {
  const bytes = readBytes(path);
  const text = decode(isVault(bytes) ? openVault(bytes, path) : bytes).replace(/^\ufeff/, '');
  if (isVault(bytes)) vaultSecrets.add(text.trim());
  return text;
}

export function environmentVariable(name: string): string | undefined {
  return Object.hasOwn(process.env, name) ? process.env[name] : undefined;
}

/** `~` and `~user`. */
export function expandHome(path: string): string {
  return path.replace(/^~([^/]*)/, (whole, user: string) => {
    if (user === '') return process.env.HOME ?? whole;
    const accounts = kindOf('/etc/passwd') ? readData('/etc/passwd').split('\n') : [];
    return accounts.find((line) => line.startsWith(`${user}:`))?.split(':')[5] ?? whole;
  });
}

const SECONDS = 120;
const MOST_BYTES = 64_000_000;

/** The output of a program, which must succeed. Its arguments are kept out of messages, as they may hold secrets. */
export function outputOf(
  label: string,
  [program = '', ...args]: string[],
  options: { cwd?: string; input?: string },
): string {
  if (args.some((word) => word.includes('\0'))) fail(`The ${label} cannot pass on a NUL character.`);
  const limits = { timeout: SECONDS * 1000, killSignal: 'SIGKILL', maxBuffer: MOST_BYTES } as const;
  const { stdout, stderr, status, signal, error } = spawnSync(program, args, { ...options, ...limits });
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  const remedy = 'Try it by hand on this machine.';
  if (code === 'ETIMEDOUT') fail(`The ${label} had not ended after ${SECONDS} seconds.`, remedy);
  if (code === 'ENOBUFS') fail(`The ${label} gave more than the limit of ${MOST_BYTES / 1e6} MB.`, remedy);
  if (error) fail(`The ${label} could not run ${program}: ${reasonOf(error)}.`, remedy);
  if (status === 0) return decode(stdout);
  const complaint = stderr.toString().trim().split('\n').at(-1);
  return fail(`The ${label} ended with ${signal ?? `status ${status}`}${complaint ? `: ${complaint}` : '.'}`, remedy);
}
