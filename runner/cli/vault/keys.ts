import { parse } from 'node:path';
import { configured } from '../../source/config/settings.ts';
import { InputError } from '../../source/errors.ts';
import { DEFAULT_ID } from '../../source/vault/cipher.ts';
import { keyring, type VaultKey } from '../../source/vault/keyring.ts';
import { sourceWarnings } from '../../source/warnings.ts';
import type { VaultFlags } from '../flags.ts';
import { type Ask, askPassword, readPasswordFile } from '../passwords.ts';

/** Where a password comes from. */
interface KeySource {
  id: string;
  /** Left out if the password is typed. */
  file?: string | undefined;
  /** Named by a setting, which everyone shares, though not everyone has every password. */
  optional?: boolean;
}

const defaultId = () => configured('DEFAULT_VAULT_IDENTITY') ?? DEFAULT_ID;

export const typedKey = (): KeySource => ({ id: defaultId() });
export const keyInFile = (file: string): KeySource => ({ id: defaultId(), file });

/** `ID@SOURCE` or `SOURCE`, which is a file, a script or "prompt". */
export function parseVaultId(text: string): KeySource {
  const [, id, source = text] = /^([^@]*)@(.*)$/s.exec(text) ?? [];
  // The ID goes into the first line of a vault.
  if (id && /[;\p{C}]/u.test(id)) throw new InputError('A vault ID cannot hold ";" or control characters.');
  return { id: id || defaultId(), file: /^prompt(?:_ask_vault_pass)?$/.test(source) ? undefined : source };
}

export function keySources(flags: VaultFlags): KeySource[] {
  const named = [...(flags.vaultId ?? []).map(parseVaultId), ...(flags.vaultPasswordFile ?? []).map(keyInFile)];
  const file = configured('DEFAULT_VAULT_PASSWORD_FILE');
  const shared = [
    ...(configured('DEFAULT_VAULT_IDENTITY_LIST') ?? []).map(parseVaultId),
    ...(file ? [keyInFile(file)] : []),
  ];
  return [
    ...named,
    ...((flags.askVaultPass ?? configured('DEFAULT_ASK_VAULT_PASS')) ? [typedKey()] : []),
    ...shared.map((source) => ({ ...source, optional: true })),
  ];
}

/** A new password is typed twice, since a slip would lock the file for good. */
export async function readKey({ id, file }: KeySource, ask: Ask, isNew = false): Promise<VaultKey> {
  if (file !== undefined) {
    return { id, password: readPasswordFile(file, parse(file).name.endsWith('-client') ? ['--vault-id', id] : []) };
  }
  const name = `${isNew ? 'New vault' : 'Vault'} password${id === DEFAULT_ID ? '' : ` (${id})`}`;
  const typed = (await askPassword(name, ask)).trim();
  if (typed === '') throw new InputError('A vault password cannot be empty.');
  if (isNew && ask && typed !== (await askPassword('The same again', ask)).trim()) {
    throw new InputError('The two passwords differ, so nothing was written.');
  }
  return { id, password: Buffer.from(typed) };
}

/** Gives their passwords to all that is read from now on. */
export async function fillKeyring(sources: KeySource[], ask: Ask): Promise<void> {
  keyring.matchIds = configured('DEFAULT_VAULT_ID_MATCH') ?? false;
  for (const source of sources) {
    try {
      keyring.keys.push(await readKey(source, ask));
    } catch (error) {
      if (!(source.optional && error instanceof InputError)) throw error;
      sourceWarnings.emit('warning', `Going on without the vault password "${source.id}". ${error.message}`, undefined);
    }
  }
}

/** The one that encrypts. Of several, none is guessed, but a flag beats the settings. */
export function sourceForEncrypting(
  sources: KeySource[],
  wanted = configured('DEFAULT_VAULT_ENCRYPT_IDENTITY'),
): KeySource {
  const matching = sources.filter(({ id }) => wanted === undefined || id === wanted);
  const flagged = matching.filter(({ optional }) => !optional);
  const [source, other] = flagged.length > 0 ? flagged : matching;
  if (source && !other) return source;
  if (!source && wanted === undefined) return typedKey();
  if (!source)
    throw new InputError(`No password has the vault ID "${wanted}".`, { remedy: `Add --vault-id ${wanted}@prompt.` });
  throw new InputError(`Several vault passwords could encrypt this: ${matching.map(({ id }) => id).join(', ')}.`, {
    remedy: 'Give each an ID of its own, and choose one with --encrypt-vault-id.',
  });
}
