import { lines, type Script, sh } from '../../connection/script.ts';
import { splitWords } from '../../connection/words.ts';
import { InputError } from '../../source/errors.ts';
import { isUrl, shown } from './download.ts';
import { PACMAN } from './installed.ts';
import { type Manager, moduleOf, type Printed } from './manager.ts';
import { flags, isRemoval, namesOf, type PackageState } from './names.ts';
import { namesIn, type Operation, outputOf } from './operation.ts';

interface Args {
  name?: string[];
  state: PackageState;
  executable: string;
  force: boolean;
  remove_nosave: boolean;
  extra_args: string;
  update_cache?: boolean;
  update_cache_extra_args: string;
  upgrade?: boolean;
  upgrade_extra_args: string;
  reason?: 'dependency' | 'explicit';
  reason_for: 'all' | 'new';
}

const isFile = (text: string) => isUrl(text) || /\.pkg\.tar(?:\.\w+)?$/.test(text);
const command = ({ executable }: Args) => sh`LC_ALL=C ${executable} --noconfirm`;

function pairs(printed = ''): [string, string][] {
  return Array.from(printed.matchAll(/^(\S+) (\S+)(?: -> \S+)?$/gm), ([, left = '', right = '']) => [left, right]);
}

/** Each run is the flags of one call, with its targets. */
function transaction(summary: string, runs: [Script, string[]][], args: Args, printed: Printed): Operation {
  const installed = new Map(pairs(printed.installed));
  const script = (more: Script) =>
    lines(runs.map(([words, targets]) => sh`${command(args)} ${words} ${more} -- ${targets} || exit`));
  const parse = (text: string) => {
    const listed = pairs(text).map(([name, version]) => ({ name, version }));
    const removed = listed.flatMap(({ name }) =>
      installed.has(name) ? { name, version: installed.get(name) ?? '' } : [],
    );
    return { removed, added: isRemoval(args.state) ? [] : listed };
  };
  return {
    summary,
    script: script(sh`--noprogressbar ${flags({ '--nosave': isRemoval(args.state) && args.remove_nosave })}`),
    rehearsal: { script: script(sh`--print --print-format '%n %v'`), parse },
    database: PACMAN,
    report: (reply, changes) => ({
      result: {
        ...outputOf(reply),
        packages: isRemoval(args.state)
          ? changes.removed.map(({ name, version }) => `${name}-${version}`)
          : namesIn(changes),
      },
    }),
  };
}

/** Records why the packages are there: of those that are new, or of all. */
function marking(args: Args, names: string[], printed: Printed): Operation | false {
  const installed = new Map(pairs(printed.installed));
  const explicit = new Set(printed.explicit?.split('\n'));
  const isExplicit = args.reason === 'explicit';
  const marked = names.filter(
    (name) => !installed.has(name) || (args.reason_for === 'all' && explicit.has(name) !== isExplicit),
  );
  const script = sh`${command(args)} --database ${isExplicit ? '--asexplicit' : '--asdeps'} -- ${marked}`;
  return !!args.reason && marked.length > 0 && { summary: `mark ${marked.join(', ')} as ${args.reason}`, script };
}

function work(args: Args, printed: Printed, isIndexStale: boolean): (Operation | false)[] {
  const installed = new Map(pairs(printed.installed));
  const outdated = new Map(pairs(printed.outdated));
  if (args.upgrade) {
    const words = sh`--sync --sysupgrade ${splitWords(args.upgrade_extra_args)}`;
    return [(isIndexStale || outdated.size > 0) && transaction('upgrade all packages', [[words, []]], args, printed)];
  }
  const groups = pairs(printed.groups);
  const names = namesOf(args).flatMap((text) => {
    const members = installed.has(text) ? [] : groups.filter(([group]) => group === text).map(([, name]) => name);
    return members.length > 0 ? members : text;
  });
  const inFiles = new Map(printed.files?.split('\n').map((line) => line.split('\t') as [string, string]));
  const nameOf = (text: string) => (isFile(text) ? inFiles.get(text)?.split(' ')[0] : text.split('/').at(-1)) ?? text;
  const extra = splitWords(args.extra_args);
  if (isRemoval(args.state)) {
    const found = names.map(nameOf).filter((name) => installed.has(name));
    const words = sh`--remove ${args.force ? ['--nodeps', '--nodeps'] : []} ${extra}`;
    return [found.length > 0 && transaction(`remove ${found.join(', ')}`, [[words, found]], args, printed)];
  }
  const isOutdated = (text: string) =>
    isFile(text)
      ? inFiles.get(text) !== `${nameOf(text)} ${installed.get(nameOf(text))}`
      : isIndexStale || outdated.has(nameOf(text));
  const due = names.filter((text) => !installed.has(nameOf(text)) || (args.state === 'latest' && isOutdated(text)));
  const runs: [Script, string[]][] = [
    [sh`--sync --needed ${extra}`, due.filter((text) => !isFile(text))],
    [sh`--upgrade --needed ${extra}`, due.filter(isFile)],
  ];
  const needed = runs.filter(([, targets]) => targets.length > 0);
  return [
    due.length > 0 && transaction(`install ${due.map(shown).join(', ')}`, needed, args, printed),
    marking(args, names.map(nameOf), printed),
  ];
}

function refresh(args: Args): Operation {
  const digest = sh`"$(${command(args)} --sync --list 2>/dev/null | cksum)"`;
  const words = [...flags({ '--refresh': args.force }), ...splitWords(args.update_cache_extra_args)];
  return {
    summary: 'refresh the package index',
    script: sh`b=${digest}; ${command(args)} --sync --refresh ${words} >&2 || exit; [ "$b" = ${digest} ] || echo new`,
    report({ stdout }) {
      const cache_updated = args.force || stdout.length > 0;
      return { unchanged: !cache_updated, result: { cache_updated } };
    },
  };
}

export const pacmanManager: Manager<Args> = {
  programs: ['pacman'],

  queries(args) {
    const names = namesOf(args);
    if (args.upgrade && names.length > 0) throw new InputError('Give either name or upgrade, not both.');
    const files = names.filter((text) => isFile(text) && !isUrl(text));
    return {
      installed: sh`pacman -Q`,
      groups: names.length > 0 && sh`pacman -Q -- ${names} >/dev/null 2>&1 || pacman -Sg -- ${names}`,
      files: files.length > 0 && sh`for f in ${files}; do n=$(pacman -Qp -- "$f") && printf '%s\t%s\n' "$f" "$n"; done`,
      outdated: (args.state === 'latest' || !!args.upgrade) && sh`pacman -Qu`,
      explicit: !!args.reason && sh`pacman -Qeq`,
    };
  },

  plan(args, printed, check) {
    const { update_cache = false } = args;
    const steps = [update_cache && refresh(args), ...work(args, printed, update_cache && !check)];
    const result = { packages: [], ...(update_cache && { cache_updated: true }) };
    return { steps: steps.filter((step) => step !== false), result };
  },
};

export const pacman = moduleOf(pacmanManager);
