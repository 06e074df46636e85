import { lines, type Script, sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import { shown } from '../download.ts';
import { type Package, RPM, RPM_FORMAT } from '../installed.ts';
import { findProgram, type Manager, moduleOf, type Printed } from '../manager.ts';
import { flags, isPattern, isRemoval, namesOf, type PackageState } from '../names.ts';
import type { Changes, Operation } from '../operation.ts';
import { type DnfOptions, dnfCommand } from './dnf-command.ts';
import { listQuery, parseList } from './dnf-list.ts';
import { edition, isFile, readWishes, wishQueries } from './wishes.ts';

interface Args extends DnfOptions {
  name?: string[];
  list?: string;
  state?: PackageState;
  autoremove: boolean;
  update_cache: boolean;
  update_only: boolean;
  allow_downgrade: boolean;
  download_only: boolean;
  download_dir?: string;
  lock_timeout: number;
}

const PROGRAMS = ['dnf', 'dnf5', 'yum'];

const fullName = (each: Package) => `${each.name}-${edition(each)}.${each.arch}`;

/** Reads the table that dnf shows before it asks. */
function parseTable(printed: string): Changes {
  const changes: Changes = { removed: [], added: [] };
  for (const [, heading = '', rows = ''] of printed.matchAll(/^([A-Z][a-z ]+):\n((?: .*\n)+)/gm)) {
    for (const [, name = '', arch, epoch, version = '', release] of rows.matchAll(
      /^ (\S+)\s+(\w+)\s+(?:(\d+):)?(\S+)-(\S+)\s/gm,
    )) {
      if (!heading.startsWith('Skipping'))
        changes[heading.startsWith('Removing') ? 'removed' : 'added'].push({
          name,
          arch,
          epoch: Number(epoch ?? 0),
          version,
          release,
        });
    }
  }
  return changes;
}

function transaction(
  summary: string,
  commands: (run: (verb: string) => Script) => (Script | false)[],
  args: Args,
  notes: string[] = [],
): Operation {
  const script = (answer: string, onFailure: Script) =>
    lines([
      findProgram({ programs: PROGRAMS }),
      ...commands((verb) => sh`${dnfCommand(verb, args)} ${answer}`).map((each) => each && sh`${each} || ${onFailure}`),
      sh`exit \${s:-0}`,
    ]);
  return {
    summary,
    script: script('--assumeyes', sh`exit`),
    // A transaction that is declined counts as a failure.
    rehearsal: { script: script('--assumeno', sh`s=$?`), parse: parseTable },
    database: { ...RPM, list: sh`rpm --root ${args.installroot} -qa ${RPM_FORMAT}` },
    lockSeconds: args.lock_timeout,
    report(_reply, { added, removed }) {
      const results = [
        ...notes,
        ...added.map((each) => `Installed: ${fullName(each)}`),
        ...removed.map((each) => `Removed: ${fullName(each)}`),
      ].filter((line) => !line.includes(' gpg-pubkey-'));
      return { result: { results, msg: added.length + removed.length > 0 ? '' : 'Nothing to do' } };
    },
  };
}

function installation(args: Args, names: string[], printed: Printed, check: boolean): Operation[] {
  const { onHost, isInstalled, isOvertaken } = readWishes(printed);
  const isLatest = args.state === 'latest';
  const isMissing = (text: string) =>
    (isPattern(text) || !isInstalled(text)) && (args.allow_downgrade || !isOvertaken(text));
  const missing = names.filter((text) => isMissing(text) && !(isLatest && (args.update_only || text === '*')));
  const isOutdated = isLatest && ((args.update_cache && !check) || printed.outdated?.trim() !== '0');
  const outdated = isOutdated
    ? names.filter((text) => text.startsWith('@') || (!isFile(text) && (isInstalled(text) || onHost(text)[0])))
    : [];
  if (missing.length + outdated.length === 0) return [];
  const keep = [
    ...flags({ '--downloadonly': args.download_only }),
    // dnf makes the folder before it asks.
    ...(args.download_only && args.download_dir && !check ? [`--destdir=${args.download_dir}`] : []),
  ];
  const summary = `${args.download_only ? 'download' : isLatest ? 'upgrade' : 'install'} ${[...new Set([...missing, ...outdated])].map(shown).join(', ')}`;
  const step = transaction(
    summary,
    (run) => [
      missing.length > 0 && sh`${run('install')} ${keep} ${missing}`,
      outdated.length > 0 && sh`${run('upgrade')} ${keep} ${outdated.includes('*') ? [] : outdated}`,
    ],
    args,
  );
  return [args.download_only ? { ...step, database: undefined, report: undefined } : step];
}

/** What Ansible says of the names that there is nothing to remove for. */
function notesOn(names: string[], printed: Printed): string[] {
  const { onHost } = readWishes(printed);
  return names
    .filter((text) => !text.startsWith('@') && !onHost(text)[0])
    .map((text) => `No match for argument: ${shown(text)}`);
}

function removal(args: Args, names: string[], printed: Printed): Operation[] {
  const { onHost } = readWishes(printed);
  const found = [...new Set(names.flatMap((text) => (text.startsWith('@') ? text : onHost(text).map(fullName))))];
  if (found.length === 0 && !args.autoremove) return [];
  const commands = (run: (verb: string) => Script) => [
    found.length > 0 && sh`${run('remove')} --setopt=clean_requirements_on_remove=${String(args.autoremove)} ${found}`,
    args.autoremove && run('autoremove'),
  ];
  return [transaction(`remove ${found.join(', ') || 'unused packages'}`, commands, args, notesOn(names, printed))];
}

export const dnfManager: Manager<Args> = {
  programs: PROGRAMS,

  queries(args) {
    const names = namesOf(args);
    if (args.list && names.length > 0) throw new InputError('Give either name or list, not both.');
    if (args.list) return { list: listQuery(args.list, args) };
    const some = names.includes('*') ? [] : names.filter((text) => !isFile(text));
    // It exits 100 if there are updates. It cannot tell for a group or a capability.
    const outdated = sh`${dnfCommand('check-update', args)} -q ${some} >/dev/null 2>&1; echo $?`;
    return {
      ...wishQueries(names, args.installroot),
      outdated:
        args.state === 'latest' &&
        names.length > 0 &&
        !names.some((text) => /^[@/]/.test(text) && !isFile(text)) &&
        outdated,
    };
  },

  plan(args, printed, check) {
    if (args.list) return { steps: [], result: { msg: '', results: parseList(printed.list) } };
    const names = namesOf(args);
    const refresh: Operation = {
      summary: 'refresh the package index',
      script: lines([
        findProgram({ programs: PROGRAMS }),
        sh`${dnfCommand('clean', args)} expire-cache && ${dnfCommand('makecache', args)} -y`,
      ]),
      isIncidental: true,
      lockSeconds: args.lock_timeout,
    };
    const isRemoving = isRemoval(args.state ?? (args.autoremove ? 'absent' : 'present'));
    const work = isRemoving ? removal(args, names, printed) : installation(args, names, printed, check);
    const msg = args.update_cache && names.length === 0 ? 'Cache updated' : 'Nothing to do';
    return {
      steps: [...(args.update_cache ? [refresh] : []), ...work],
      result: { rc: 0, msg, results: isRemoving ? notesOn(names, printed) : [] },
    };
  },
};

export const dnf = moduleOf(dnfManager);
