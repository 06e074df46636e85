import { readStart } from '../../source/text-file.ts';
import { decrypt, encrypt, isVault } from '../../source/vault/cipher.ts';
import { vaultSecrets } from '../../source/vault/secrets.ts';
import type { VaultValue } from '../../source/vault/value.ts';
import { fail } from '../errors.ts';
import { decode, encode } from '../python/bytes.ts';
import { crypt, makeSalt } from '../python/crypt.ts';
import { any, define, integer, nullable, off, optional, string, type Table, text, unary } from './define.ts';

/** No string carries a mark of where it came from, so those of `!vault` values are remembered. */
const revealed = new Set<unknown>();

export function reveal(value: VaultValue): string {
  const plain = value.reveal();
  revealed.add(plain);
  return plain;
}

const vault_id = optional(string, 'filter_default');

export const secretFilters: Table = {
  password_hash: define(
    {
      password: string,
      hashtype: optional(string, 'sha512'),
      salt: nullable(text),
      salt_size: nullable(integer),
      rounds: nullable(integer),
      ident: nullable(string),
    },
    (args) => crypt(args.password, args.hashtype, args.salt || makeSalt(args.hashtype, args.salt_size), args),
  ),
  vault: define({ data: string, secret: string, salt: nullable(string), vault_id, wrap_object: off }, (args) => {
    if (args.wrap_object)
      fail(
        "Baton does not support the 'wrap_object' of the vault filter.",
        'Write "!vault |" before the text yourself.',
      );
    return encrypt(encode(args.data), args.secret, {
      id: args.vault_id,
      ...(args.salt && { salt: encode(args.salt) }),
    });
  }),
  unvault: define({ vault: string, secret: string, vault_id }, ({ vault, secret }) => {
    if (!isVault(vault)) return vault;
    const plain = decode(
      decrypt(vault, secret) ?? fail('The password does not open the vault.', 'Give the one that it was made with.'),
    );
    vaultSecrets.add(plain);
    return plain;
  }),
};

export const secretTests: Table = {
  vault_encrypted: unary(any, (value) => revealed.has(value)),
  vaulted_file: unary(string, (path) => isVault(readStart(path))),
};
