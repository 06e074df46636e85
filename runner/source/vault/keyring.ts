import { InputError, type Position } from '../errors.ts';
import { DEFAULT_ID, decrypt, vaultIdOf } from './cipher.ts';

export interface VaultKey {
  id: string;
  password: Buffer;
}

/** The passwords of this command. Files are read from every layer, so they are not handed down call by call. */
export const keyring = {
  keys: [] as VaultKey[],
  /** Whether a vault is tried only with the passwords of its own ID. */
  matchIds: false,
};

/** The content of a vault and the key that opened it. A file is named by its path. */
export function unlock(content: Buffer | string, origin: string | Position): { plain: Buffer; key: VaultKey } {
  const vault = content.toString();
  try {
    const id = vaultIdOf(vault);
    const own = keyring.keys.filter((key) => key.id === id);
    for (const key of keyring.matchIds ? own : new Set([...own, ...keyring.keys])) {
      const plain = decrypt(vault, key.password);
      if (plain) return { plain, key };
    }
    throw locked(id);
  } catch (error) {
    if (error instanceof InputError) error.position = typeof origin === 'string' ? startOf(origin) : origin;
    throw error;
  }
}

export function openVault(content: Buffer | string, origin: string | Position): Buffer {
  return unlock(content, origin).plain;
}

const startOf = (file: string) => ({ file, line: 1, column: 1 });

function locked(id: string): InputError {
  const cause = keyring.keys.length > 0 ? 'none of the passwords given opens it' : 'no password was given';
  const flags = id === DEFAULT_ID ? '--ask-vault-pass or --vault-password-file FILE' : `--vault-id ${id}@prompt`;
  return new InputError(`This is encrypted with a vault, and ${cause}.`, {
    remedy: `Give its password with ${flags}.`,
  });
}
