import { InputError, type Position } from '../errors.ts';
import { Template } from '../value.ts';
import { openVault } from './keyring.ts';
import { vaultSecrets } from './secrets.ts';

/**
 * A `!vault` value, whose `text` is the ciphertext. Like a template it is worked out only when it is read, so a run
 * needs no password for the values that it does not use.
 */
export class VaultValue extends Template {
  #plain: string | undefined;

  constructor(
    text: string,
    override readonly position: Position,
  ) {
    super(text, position);
  }

  reveal(): string {
    this.#plain ??= this.#decode(openVault(this.text, this.position));
    vaultSecrets.add(this.#plain);
    return this.#plain;
  }

  #decode(bytes: Buffer): string {
    try {
      return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      const remedy = 'Encrypt it as Base64, or as a file for copy.';
      throw new InputError('This !vault value is not UTF-8 text.', { position: this.position, remedy });
    }
  }
}
