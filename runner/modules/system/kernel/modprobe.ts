import { section, wordsOf } from '../../../cluster/remote/sections.ts';
import { sh } from '../../../connection/script.ts';
import { splitWords } from '../../../connection/words.ts';
import { type EditedFile, editSteps, probeEdit } from '../../files/edit.ts';
import { joinLines, splitLines } from '../../files/text.ts';
import type { ShellModule, ShellStep } from '../../module.ts';
import { change, given, inspect, linesOf, settingsDiff } from '../programs.ts';

interface Args {
  name: string;
  state: 'present' | 'absent';
  params: string;
  persistent: 'disabled' | 'present' | 'absent';
}

/** The files of one folder that may name the module. The first is the module's own. */
type Files = EditedFile[];

interface State {
  isLoaded: boolean;
  lists: Files;
  options: Files;
}

const LISTS = '/etc/modules-load.d';
const OPTIONS = '/etc/modprobe.d';

/** The kernel makes no difference between `-` and `_`. */
const patternOf = (name: string) => name.replaceAll('.', '\\.').replace(/[-_]/g, '[-_]');

const matching = (files: Files, pattern: RegExp) =>
  files.flatMap(({ text }) => splitLines(text).filter((line) => pattern.test(line.text)));

/** Turns the lines that match into comments, and adds others to the module's own file. */
function replaceLines(files: Files, pattern: RegExp, added: string[]): ShellStep[] {
  return files.flatMap((file, index) => {
    const kept = splitLines(file.text).map((line) =>
      pattern.test(line.text) ? { ...line, text: `#${line.text}` } : line,
    );
    const isRewritten = index === 0 && added.length > 0;
    const others = splitLines(file.text).filter((line) => !pattern.test(line.text));
    const text = joinLines(isRewritten ? [...others, ...added.map((text) => ({ text }))] : kept);
    return text === file.text ? [] : editSteps(file, text, { parents: {} });
  });
}

function persistenceSteps({ name, params, persistent }: Args, { lists, options }: State): ShellStep[] {
  const listing = new RegExp(`^\\s*${patternOf(name)}\\s*(?:[#;]|$)`);
  const option = new RegExp(`^\\s*options\\s+${patternOf(name)}\\s`);
  if (persistent !== 'present') return [...replaceLines(lists, listing, []), ...replaceLines(options, option, [])];
  const wanted = params.match(/(?:"[^"]*"|\S)+/g) ?? [];
  const present = matching(options, option).flatMap(({ text }) => wordsOf(text.replace(/#.*/, '')).slice(2));
  const isSet = String(present.sort()) === String(wordsOf(params).sort());
  return [
    ...(matching(lists, listing).length > 0 ? [] : replaceLines(lists, listing, [name])),
    ...(isSet
      ? []
      : replaceLines(
          options,
          option,
          wanted.map((param) => `options ${name} ${param}`),
        )),
  ];
}

export const modprobe: ShellModule<Args, State> = {
  async probe({ name, persistent }, { shell }) {
    const pattern = patternOf(name);
    const folders = persistent === 'disabled' ? [] : [LISTS, OPTIONS];
    const sections = await inspect(shell, [
      sh`read -r release </proc/sys/kernel/osrelease`,
      section(
        'loaded',
        sh`grep -s -e ${`^${pattern} `} -e ${`/${pattern}\\.ko$`} /proc/modules "/lib/modules/$release/modules.builtin"`,
      ),
      ...folders.map((folder) => section(folder, sh`grep -ls -e ${pattern} ${folder}/*.conf`)),
    ]);
    const read = async (folder: string) => {
      const paths = [`${folder}/${name}.conf`, ...linesOf(sections.get(folder))];
      const files = await Promise.all([...new Set(paths)].map((path) => probeEdit(shell, path)));
      // Two names may lead to one file.
      return [...new Map(files.map((file) => [file.path, file])).values()];
    };
    const [lists = [], options = []] = await Promise.all(folders.map(read));
    return { isLoaded: !!sections.get('loaded'), lists, options };
  },

  decide(args, state) {
    const { name, params } = args;
    const loaded = args.state === 'present';
    const diff = settingsDiff(`the kernel module ${name}`, { loaded: state.isLoaded }, { loaded });
    const script = loaded ? sh`modprobe ${name} ${splitWords(params)}` : sh`modprobe -r ${name}`;
    const steps = given([
      loaded !== state.isLoaded && change(`${loaded ? 'load' : 'unload'} ${name}`, script, diff),
      ...persistenceSteps(args, state),
    ]);
    return { steps, result: { name, params, state: args.state } };
  },
};
