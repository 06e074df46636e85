import { CONFIG_KEYS } from '../distributions/config-keys.ts';
import { overlay } from './config.ts';

const SHORT_FLAGS: Record<string, string> = {
  c: 'config',
  d: 'data-dir',
  i: 'node-ip',
  l: 'log',
  o: 'write-kubeconfig',
  s: 'server',
  t: 'token',
};

export interface Flag {
  key: string;
  value: string | boolean;
  /** As it was written. */
  words: string[];
}

const kindOf = (key: string) => CONFIG_KEYS.server.get(key);

/** k3s's command line as keys of its config. Undefined if a word is no flag. */
export function parseFlags(words: readonly string[]): Flag[] | undefined {
  const flags: Flag[] = [];
  for (let at = 0; at < words.length; at++) {
    const [word = '', name, attached] = /^--?([\w-]+)(?:=(.*))?$/s.exec(words[at] ?? '') ?? [];
    if (name === undefined) return undefined;
    const key = SHORT_FLAGS[name] ?? name;
    const next = words[at + 1];
    const takesNext =
      attached === undefined && next !== undefined && (kindOf(key) ? kindOf(key) !== 'bool' : !next.startsWith('-'));
    if (takesNext) flags.push({ key, value: next, words: [word, words[++at] ?? ''] });
    else flags.push({ key, value: kindOf(key) === 'bool' ? attached !== 'false' : (attached ?? true), words: [word] });
  }
  return flags;
}

export const configOfFlags = (flags: readonly Flag[]) => overlay(...flags.map(({ key, value }) => ({ [key]: value })));
