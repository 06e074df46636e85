import { fileSection, section } from '../../../cluster/remote/sections.ts';
import { lines, type Script, sh } from '../../../connection/script.ts';
import type { ShellStep } from '../../module.ts';
import { giveUp } from '../../steps.ts';
import { DRAFT_KEY, generateKey } from '../keys/generate.ts';
import { change, inTurn, type Sections } from '../programs.ts';
import { findUser } from './database.ts';
import type { KeyArgs, UserArgs } from './tools.ts';

export type UserKey = { ssh_key_file: string; ssh_fingerprint: string; ssh_public_key: string | null };

/** Sets `$key` from `$home`. */
function locate({ ssh_key_file, ssh_key_type }: KeyArgs): Script {
  const file = ssh_key_file ?? `.ssh/id_${ssh_key_type}`;
  return file.startsWith('/') ? sh`key=${file}` : sh`key=$home/${file.replace(/^~\//, '')}`;
}

export function keySections(args: KeyArgs): Script {
  return lines([
    sh`${locate(args)}; if [ -e "$key" ] || [ -e "$key.pub" ]; then`,
    section('key', sh`printf %s "$key"`),
    section('fingerprint', sh`ssh-keygen -l -f "$key"`),
    fileSection('public key', sh`"$key.pub"`),
    sh`fi`,
  ]);
}

export function parseKey(sections: Sections): UserKey | undefined {
  const file = sections.get('key');
  if (file === undefined) return undefined;
  const ssh_fingerprint = sections.get('fingerprint')?.trim() ?? '';
  return { ssh_key_file: file, ssh_fingerprint, ssh_public_key: sections.get('public key')?.trim() ?? null };
}

export function keyStep(args: UserArgs): ShellStep {
  const { name, ssh_key_file, ssh_key_type: type, ssh_key_bits: bits, ssh_key_passphrase: passphrase } = args;
  const owner = `${name}:`;
  const prepare = lines([
    findUser(name, args.local),
    !ssh_key_file?.startsWith('/') && sh`[ -d "$home" ] || ${giveUp(`The home of ${name} does not exist.`)}`,
    locate(args),
    sh`folder=$(dirname -- "$key"); [ -e "$folder" ] || { mkdir -m 700 "$folder" && chown -h ${owner} "$folder"; } || exit`,
  ]);
  const comment = args.ssh_key_comment ?? sh`"ansible-generated on $(uname -n)"`;
  const handOver = inTurn([sh`chown -h ${owner} ${DRAFT_KEY} ${DRAFT_KEY}.pub`]);
  const generate = generateKey({ type, bits, comment, passphrase }, handOver);
  return change(`make an SSH key for ${name}`, lines([prepare, generate]));
}
