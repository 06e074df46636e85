import { type Script, sh } from '../../../connection/script.ts';
import { splitWords } from '../../../connection/words.ts';
import { InputError } from '../../../source/errors.ts';
import { shown } from '../download.ts';
import { RPM } from '../installed.ts';
import { type Manager, moduleOf, type Printed } from '../manager.ts';
import { flags, isPattern, isRemoval, namesOf, type PackageState } from '../names.ts';
import { type Changes, type Operation, outputOf } from '../operation.ts';
import { edition, readWishes, wishQueries } from './wishes.ts';

interface Args {
  name?: string[];
  state: PackageState | 'dist-upgrade';
  type: string;
  extra_args?: string;
  extra_args_precommand?: string;
  disable_gpg_check: boolean;
  disable_recommends: boolean;
  force: boolean;
  force_resolution: boolean;
  oldpackage: boolean;
  allow_vendor_change: boolean;
  replacefiles: boolean;
  clean_deps: boolean;
  update_cache: boolean;
  quiet: boolean;
  skip_post_errors: boolean;
}

export const ZYPPER = sh`LC_ALL=C ZYPP_LOCK_TIMEOUT=0 zypper --non-interactive`;

function zypperWith(args: Args): Script {
  const general = flags({ '--quiet': args.quiet, '--no-gpg-checks': args.disable_gpg_check });
  return sh`${ZYPPER} ${general} ${splitWords(args.extra_args_precommand ?? '')}`;
}

function parseDryRun(printed: string): Changes {
  const changes: Changes = { removed: [], added: [] };
  for (const [, kind, solvables = ''] of printed.matchAll(/<to-([\w-]+)>(.*?)<\/to-/gs)) {
    for (const [tag] of solvables.matchAll(/<solvable [^>]*/g)) {
      const [name = '', version = '', old] = ['name', 'edition', 'edition-old'].map(
        (key) => new RegExp(` ${key}="(.*?)"`).exec(tag)?.[1],
      );
      changes[kind === 'remove' ? 'removed' : 'added'].push({ name, version });
      if (old) changes.removed.push({ name, version: old });
    }
  }
  return changes;
}

function transaction(verb: string, names: string[], args: Args): Operation {
  const installs = verb !== 'remove';
  const words = [
    ...(verb === 'patch' || verb === 'dist-upgrade' ? [] : ['--type', args.type]),
    ...flags({
      '--auto-agree-with-licenses': installs,
      '--no-recommends': installs && args.disable_recommends,
      '--replacefiles': installs && args.replacefiles,
      '--force': verb === 'install' && args.force,
      '--oldpackage': verb === 'install' && (args.oldpackage || names.some((text) => /[<=>]/.test(text))),
      '--force-resolution': args.force_resolution,
      '--allow-vendor-change': verb === 'dist-upgrade' && args.allow_vendor_change,
      '--clean-deps': !installs && args.clean_deps,
    }),
    ...splitWords(args.extra_args ?? ''),
  ];
  const command = (...more: string[]) => sh`${zypperWith(args)} --xmlout ${verb} ${more} ${words} -- ${names}`;
  // 102: a reboot is due. 103: zypper has updated itself, and must run again. 106: a repository was skipped.
  const harmless = args.skip_post_errors ? sh`102|103|106|107` : sh`102|103|106`;
  const judge = sh`case $s in ${harmless}) ;; *) exit $s;; esac`;
  return {
    summary: `${verb} ${names.map(shown).join(', ') || 'all packages'}`,
    script: sh`${command()}; s=$?; [ $s != 103 ] || { ${command()}; s=$?; }; ${judge}`,
    rehearsal: { script: sh`${command('--dry-run')}; s=$?; ${judge}`, parse: parseDryRun },
    database: RPM,
    report: (reply) => ({ result: outputOf(reply) }),
  };
}

function work(args: Args, printed: Printed, isIndexStale: boolean): Operation | false {
  const names = namesOf(args);
  const { onHost, isInstalled } = readWishes(printed);
  // rpm knows nothing of patterns, patches and products.
  const isPackage = args.type === 'package';
  if (args.state === 'dist-upgrade') return transaction('dist-upgrade', [], args);
  if (isRemoval(args.state)) {
    const found = isPackage
      ? [...new Set(names.flatMap(onHost).map((each) => `${each.name}.${each.arch}=${edition(each)}`))]
      : names;
    return found.length > 0 && transaction('remove', found, args);
  }
  if (args.state === 'latest' && names.includes('*'))
    return transaction(args.type === 'patch' ? 'patch' : 'update', [], args);
  const isOutdated = (text: string) =>
    isIndexStale ||
    onHost(text).length === 0 ||
    onHost(text).some(({ name }) => printed.updates?.includes(` name="${name}"`));
  const due = names.filter(
    (text) => !isPackage || isPattern(text) || !isInstalled(text) || (args.state === 'latest' && isOutdated(text)),
  );
  return due.length > 0 && transaction('install', due, args);
}

export const zypperManager: Manager<Args> = {
  programs: ['zypper'],

  queries(args) {
    const names = namesOf(args);
    if (names.includes('*') && isRemoval(args.state)) throw new InputError('zypper does not remove "*".');
    if (args.state === 'dist-upgrade' && names.join() !== '*')
      throw new InputError('state: dist-upgrade needs name: "*".');
    if (names.includes('*') || args.type !== 'package') return {};
    // With --all the solver is not asked, and without the lock another zypper is no hindrance.
    const updates = sh`ZYPP_READONLY_HACK=1 ${zypperWith(args)} --xmlout list-updates --all`;
    return { ...wishQueries(names, '/'), updates: args.state === 'latest' && updates };
  },

  plan(args, printed, check) {
    const { state, update_cache } = args;
    const refresh = {
      summary: 'refresh the package index',
      script: sh`${zypperWith(args)} refresh`,
      isIncidental: true,
    };
    const steps = [update_cache && refresh, work(args, printed, update_cache && !check)];
    return {
      steps: steps.filter((step) => step !== false),
      result: { name: namesOf(args), state, update_cache, rc: 0 },
    };
  },
};

export const zypper = moduleOf(zypperManager);
