import { type Raw, Template } from '../value.ts';

/** Texts that came out of a vault, which output must mask. It only grows. */
export const vaultSecrets = new Set<string>();

const SECRET_NAME = /token|pass|secret|key|pin$/i;
/** Shorter values, such as "root" or 22, would be masked all over the output. */
const LONG_ENOUGH = 6;

/** Masks the values of an encrypted file that have a secret's name, and among variables every long one too. */
export function keepSecrets(raw: Raw, kind: 'variables' | 'tasks', named = false): void {
  if (Array.isArray(raw)) for (const item of raw) keepSecrets(item, kind, named);
  else if (raw instanceof Map) for (const [key, item] of raw) keepSecrets(item, kind, SECRET_NAME.test(String(key)));
  else if (raw !== null && typeof raw !== 'boolean') {
    const text = raw instanceof Template ? raw.text : String(raw);
    if (named || (kind === 'variables' && text.length >= LONG_ENOUGH)) vaultSecrets.add(text);
  }
}
