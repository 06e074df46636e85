import { lines, type Script, sh } from '../../../connection/script.ts';
import { flags, inTurn } from '../programs.ts';

interface NewKey {
  type: string;
  bits: number | undefined;
  comment: Script | string;
  passphrase: string | undefined;
}

/** The private key and its `.pub`, while they are in a folder of their own beside their place. */
export const DRAFT_KEY = sh`"$t/key"`;

/** With no terminal and no other way to ask, ssh-keygen reads the passphrase from printf, which is part of the shell. */
export function keygen(words: Script, passphrase = ''): Script {
  if (!passphrase) return sh`ssh-keygen -P '' -N '' ${words}`;
  return sh`printf '%s\n' ${passphrase} ${passphrase} | SSH_ASKPASS_REQUIRE=never DISPLAY= setsid ssh-keygen ${words}`;
}

/** Makes a pair at `$key`. `finish` may work on DRAFT_KEY before it replaces an older pair. */
export function generateKey({ type, bits, comment, passphrase }: NewKey, finish: Script): Script {
  const options = flags({ '-t': type, '-b': bits || undefined });
  return lines([
    sh`t=$(mktemp -d "$(dirname -- "$key")/.baton.XXXXXX") || exit`,
    sh`trap 'rm -rf -- "$t"' EXIT; trap 'exit 1' HUP INT TERM PIPE`,
    inTurn([keygen(sh`-q ${options} -C ${comment} -f ${DRAFT_KEY}`, passphrase)]),
    finish,
    sh`mv -fT -- ${DRAFT_KEY} "$key" && mv -fT -- ${DRAFT_KEY}.pub "$key.pub"`,
  ]);
}
