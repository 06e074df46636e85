import { sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import type { Decision } from '../../module.ts';
import { type Manager, moduleOf, type Printed } from '../manager.ts';
import { flags, isPattern, namesOf } from '../names.ts';
import { type Operation, outputOf } from '../operation.ts';
import { APT_GET, type AptGetOptions, aptGet, INDEX_STAMP, refresh } from './apt-get.ts';
import { debQuery, installDebs } from './deb.ts';
import { installWords, parseWish, readWishes, type Wish, wishQueries } from './wishes.ts';

interface Args extends AptGetOptions {
  name?: string[];
  deb?: string;
  state: 'present' | 'latest' | 'absent' | 'build-dep' | 'fixed';
  upgrade: string | boolean;
  update_cache?: boolean;
  cache_valid_time: number;
  only_upgrade: boolean;
  autoclean: boolean;
  clean: boolean;
}

/** The options, sorted into the three kinds of work. */
function requestOf(args: Args): { wishes: Wish[]; files: string[]; upgrade: string[] | undefined } {
  const names = namesOf(args);
  const isEverything = args.state === 'latest' && names.includes('*');
  const mode = isEverything ? 'safe' : String(args.upgrade);
  const upgrade = /^(?:dist|full)$/.test(mode) ? ['dist-upgrade'] : ['upgrade', '--with-new-pkgs'];
  const isFile = (name: string) => /\/.*\.deb$/.test(name);
  const request = {
    wishes: names.filter((name) => !isFile(name) && !(isEverything && name === '*')).map(parseWish),
    files: [...names.filter(isFile), ...(args.deb ? [args.deb] : [])],
    upgrade: /^(?:no|false)$/i.test(mode) ? undefined : upgrade,
  };
  if (request.upgrade && request.wishes.length + request.files.length > 0)
    throw new InputError('Upgrading everything and naming packages take a task each.');
  if (request.files.length > 0 && args.state !== 'present')
    throw new InputError('A .deb file goes only with state: present.');

  return request;
}

function refreshing(args: Args, printed: Printed, check: boolean, isAlone: boolean): Decision<Operation> {
  const [stamp = 0, now = 0, hasIndex] = (printed.stamp ?? '').split('\n').map(Number);
  const isFresh = hasIndex && now - stamp < args.cache_valid_time;
  const isDue = Boolean(args.update_cache || args.cache_valid_time) && !isFresh;
  const step: Operation = {
    ...refresh(args),
    isIncidental: !isAlone,
    report({ stdout }) {
      const [before, after = ''] = stdout.toString().split('\n');
      const result = { cache_updated: before !== after, cache_update_time: Number.parseInt(after, 10) };
      return { unchanged: !isAlone || before === after, result };
    },
  };
  return { steps: isDue ? [step] : [], result: { cache_updated: isDue && check, cache_update_time: stamp } };
}

function removal(args: Args, wishes: Wish[], printed: Printed): Operation[] {
  const found = wishes
    .flatMap(readWishes(printed).onHost)
    .filter((each) => args.purge || each.partly !== 'config-files');
  if (found.length === 0) return [];
  const words = found.map(({ name, arch }) => (arch === 'all' ? name : `${name}:${arch}`));
  const verb = args.purge ? 'purge' : 'remove';
  return [aptGet(`${verb} ${found.map(({ name }) => name).join(', ')}`, sh`${verb} ${words}`, args)];
}

function installation(args: Args, wishes: Wish[], printed: Printed, isIndexStale: boolean): Operation[] {
  const { state, only_upgrade } = args;
  const { onHost, isMet, isOutdated, automatic } = readWishes(printed);
  const isDue = (wish: Wish) => {
    if (state === 'build-dep') return true;
    if (only_upgrade && onHost(wish).length === 0) return false;
    if (isIndexStale && (state === 'latest' || isPattern(wish.name))) return true;
    return !isMet(wish) || (state === 'latest' && !wish.version && isOutdated(wish));
  };
  const due = wishes.filter(isDue);
  const { words, before } = installWords(due, args.default_release);
  const more = flags({
    '--only-upgrade': only_upgrade,
    '--fix-broken': state === 'fixed',
    '--no-upgrade':
      state === 'present' && due.some(({ text }) => isPattern(text)) && !/[=/]/.test(namesOf(args).join()),
  });
  const verb = { 'build-dep': 'install what it takes to build', latest: 'upgrade' }[state as string] ?? 'install';
  const command = sh`${state === 'build-dep' ? state : 'install'} ${more} ${words}`;
  const install = aptGet(`${verb} ${due.map(({ text }) => text).join(', ')}`, command, args, before);
  // Otherwise a later autoremove would take a package that the playbook asks for.
  const kept = state === 'build-dep' ? [] : automatic.filter((name) => onHost(parseWish(name)).length > 0);
  const keep = { summary: `keep ${kept.join(', ')}`, script: sh`apt-mark manual ${kept}`, isIncidental: true };
  return [...(kept.length > 0 ? [keep] : []), ...(due.length > 0 ? [install] : [])];
}

/** The work that takes no names. */
function upkeep(args: Args, upgrade: string[] | undefined): Operation[] {
  if (upgrade) {
    const report: Operation['report'] = (reply) => ({ result: { ...outputOf(reply), msg: reply.stdout.toString() } });
    return [{ ...aptGet('upgrade all packages', sh`${upgrade}`, args), report }];
  }
  const autoclean: Operation = {
    summary: 'delete the downloads that are out of date',
    script: sh`${APT_GET} autoclean`,
    rehearsal: {
      script: sh`${APT_GET} -s autoclean`,
      parse: (text) => ({
        removed: Array.from(text.matchAll(/^Del (\S+) (\S+)/gm), ([, name = '', version = '']) => ({ name, version })),
        added: [],
      }),
    },
    report: (reply) => ({ unchanged: !/^Del /m.test(reply.stdout.toString()), result: outputOf(reply) }),
  };
  return [
    args.state === 'fixed' && aptGet('mend broken dependencies', sh`install --fix-broken`, args),
    args.autoclean && autoclean,
    args.autoremove && aptGet('remove unused packages', sh`autoremove ${flags({ '--purge': args.purge })}`, args),
  ].filter((step) => step !== false);
}

export const aptManager: Manager<Args> = {
  programs: ['apt-get'],

  queries(args) {
    const { wishes, files } = requestOf(args);
    // An image may come with a new stamp and no index at all.
    const age = sh`date +%s; for f in /var/lib/apt/lists/*_Packages*; do [ ! -e "$f" ] || echo 1; break; done`;
    return {
      stamp: sh`${INDEX_STAMP}; stat -c %Y $i || echo 0; ${args.cache_valid_time ? age : []}`,
      files: debQuery(files),
      ...wishQueries(wishes, args.state, args.default_release),
    };
  },

  plan(args, printed, check) {
    const { wishes, files, upgrade } = requestOf(args);
    const isAlone = wishes.length + files.length === 0 && !upgrade;
    const { steps, result } = refreshing(args, printed, check, isAlone);
    const isIndexStale = steps.length > 0 && !check;
    const missing = files.filter((file) => !printed.files?.split('\n').includes(file));
    if (args.clean)
      steps.unshift({ summary: 'delete the downloads', script: sh`${APT_GET} clean`, isIncidental: !isAlone });
    if (wishes.length + files.length === 0) steps.push(...upkeep(args, upgrade));
    else if (args.state === 'absent') steps.push(...removal(args, wishes, printed));
    else steps.push(...installation(args, wishes, printed, isIndexStale));
    return { steps: missing.length > 0 ? [...steps, installDebs(missing, args)] : steps, result };
  },
};

export const apt = moduleOf(aptManager);
