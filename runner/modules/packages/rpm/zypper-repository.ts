import { lines, sh } from '../../../connection/script.ts';
import { InputError, TaskError } from '../../../source/errors.ts';
import type { ActingModule, TaskContext } from '../../module.ts';
import { shown } from '../download.ts';
import { bytesAt, unlessForeseen } from '../keys/sources.ts';
import { query } from '../manager.ts';
import { flags } from '../names.ts';
import { type Operation, operate } from '../operation.ts';
import { keepPasswords, refusePasswords } from '../passwords.ts';
import { formatSection, parseRepoFile, type Section } from './repo-file.ts';
import { ZYPPER } from './zypper.ts';

interface Args {
  name?: string;
  repo?: string;
  state: 'present' | 'absent';
  description?: string;
  priority?: number;
  enabled: boolean;
  autorefresh: boolean;
  disable_gpg_check: boolean;
  auto_import_keys: boolean;
  overwrite_multiple: boolean;
  runrefresh: boolean;
}

type Repository = Omit<Section, 'text'>;

interface State {
  wanted: Repository;
  present: Section[];
  check: boolean;
}

/** What zypper leaves out of its files. */
const DEFAULTS: Record<string, string> = { priority: '99', gpgcheck: '1', enabled: '1', autorefresh: '0' };

/** zypper writes a URL in its own way. */
function plain(url = ''): string {
  return url.replace(/^(?:(?:file|dir):)?\/+/, '/').replace(/\/+$/, '');
}

/** A .repo file's settings come before the options'. */
async function wantedBy(args: Args, task: TaskContext): Promise<Repository> {
  const { name, repo = '', description, priority } = args;
  const settings: Record<string, string> = {
    ...(repo && { baseurl: repo }),
    ...(description && { name: description }),
    ...(priority && { priority: String(priority) }),
    enabled: String(Number(args.enabled)),
    autorefresh: String(Number(args.autorefresh)),
    gpgcheck: String(Number(!args.disable_gpg_check)),
  };
  const text = repo.endsWith('.repo') && (await unlessForeseen(bytesAt(repo, task, true), task));
  if (!text) return { id: name, settings };
  const [only, ...more] = parseRepoFile(text.toString()).filter(({ id }) => id);
  if (!only?.settings.baseurl || more.length > 0)
    throw new TaskError(`${shown(repo)} must hold one repository, with a baseurl.`);
  const taken = Object.entries(only.settings).filter(([key]) => key in settings || key === 'name');
  return { id: only.id, settings: { ...settings, ...Object.fromEntries(taken) } };
}

function checkArguments({ name, repo = '', state, runrefresh }: Args): void {
  if (repo === '*' && !runrefresh) throw new InputError('repo: "*" goes only with runrefresh.');
  if (!repo && (state === 'present' || !name))
    throw new InputError(`state: ${state} needs repo${state === 'absent' ? ' or name' : ''}.`);
  if (repo.endsWith('.repo') ? name : state === 'present' && repo !== '*' && !name)
    throw new InputError('Give either a .repo file as repo, or a URL and a name.');
}

function addWords({ id = '', settings }: Repository): string[] {
  const { name, priority, baseurl = '' } = settings;
  return [
    ...(name ? ['--name', name] : []),
    ...(priority ? ['--priority', priority] : []),
    ...flags({ '--disable': settings.enabled === '0', '--refresh': settings.autorefresh === '1' }),
    ...[settings.gpgcheck === '0' ? '--no-gpgcheck' : '--gpgcheck', '--check', '--', baseurl, id],
  ];
}

export const zypperRepository: ActingModule<Args, State, Operation> = {
  async probe(args, task) {
    checkArguments(args);
    const script = sh`for f in /etc/zypp/repos.d/*.repo; do [ ! -f "$f" ] || { cat "$f" || exit; echo; }; done`;
    const [{ head }, wanted] = await Promise.all([query(script, task), wantedBy(args, task)]);
    keepPasswords(`${head} ${args.repo}`, task);
    if (args.state === 'present')
      refusePasswords(
        { repo: wanted.settings.baseurl },
        'Put it in a file in /etc/zypp/credentials.d, and end the URL with ?credentials=NAME.',
      );
    return { wanted, present: parseRepoFile(head).filter(({ id }) => id), check: task.check };
  },

  decide(args, { wanted, present, check }) {
    const { id, settings } = wanted;
    const { baseurl: url, ...rest } = settings;
    const result = {
      state: args.state,
      repodata: { name: null, priority: null, ...rest, alias: id ?? null, url: url ?? null },
    };
    const refreshing = sh`${ZYPPER} ${flags({ '--gpg-auto-import-keys': args.auto_import_keys })} refresh --force ${id ? ['--repo', id] : []}`;
    const refresh = check
      ? []
      : [{ summary: `refresh ${id ?? 'all repositories'}`, script: refreshing, isIncidental: true }];
    if (url === '*') return { steps: refresh, result: { runrefresh: true } };

    const hasUrl = (each: Section) => url !== undefined && plain(each.settings.baseurl) === plain(url);
    const found = present.filter((each) => each.id === id || hasUrl(each));
    const removals = found.map((each) => sh`${ZYPPER} removerepo -- ${each.id ?? ''} || exit`);
    const before = found.map(({ text }) => text).join('');
    if (args.state === 'absent') {
      const diff = { path: 'repositories', before, after: '' };
      return {
        steps: found[0] ? [{ summary: `remove the repository ${found[0].id}`, script: lines(removals), diff }] : [],
        result,
      };
    }
    if (found.length > 1 && !args.overwrite_multiple)
      return {
        steps: [],
        failure: `Both ${found.map((each) => each.id).join(' and ')} match. To replace them, set overwrite_multiple: true.`,
      };
    const isAsWanted = (each: Section) =>
      each.id === id &&
      hasUrl(each) &&
      Object.entries(rest).every(([key, value]) => (each.settings[key] ?? DEFAULTS[key]) === value);
    if (found.length === 1 && found.every(isAsWanted)) return { steps: args.runrefresh ? refresh : [], result };
    const add: Operation = {
      summary: `set up the repository ${id ?? shown(url ?? '')}`,
      script: lines([...removals, sh`${ZYPPER} addrepo ${addWords(wanted)}`]),
      diff: { path: 'repositories', before, after: formatSection(id ?? '', settings) },
    };
    return { steps: [add, ...(args.runrefresh || args.auto_import_keys ? refresh : [])], result };
  },

  apply: operate,
};
