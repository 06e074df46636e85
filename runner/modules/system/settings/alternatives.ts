import { existsSection, section } from '../../../cluster/remote/sections.ts';
import { sh } from '../../../connection/script.ts';
import type { ShellModule, ShellStep } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { change, flags, given, inspect, linesOf, settingsDiff } from '../programs.ts';

type Follower = { name: string; link: string | undefined; path: string };

interface Args {
  name: string;
  path?: string;
  family?: string;
  link?: string;
  priority?: number;
  state: 'present' | 'selected' | 'auto' | 'absent';
  subcommands?: Follower[];
}

interface Choice {
  path: string;
  family: string | undefined;
  priority: number;
  followers: Follower[];
}

interface State {
  isManual: boolean;
  link: string | undefined;
  current: string | undefined;
  choices: Choice[];
  pathExists: boolean;
}

const DEFAULT_PRIORITY = 50;

/** Reads `--display`, as dpkg and as chkconfig print it. Only dpkg's tells the links. */
function parseDisplay(text: string): Omit<State, 'pathExists'> {
  const links = new Map(
    Array.from(text.matchAll(/^ +(?:slave|follower) (\S+) is (.*)$/gm), ([, name, to]) => [name, to]),
  );
  const choices: Choice[] = [];
  for (const line of linesOf(text)) {
    const [, path, family, priority] = /^(\/.*) - (?:family (\S+) )?priority (-?\d+)$/.exec(line) ?? [];
    if (path) choices.push({ path, family, priority: Number(priority), followers: [] });
    const [, name, target] = /^ +(?:slave|follower) (\S+): (\/.*)$/.exec(line) ?? [];
    if (name && target) choices.at(-1)?.followers.push({ name, link: links.get(name), path: target });
  }
  return {
    isManual: /^\S+ - (?:status is )?manual/.test(text),
    link: /^ *link \S+ is (\/.*)$/m.exec(text)?.[1],
    current: /^ *link currently points to (.*)$/m.exec(text)?.[1],
    choices,
  };
}

function areSame(present: Follower[], wanted: Follower[]): boolean {
  const isThere = ({ name, link, path }: Follower) =>
    present.some((each) => each.name === name && each.path === path && (each.link ?? link) === link);
  return present.length === wanted.length && wanted.every(isThere);
}

function installStep(args: Args, path: string, state: State): ShellStep | undefined {
  const { name, family, subcommands, link = state.link } = args;
  const known = state.choices.find((choice) => choice.path === path);
  const { priority = known?.priority ?? DEFAULT_PRIORITY } = args;
  if (known?.priority === priority && (!subcommands || areSame(known.followers, subcommands))) return undefined;
  const summary = `install ${path} as an alternative for ${name}`;
  if (!state.pathExists) return blocked(summary, `${path} does not exist.`);
  if (!link) return blocked(summary, `The link of ${name} is not known. Give it with the option link.`);
  // Followers that are not repeated would be dropped.
  const followers = (subcommands ?? known?.followers ?? []).flatMap((each) =>
    each.link ? ['--slave', each.link, each.name, each.path] : [],
  );
  const script = sh`update-alternatives --install ${link} ${name} ${path} ${priority} ${flags({ '--family': family })} ${followers}`;
  return change(
    summary,
    script,
    settingsDiff(name, known ? { path, priority: known.priority } : {}, { path, priority }),
  );
}

function stepsOf(args: Args, state: State): (ShellStep | false | undefined)[] {
  const { name, path, family } = args;
  const { current, choices, isManual } = state;
  const run = (verb: string, ...words: string[]) => sh`update-alternatives ${verb} ${name} ${words}`;
  if (args.state === 'absent') {
    const known = choices.find((choice) => choice.path === path)?.path;
    return [
      !!known && change(`remove ${known} from ${name}`, run('--remove', known), settingsDiff(name, { path }, {})),
    ];
  }
  const install = !!path && installStep(args, path, state);
  if (args.state === 'auto') {
    const diff = settingsDiff(name, { mode: 'manual' }, { mode: 'auto' });
    return [install, isManual && change(`let priority choose ${name}`, run('--auto'), diff)];
  }
  const wanted = path ?? family ?? '';
  const isSelected = path ? current === path : choices.some((each) => each.path === current && each.family === family);
  const diff = settingsDiff(name, { selected: current }, { selected: wanted });
  return [
    install,
    args.state === 'selected' && !isSelected && change(`select ${wanted} for ${name}`, run('--set', wanted), diff),
  ];
}

export const alternatives: ShellModule<Args, State> = {
  async probe({ name, path }, { shell }) {
    const sections = await inspect(shell, [
      section('display', sh`update-alternatives --display ${name}`),
      !!path && existsSection('path', path),
    ]);
    return { ...parseDisplay(sections.get('display') ?? ''), pathExists: sections.has('path') };
  },

  decide: (args, state) => ({ steps: given(stepsOf(args, state)) }),
};
