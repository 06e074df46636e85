import { sh } from '../../../connection/script.ts';
import { InputError, TaskError } from '../../../source/errors.ts';
import { expanded } from '../../expand.ts';
import { readFile } from '../../files/read.ts';
import type { FileState } from '../../files/write.ts';
import type { ShellModule, TaskContext } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { query } from '../manager.ts';
import { saveSteps } from '../settings-file.ts';
import { armour, hasId, type Key, parseKeyId, parseKeys, requireKeys } from './openpgp.ts';
import { keyFromServer, keysAt, unlessForeseen } from './sources.ts';

interface Args {
  id?: string;
  data?: string;
  file?: string;
  url?: string;
  keyserver?: string;
  keyring?: string;
  state: 'present' | 'absent';
  validate_certs: boolean;
}

interface State {
  /** Undefined if check mode could not get the key. */
  id: string | undefined;
  trusted: Key[];
  /** The keys to add. */
  offered: Key[] | undefined;
  /** The keyrings that change. */
  keyrings: FileState[];
}

const LEGACY = '/etc/apt/trusted.gpg';

async function readKeyrings({ keyring }: Args, task: TaskContext) {
  const paths = keyring ? expanded(keyring) : sh`${LEGACY} ${LEGACY}.d/*.gpg ${LEGACY}.d/*.asc`;
  const { head, printed } = await query(
    sh`command -v apt-key; for f in ${paths}; do [ ! -f "$f" ] || { printf '\0%s\0' "$f"; base64 <"$f" || exit; }; done`,
    task,
  );
  const keyrings = Object.entries(printed).map(([path, text = '']) => {
    return { path, keys: parseKeys(Buffer.from(text, 'base64')) ?? [] };
  });
  return { hasAptKey: head !== '', keyrings };
}

async function offeredKeys(args: Args, id: string | undefined, task: TaskContext): Promise<Key[]> {
  const { data, keyserver, validate_certs } = args;
  const source = args.url || args.file;
  if (data) return requireKeys(Buffer.from(data), 'data');
  if (source) return keysAt(source, task, validate_certs);
  if (keyserver && id) return [await keyFromServer(keyserver, id, task, validate_certs)];
  throw new InputError('apt_key needs data, file or url, or else keyserver and id.');
}

function saveKeyring(file: FileState, change: (keys: Key[]) => Key[], summary: string) {
  const present = parseKeys(file.bytes ?? Buffer.alloc(0));
  if (!present) throw new TaskError(`${file.path} is not a keyring that apt can read.`);
  const keys = change(present);
  const content = file.path.endsWith('.asc') && keys[0] ? armour(keys) : Buffer.concat(keys.map(({ bytes }) => bytes));
  const listed = (some: Key[]) => some.map(({ fingerprints }) => `${fingerprints[0]}\n`).join('');
  const diff = { path: file.path, before: listed(present), after: listed(keys) };
  // apt reads keyrings as a user of its own.
  return saveSteps(file, content, file.inode ? {} : { mode: '0644' }).map((step) => ({ ...step, summary, diff }));
}

export const aptKey: ShellModule<Args, State> = {
  async probe(args, task) {
    if ([args.data, args.file, args.url, args.keyserver].filter(Boolean).length > 1)
      throw new InputError('Give only one of data, file, url and keyserver.');
    const given = args.id ? parseKeyId(args.id) : undefined;
    if (args.id && !given) throw new InputError(`"${args.id}" is not the ID or the fingerprint of a key.`);
    const { hasAptKey, keyrings } = await readKeyrings(args, task);
    const trusted = keyrings.flatMap(({ keys }) => keys);
    const isNeeded = !given || (args.state === 'present' && !trusted.some((key) => hasId(key, given)));
    const offered = isNeeded ? await unlessForeseen(offeredKeys(args, given, task), task) : undefined;
    const id = given ?? offered?.[0]?.fingerprints[0]?.slice(-16);
    const holders = keyrings.filter(({ keys }) => id && keys.some((key) => hasId(key, id))).map(({ path }) => path);
    // The apt that lost apt-key no longer reads its keyring.
    const target = args.keyring || (hasAptKey ? LEGACY : `${LEGACY}.d/${id?.slice(-16)}.gpg`);
    const paths = args.state === 'absent' ? holders : holders.length > 0 ? [] : [target];
    return { id, trusted, offered, keyrings: await Promise.all(paths.map((path) => readFile(task.shell, path))) };
  },

  decide({ state }, { id, trusted, offered, keyrings }) {
    if (!id) return { steps: [blocked(`${state === 'absent' ? 'remove' : 'add'} the key`, 'It could not be read.')] };
    const ids = (keys: Key[]) => keys.flatMap(({ fingerprints }) => fingerprints.map((each) => each.slice(-16)));
    const result = { id, key_id: id, fp: id.slice(-16), short_id: id.slice(-8), before: ids(trusted) };
    if (keyrings.length === 0) return { steps: [], result };
    if (state === 'present' && offered && !offered.some((key) => hasId(key, id)))
      return { steps: [], failure: `The key is not ${id} but ${offered[0]?.fingerprints[0]}, so it was not added.` };
    const change = (keys: Key[]) =>
      state === 'absent' ? keys.filter((key) => !hasId(key, id)) : [...keys, ...(offered ?? [])];
    const summary = `${state === 'absent' ? 'remove' : 'add'} the key ${id}`;
    if (state === 'present' && !offered) return { steps: [blocked(summary, 'It could not be read.')], result };
    const steps = keyrings.flatMap((file) => saveKeyring(file, change, summary));
    return { steps, result: { ...result, after: ids(change(trusted)) } };
  },
};
