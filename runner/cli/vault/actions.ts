import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { printable } from '../../report/text.ts';
import { configured, expandPath } from '../../source/config/settings.ts';
import { InputError } from '../../source/errors.ts';
import { encrypt, isVault, vaultIdOf } from '../../source/vault/cipher.ts';
import { unlock, type VaultKey } from '../../source/vault/keyring.ts';
import { toYaml } from '../../source/yaml.ts';
import { type Ask, askPassword } from '../passwords.ts';
import { terminalAsker } from '../prompts.ts';
import type { VaultCommandFlags as Flags } from './command.ts';
import { edited } from './editor.ts';
import { readInput, STREAM, writeOutput } from './files.ts';
import { fillKeyring, keyInFile, keySources, parseVaultId, readKey, sourceForEncrypting, typedKey } from './keys.ts';

const say = (text: string) => process.stderr.write(`${printable(text)}\n`);
const orStream = (files: string[]) => (files.length > 0 ? files : [STREAM]);

/** Standard input may hold the data, so a password is asked for at the terminal even then. */
function asker(files: string[]): Ask {
  const piped = files.includes(STREAM);
  const ask = terminalAsker(undefined, piped);
  if (ask || !piped) return ask;
  return () => {
    const remedy = 'Give it with --vault-password-file.';
    throw new InputError('There is no terminal to ask for the password, and standard input holds the data.', {
      remedy,
    });
  };
}

function seal(plain: Buffer, { id, password }: VaultKey): string {
  const salt = configured('VAULT_ENCRYPT_SALT');
  return encrypt(plain, password, { id, ...(salt && { salt: Buffer.from(salt) }) });
}

const newKey = (flags: Flags, ask: Ask) =>
  readKey(sourceForEncrypting(keySources(flags), flags.encryptVaultId), ask, true);

/** Every file is read and checked before a password is asked for, and before any is written. */
async function readAll(files: string[], kind: 'plain' | 'vault', output?: string) {
  if (output !== undefined && files.length > 1) throw new InputError('--output takes the content of one file only.');
  const inputs = [];
  for (const file of files) {
    const bytes = await readInput(file, kind);
    if (isVault(bytes) !== (kind === 'vault')) {
      const name = file === STREAM ? 'Standard input' : file;
      throw new InputError(kind === 'vault' ? `${name} is not a vault.` : `${name} is encrypted already.`, {
        remedy:
          kind === 'vault'
            ? 'Only a whole file that baton vault encrypt wrote is one.'
            : 'To change its password, use rekey.',
      });
    }
    inputs.push({ file, bytes });
  }
  return inputs;
}

async function openAll(files: string[], flags: Flags) {
  const vaults = await readAll(files, 'vault', flags.output);
  const sources = keySources(flags);
  await fillKeyring(sources.length > 0 ? sources : [typedKey()], asker(files));
  return vaults.map(({ file, bytes }) => ({ file, bytes, ...unlock(bytes, file) }));
}

/** `encrypt *` would lock the password inside its own vault. */
function sparePasswords(targets: string[], flags: Flags): void {
  const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);
  const sources = keySources(flags).flatMap(({ file }) => (file === undefined ? [] : real(expandPath(file))));
  const target = targets.find((file) => sources.includes(real(file)));
  if (target)
    throw new InputError(`${target} gives a vault password, so it is not overwritten.`, { remedy: 'Leave it out.' });
}

/** Before the editor opens, so that no typing is lost. */
function checkWritable(file: string): void {
  accessSync(dirname(existsSync(file) ? realpathSync(file) : file), constants.W_OK);
}

/** Work that cannot go where it was meant to is kept, encrypted, under another name. */
async function saveEdit(file: string, vault: string, before: Buffer | undefined): Promise<void> {
  const now = existsSync(file) ? await readInput(file, 'vault') : undefined;
  const isUntouched = !now || before?.equals(now);
  const target = isUntouched ? file : `${file}.${Date.now()}~`;
  try {
    await writeOutput(target, vault, 'vault');
  } catch (error) {
    process.stdout.write(vault);
    throw new InputError((error as Error).message, { remedy: 'Your version is printed above, encrypted.' });
  }
  if (!isUntouched)
    throw new InputError(`${file} was changed while the editor was open.`, { remedy: `Your version is in ${target}.` });
}

export const actions = {
  async view(files, flags) {
    for (const { plain } of await openAll(orStream(files), flags)) await writeOutput(STREAM, plain, 'plain');
  },

  async decrypt(files, flags) {
    if (flags.output !== undefined) sparePasswords([flags.output], flags);
    for (const { file, plain } of await openAll(orStream(files), flags))
      await writeOutput(flags.output ?? file, plain, 'plain');
  },

  async encrypt(files, flags) {
    const inputs = await readAll(orStream(files), 'plain', flags.output);
    sparePasswords(flags.output === undefined ? files : [flags.output], flags);
    const key = await newKey(flags, asker(orStream(files)));
    for (const { file, bytes } of inputs) await writeOutput(flags.output ?? file, seal(bytes, key), 'vault');
  },

  async rekey(files, flags) {
    const vaults = await openAll(files, flags);
    const { newVaultId: id, newVaultPasswordFile: path, encryptVaultId } = flags;
    const named = id === undefined ? path && keyInFile(path) : parseVaultId(id);
    const source = named || (encryptVaultId ? sourceForEncrypting(keySources(flags), encryptVaultId) : typedKey());
    const key = await readKey(source, asker(files), true);
    for (const { file, plain } of vaults) await writeOutput(file, seal(plain, key), 'vault');
  },

  async create([file = ''], flags) {
    if (existsSync(file)) throw new InputError(`${file} exists.`, { remedy: 'Use baton vault edit or encrypt.' });
    checkWritable(file);
    const key = await newKey(flags, asker([]));
    await saveEdit(file, seal(await edited(Buffer.alloc(0), file), key), undefined);
  },

  async edit(files, flags) {
    for (const { file, bytes, plain, key } of await openAll(files, flags)) {
      checkWritable(file);
      const content = await edited(plain, file);
      if (content.equals(plain)) say(`${file} is unchanged.`);
      else await saveEdit(file, seal(content, { ...key, id: vaultIdOf(bytes.toString('utf8', 0, 1024)) }), bytes);
    }
  },

  async encrypt_string(texts, flags) {
    if (flags.output !== undefined && statSync(flags.output, { throwIfNoEntry: false })?.size) {
      throw new InputError(`${flags.output} exists.`, { remedy: `Add to it with >> ${flags.output}` });
    }
    const piped = !flags.prompt && (texts.length === 0 || flags.stdinName !== undefined);
    const ask = asker(piped ? [STREAM] : []);
    const key = await newKey(flags, ask);
    const values: [string | undefined, Buffer][] = texts.map((text, index) => [flags.name?.[index], Buffer.from(text)]);
    const name = flags.stdinName ?? flags.name?.[texts.length];
    if (piped) values.push([name, await readInput(STREAM, 'plain')]);
    if (flags.prompt) values.push([name, Buffer.from(await askPassword('Text to encrypt', ask))]);
    if (values.some(([, plain]) => plain.length === 0)) throw new InputError('The text to encrypt is empty.');
    if ((flags.name?.length ?? 0) > values.length) throw new InputError('There are more names than texts to encrypt.');
    const entries = values.map(([label, plain]) => {
      const lines = seal(plain, key).replace(/^(?=.)/gm, ' '.repeat(10));
      return `${label === undefined ? '' : `${toYaml(label).trimEnd()}: `}!vault |\n${lines}`;
    });
    await writeOutput(flags.output ?? STREAM, entries.join(''), 'vault');
  },
} satisfies Record<string, (operands: string[], flags: Flags) => Promise<void>>;
