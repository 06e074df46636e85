import { fileSection, section } from '../../../cluster/remote/sections.ts';
import { sh } from '../../../connection/script.ts';
import { type EditedFile, editSteps, probeEdit } from '../../files/edit.ts';
import { joinLines, splitLines } from '../../files/text.ts';
import type { ShellModule } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { change, inspect, linesOf } from '../programs.ts';

interface Args {
  name: string[];
  state: 'present' | 'absent';
}

interface State {
  file: EditedFile;
  /** As `locale -a` spells them. */
  built: Set<string>;
  /** Each locale that can be built, with its character set. */
  supported: Map<string, string>;
}

/** glibc writes the character set of a name in lower case, without dashes. */
const normalised = (name: string) => name.replace(/\.[^@]*/, (set) => set.toLowerCase().replaceAll('-', ''));

const entryIn = (line: string) => /^#? *([\w.@-]+) +([\w-]+) *$/.exec(line)?.slice(1) as [string, string] | undefined;

function edit(text: string, names: string[], isWanted: boolean, supported: State['supported']): string {
  const unlisted = new Set(isWanted ? names.filter((name) => supported.has(name)) : []);
  const lines = splitLines(text).map((line) => {
    const entry = entryIn(line.text);
    if (!entry || !names.some((name) => normalised(name) === normalised(entry[0]))) return line;
    unlisted.delete(entry[0]);
    return { ...line, text: `${isWanted ? '' : '# '}${entry.join(' ')}` };
  });
  return joinLines([...lines, ...Array.from(unlisted, (name) => ({ text: `${name} ${supported.get(name)}` }))]);
}

export const localeGen: ShellModule<Args, State> = {
  async probe(_, { shell }) {
    const [file, sections] = await Promise.all([
      probeEdit(shell, '/etc/locale.gen'),
      inspect(shell, [section('built', sh`locale -a`), fileSection('supported', '/usr/share/i18n/SUPPORTED')]),
    ]);
    const supported = new Map(linesOf(sections.get('supported')).map((line) => entryIn(line) ?? ['', '']));
    return { file, built: new Set(linesOf(sections.get('built')).map(normalised)), supported };
  },

  decide({ name: names, state }, { file, built, supported }) {
    const isWanted = state === 'present';
    const result = { name: names, mechanism: 'glibc', ubuntu_mode: false };
    const summary = `${isWanted ? 'build' : 'remove'} ${names.join(', ')}`;
    if (!file.inode)
      return { steps: [blocked(summary, '/etc/locale.gen does not exist. Install the locales package.')] };
    const unknown = names.find((name) => !supported.has(name) && !built.has(normalised(name)));
    if (unknown) return { steps: [], failure: `The locale ${unknown} is not in /usr/share/i18n/SUPPORTED.` };
    if (names.every((name) => built.has(normalised(name)) === isWanted)) return { steps: [], result };
    const text = edit(file.text, names, isWanted, supported);
    return { steps: [...editSteps(file, text, {}), change(summary, sh`locale-gen`)], result };
  },
};
