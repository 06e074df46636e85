import { InputError } from '../../../source/errors.ts';
import type { Mode } from '../../files/mode.ts';
import { readFile } from '../../files/read.ts';
import type { FileState } from '../../files/write.ts';
import type { ShellModule } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { download, isUrl, shown } from '../download.ts';
import { isArmoured, requireKeys } from '../keys/openpgp.ts';
import { unlessForeseen } from '../keys/sources.ts';
import { keepPasswords } from '../passwords.ts';
import { saveSteps } from '../settings-file.ts';

type Field = string | number | boolean | string[];

interface Args extends Record<string, Field | undefined> {
  name: string;
  state: 'present' | 'absent';
  mode: Mode;
  signed_by?: string;
}

interface State {
  sources: FileState;
  /** The places for a downloaded key: armoured, and not. */
  keyFiles: [FileState, FileState];
  key: Buffer | undefined;
}

const SPELLINGS: Record<string, string> = { name: 'X-Repolib-Name', uris: 'URIs' };

function slugOf(name: string): string {
  const slug = name
    .toLowerCase()
    .replace(/[_\s]+/g, '-')
    .replace(/[^a-z\d-]/g, '');
  if (!slug) throw new InputError('name needs a letter or a digit, since the file is named after it.');
  return slug;
}

function formatField(option: string, value: Field): string {
  const label = SPELLINGS[option] ?? option.replaceAll('_', '-').replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  const text = typeof value === 'boolean' ? (value ? 'yes' : 'no') : [value].flat().join(' ').trim();
  if (!text.includes('\n')) return `${label}: ${text}\n`;
  // An empty line would end the entry.
  return `${label}:\n${text
    .split('\n')
    .map((line) => `    ${line.trim() || '.'}\n`)
    .join('')}`;
}

export const deb822Repository: ShellModule<Args, State> = {
  async probe({ name, state, signed_by = '', uris }, task) {
    const slug = slugOf(name);
    const read = (path: string) => readFile(task.shell, `/etc/apt/${path}`);
    const [sources, armoured, binary, key] = await Promise.all([
      read(`sources.list.d/${slug}.sources`),
      read(`keyrings/${slug}.asc`),
      read(`keyrings/${slug}.gpg`),
      state === 'present' && isUrl(signed_by) ? unlessForeseen(download(signed_by, task), task) : undefined,
    ]);
    keepPasswords(`${uris} ${sources.bytes}`, task);
    if (key) requireKeys(key, shown(signed_by));
    return { sources, keyFiles: [armoured, binary], key };
  },

  decide({ state, mode, ...fields }, { sources, keyFiles, key }) {
    const dest = sources.path;
    if (state === 'absent') {
      const steps = [sources, ...keyFiles].flatMap((file) => saveSteps(file, ''));
      return { steps, result: { repo: null, dest, key_filename: keyFiles[1].path } };
    }
    const { signed_by = '' } = fields;
    if (!key && isUrl(signed_by)) return { steps: [blocked(`write ${dest}`, 'Its key could not be read.')] };
    const keyFile = key && keyFiles[isArmoured(key) ? 0 : 1];
    const repo = Object.entries({ ...fields, ...(keyFile && { signed_by: keyFile.path }) })
      .sort(([left], [right]) => (left < right ? -1 : 1))
      .map(([option, value]) => formatField(option, value as Field))
      .join('');
    const steps = [
      ...(keyFile ? saveSteps(keyFile, key, { mode: '0644' }) : []),
      ...saveSteps(sources, repo, { mode }),
    ];
    return {
      steps,
      result: { repo, dest, key_filename: keyFile?.path ?? (signed_by.startsWith('/') ? signed_by : null) },
    };
  },
};
