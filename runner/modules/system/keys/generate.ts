import { lines, type Script, sh } from '../../../connection/script.ts';
import type { ShellStep } from '../../module.ts';
import { change, flags, inTurn } from '../programs.ts';

interface NewKey {
  type: string;
  bits: number | undefined;
  comment: Script | string;
  passphrase: string | undefined;
}

/** The private key and its `.pub`, while they are in a folder of their own beside their place. */
export const DRAFT_KEY = sh`"$t/key"`;

/** Makes a pair at `$key`, which `locate` sets. `finish` may work on DRAFT_KEY before it replaces an older pair. */
export function generateKey(summary: string, locate: Script, key: NewKey, finish: Script): ShellStep {
  const { type, bits, comment, passphrase } = key;
  const keygen = sh`ssh-keygen -q ${flags({ '-t': type, '-b': bits || undefined })} -C ${comment} -f ${DRAFT_KEY}`;
  const script = lines([
    locate,
    sh`t=$(mktemp -d "$(dirname -- "$key")/.baton.XXXXXX") || exit`,
    sh`trap 'rm -rf -- "$t"' EXIT; trap 'exit 1' HUP INT TERM PIPE`,
    // With no terminal and no other way to ask, ssh-keygen reads the passphrase from its input.
    inTurn([passphrase ? sh`SSH_ASKPASS_REQUIRE=never DISPLAY= setsid ${keygen}` : sh`${keygen} -N ''`]),
    finish,
    sh`mv -fT -- ${DRAFT_KEY} "$key" && mv -fT -- ${DRAFT_KEY}.pub "$key.pub"`,
  ]);
  return { ...change(summary, script), stdin: passphrase && `${passphrase}\n${passphrase}\n` };
}
