import { posix } from 'node:path';
import { InputError } from '../../../source/errors.ts';
import { type EditedFile, probeEdit } from '../../files/edit.ts';
import type { Mode } from '../../files/mode.ts';
import type { ShellModule } from '../../module.ts';
import { passwordsIn } from '../passwords.ts';
import { saveEdit } from '../settings-file.ts';
import { formatSection, parseRepoFile } from './repo-file.ts';

type Setting = string | number | boolean | string[] | undefined;

interface Args extends Record<string, Setting> {
  name: string;
  state: 'present' | 'absent';
  reposdir: string;
  file?: string;
  description?: string;
  mode?: Mode;
  owner?: string;
  group?: string;
}

function formatSetting(key: string, value: Setting): string {
  if (typeof value === 'boolean') return value ? '1' : '0';
  return [value]
    .flat()
    .join(key === 'baseurl' || key === 'gpgkey' ? '\n' : ' ')
    .trim();
}

export const yumRepository: ShellModule<Args, EditedFile> = {
  async probe(args, { shell, keepSecret }) {
    if (args.state === 'present' && !(args.description && (args.baseurl ?? args.metalink ?? args.mirrorlist)))
      throw new InputError('state: present needs description, and one of baseurl, metalink and mirrorlist.');
    const file = await probeEdit(shell, posix.join(args.reposdir, `${args.file || args.name}.repo`));
    const known = [args, ...parseRepoFile(file.text).map(({ settings }) => settings)];
    for (const { password, proxy_password, ...rest } of known) {
      for (const secret of [password, proxy_password, ...passwordsIn(Object.values(rest).join(' '))]) {
        if (secret) keepSecret(String(secret));
      }
    }
    return file;
  },

  decide({ name, state, reposdir: _folder, file: _file, description, mode, owner, group, ...options }, file) {
    const given = Object.entries({ ...options, name: description }).map(([key, value]) => [
      key,
      formatSetting(key, value),
    ]);
    const wanted = state === 'present' ? formatSection(name, Object.fromEntries(given)) : '';
    const sections = parseRepoFile(file.text);
    const own = sections.find(({ id }) => id === name);
    const others = sections.filter(({ id }) => id !== name);
    const isAsWanted = (own ? formatSection(name, own.settings) : '') === wanted;
    const textOf = (some: typeof sections) => some.map(({ text }) => text).join('');
    const result = { repo: name, state };
    if (isAsWanted && !own) return { steps: [], result };
    const edited = wanted || others.some(({ id }) => id) ? textOf(others).replace(/[^\n]$/, '$&\n') + wanted : '';
    return { steps: saveEdit(file, isAsWanted ? file.text : edited, { mode, owner, group }), result };
  },
};
