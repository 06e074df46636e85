import { type Script, sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';
import { APK } from './installed.ts';
import { type Manager, moduleOf, type Printed } from './manager.ts';
import { flags, isRemoval, namesOf, type PackageState } from './names.ts';
import { type Changes, namesIn, type Operation, outputOf } from './operation.ts';

interface Args {
  name?: string[];
  state: PackageState;
  repository?: string[];
  no_cache: boolean;
  update_cache: boolean;
  upgrade: boolean;
  available: boolean;
  world: string;
}

/** Without a version or a repository's tag. */
const bare = (text: string) => text.replace(/[@<>=~].*/, '');

function command({ repository = [], no_cache }: Args): Script {
  const only = repository.length > 0 ? ['--repositories-file', '/dev/null'] : [];
  return sh`apk ${flags({ '--no-cache': no_cache })} ${only} ${repository.flatMap((url) => ['--repository', url])}`;
}

function parseSimulation(printed: string): Changes {
  const changes: Changes = { removed: [], added: [] };
  for (const [, verb, name = '', version = '', next] of printed.matchAll(
    /^\( *\d+\/\d+\) (\w+) (\S+) \((\S+)(?: -> (\S+))?\)/gm,
  )) {
    changes[verb === 'Installing' ? 'added' : 'removed'].push({ name, version });
    if (next) changes.added.push({ name, version: next });
  }
  return changes;
}

/** `isCertain`: it changes the list of wanted packages, even if it installs none. */
function transaction(summary: string, words: string[], args: Args, isCertain = false): Operation {
  return {
    summary,
    script: sh`${command(args)} ${words}`,
    rehearsal: { script: sh`${command(args)} --simulate ${words}`, parse: parseSimulation },
    database: APK,
    report: (reply, changes) => ({
      ...(isCertain && { unchanged: false }),
      result: { ...outputOf(reply), packages: namesIn(changes) },
    }),
  };
}

function work(args: Args, printed: Printed, isIndexStale: boolean): Operation | false {
  const names = namesOf(args);
  const installed = new Set(APK.parse(printed.installed ?? '').map(({ name }) => name));
  const world = printed.world?.split(/\s+/) ?? [];
  const outdated = APK.parse(printed.outdated?.replace(/ .*/g, '') ?? '').map(({ name }) => name);
  if (args.upgrade) {
    const isDue = isIndexStale || args.available || outdated.length > 0;
    return isDue && transaction('upgrade all packages', ['upgrade', ...flags({ '--available': args.available })], args);
  }
  const isWanted = (text: string) => world.some((entry) => entry === text || bare(entry) === text);
  if (isRemoval(args.state)) {
    const found = names.map(bare).filter((name) => installed.has(name) || isWanted(name));
    if (found.length === 0) return false;
    const step = transaction(`remove ${found.join(', ')}`, ['del', '--purge', ...found], args);
    // apk leaves what another package needs, and calls that success.
    const isGone = sh`left=$(apk info -v | sed 's/-[^-]*-r[0-9]*$//' | grep -xF ${found.flatMap((name) => ['-e', name])}) || exit 0
echo Other packages need $left. >&2; exit 1`;
    return { ...step, script: sh`${step.script} || exit; ${isGone}` };
  }
  const isLatest = args.state === 'latest';
  const due = names.filter((text) => !isWanted(text) || (isLatest && (isIndexStale || outdated.includes(bare(text)))));
  const isNew = due.some((text) => !isWanted(text) && !text.endsWith('.apk'));
  return (
    due.length > 0 &&
    transaction(`install ${due.join(', ')}`, ['add', ...flags({ '--upgrade': isLatest }), ...due], args, isNew)
  );
}

export const apkManager: Manager<Args> = {
  programs: ['apk'],

  queries(args) {
    if (args.upgrade && namesOf(args).length > 0) throw new InputError('Give either name or upgrade, not both.');
    return {
      installed: isRemoval(args.state) && APK.list,
      world: sh`cat -- ${args.world}`,
      outdated: (args.upgrade || args.state === 'latest') && sh`${command(args)} version -l '<'`,
    };
  },

  plan(args, printed, check) {
    const isIncidental = args.upgrade || namesOf(args).length > 0;
    const refresh = { summary: 'refresh the package index', script: sh`${command(args)} update`, isIncidental };
    const steps = [args.update_cache && refresh, work(args, printed, args.update_cache && !check)];
    return { steps: steps.filter((step) => step !== false) };
  },
};

export const apk = moduleOf(apkManager);
