import { findKeys, formatEntry, type KnownKey } from '../../../connection/ssh/known-hosts.ts';
import { InputError } from '../../../source/errors.ts';
import { type EditedFile, editSteps, probeEdit } from '../../files/edit.ts';
import { joinLines, splitLines } from '../../files/text.ts';
import type { ShellModule } from '../../module.ts';

interface Args {
  name: string;
  key?: string;
  path: string;
  hash_host: boolean;
  state: 'present' | 'absent';
}

interface State {
  file: EditedFile;
  /** The task's key, and the line that would be added for it. A hashed name has a random salt. */
  wanted: (KnownKey & { text: string }) | undefined;
}

function parseWanted({ name, key = '', hash_host, state }: Args): State['wanted'] {
  const text = key.replace(/^#.*/gm, '').trim();
  if (!text && state === 'absent') return undefined;
  const [found] = findKeys('', text, name.toLowerCase());
  if (!found || text.includes('\n') || !found.key.includes(found.type, 4)) {
    throw new InputError(`key must be one line of a known_hosts file, for ${name}.`, {
      remedy: `Write it as "${name} TYPE KEY", as ssh-keyscan prints it.`,
    });
  }
  if (!hash_host) return { ...found, text };
  const hashed = formatEntry(name.toLowerCase(), found.key, true).trimEnd();
  return { ...found, text: found.marker ? `${found.marker} ${hashed}` : hashed };
}

/** The names on a line. All hashes that match count as one. */
const hostsIn = (line = '') => /^\s*(?:@\S+\s+)?(\||\S+)/.exec(line)?.[1];

function edit({ name, state }: Args, { file, wanted }: State): string {
  const lines = splitLines(file.text);
  const known = findKeys(file.path, file.text, name.toLowerCase());
  // As with ssh-keygen -R, an authority or a revocation goes only when it is named.
  const rivals = known.filter(({ marker, type }) => marker === wanted?.marker && type === (wanted?.type ?? type));
  const twins = rivals.filter(({ key }) => !wanted || key.equals(wanted.key));
  const without = (keys: KnownKey[]) => lines.filter((_, index) => !keys.some(({ line }) => line === index + 1));
  if (state === 'absent' || !wanted) return joinLines(without(twins));
  if (twins.some(({ line }) => hostsIn(lines[line - 1]?.text) === hostsIn(wanted.text))) return file.text;
  // A host may have many revoked keys, and many authorities.
  return joinLines([...without(wanted.marker ? twins : rivals), { text: wanted.text }], file.text);
}

export const knownHosts: ShellModule<Args, State> = {
  probe: async (args, { shell }) => ({ wanted: parseWanted(args), file: await probeEdit(shell, args.path) }),

  decide(args, state) {
    const { file } = state;
    const text = edit(args, state);
    return {
      steps: text === file.text ? [] : editSteps(file, text, {}),
      result: { ...args, key: args.key ?? null, path: file.path },
    };
  },
};
