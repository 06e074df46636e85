import { lines, type Script, sh } from '../../connection/script.ts';
import { InputError, TaskError } from '../../source/errors.ts';
import { FIND_PACKAGE_MANAGER } from '../facts/gather.ts';
import type { ActingModule, ShellStep } from '../module.ts';
import { failureOf, runStep } from '../steps.ts';
import { type Manager, type ManagerOptions, managers } from './managers.ts';

interface Args extends ManagerOptions {
  name?: string[];
  state: 'present' | 'installed' | 'latest' | 'absent' | 'removed';
  use: string;
  update_cache?: boolean;
  cache_valid_time?: number;
}

interface State {
  check: boolean;
  manager: string;
  /** The lines of the manager's `query`, in fields. */
  packages: string[][];
  /** Asked only in check mode: a real run lets the manager find out. */
  isOutdated: boolean;
  indexAgeSeconds: number;
}

/** The exit code of a step after which the same packages are installed as before. */
const SAME = 90;
const MOST_SECONDS = 60 * 60;
const APT_INDEX_AGE = sh`echo $(($(date +%s) - $(stat -c %Y /var/lib/apt/lists)))`;

function namesOf({ name = [] }: Args): string[] {
  return name.map((text) => text.trim()).filter(Boolean);
}

function checkArguments(args: Args): void {
  if (!args.name && !args.update_cache && !args.cache_valid_time)
    throw new InputError('package needs name or update_cache.');
  // apt removes a package whose name is followed by a dash.
  const odd = namesOf(args).find((name) => /^-|-$|^[^=]*[*?]/.test(name));
  if (odd)
    throw new InputError(`"${odd}" is not the name of a package.`, {
      remedy: 'Name each one in full, without wildcards.',
    });
}

/** The manager's word for a package's state. A version may end in a star. */
function stateOf(name: string, { packages }: State): string | undefined {
  const fits = (spelling: string) => (name.endsWith('*') ? spelling.startsWith(name.slice(0, -1)) : spelling === name);
  return packages.find(([, ...spellings]) => spellings.some(fits))?.[0];
}

/** Only the manager knows what a virtual package, a group or `latest` comes to, so the outcome tells what changed. */
function change(verb: string, names: string[], command: Script, { list }: Manager): ShellStep[] {
  const fingerprint = sh`"$(${list} | sort | sha256sum)"`;
  const script = lines([sh`b=${fingerprint}`, sh`${command} || exit`, sh`[ "$b" != ${fingerprint} ] || exit ${SAME}`]);
  return names.length > 0 ? [{ summary: `${verb} ${names.join(', ')}`, script }] : [];
}

function packageSteps(args: Args, state: State, manager: Manager): ShellStep[] {
  const names = namesOf(args);
  if (args.state === 'absent' || args.state === 'removed') {
    const isGone = (name: string) => /^(?:not-installed|config-files|)$/.test(stateOf(name, state) ?? '');
    const present = names.filter((name) => name.startsWith('@') || !isGone(name));
    return change('remove', present, sh`${manager.remove} ${present}`, manager);
  }
  if (args.state === 'latest' && (!state.check || state.isOutdated)) {
    return change('upgrade', names, manager.upgrade(names), manager);
  }
  const missing = names.filter((name) => stateOf(name, state) !== 'installed');
  return change('install', missing, sh`${manager.install} ${missing}`, manager);
}

export const packageModule: ActingModule<Args, State, ShellStep> = {
  async probe(args, { shell, check }) {
    checkArguments(args);
    const names = namesOf(args);
    const cases = Array.from(managers(args), ([name, { query, isOutdated }]) => {
      const outdated = check && args.state === 'latest' && sh`if ${isOutdated(names)}; then echo outdated; fi`;
      return sh`${name}) ${lines([query(names), outdated])};;`;
    });
    const script = lines([
      args.use === 'auto' ? FIND_PACKAGE_MANAGER : sh`m=${args.use}`,
      sh`printf '%s\0' "$m"`,
      !!args.cache_valid_time && sh`[ "$m" != apt ] || (${APT_INDEX_AGE})`,
      sh`printf '\0'`,
      names.length > 0 && sh`case $m in ${lines(cases)} esac`,
      sh`true`,
    ]);
    const printed = await runStep(shell, { summary: 'list the packages', script });
    const [manager = '', age = '', listing = ''] = printed.toString().split('\0');
    const packages = listing.split('\n').map((line) => line.split('\t'));
    const isOutdated = packages.some(([word]) => word === 'outdated');
    return { check, manager, packages, isOutdated, indexAgeSeconds: age ? Number(age) : Number.POSITIVE_INFINITY };
  },

  decide(args, state) {
    const manager = managers(args).get(state.manager);
    if (!manager) return { steps: [], failure: 'The host has none of apt, dnf, yum, zypper, apk and pacman.' };
    if (
      [...(args.enablerepo ?? []), ...(args.disablerepo ?? [])].some(Boolean) &&
      !/^(?:dnf|yum)/.test(state.manager)
    ) {
      return {
        steps: [],
        failure: `enablerepo and disablerepo are for dnf and yum, and this host has ${state.manager}.`,
      };
    }
    const { cache_valid_time = 0, update_cache = cache_valid_time > 0 } = args;
    const refreshes = update_cache && state.indexAgeSeconds >= cache_valid_time && !state.check;
    const refresh = { summary: 'refresh the package index', script: sh`${manager.refresh} && exit ${SAME}` };
    const steps = [...(refreshes ? [refresh] : []), ...packageSteps(args, state, manager)];
    return { steps, result: { cache_updated: refreshes } };
  },

  async apply(step, { shell }) {
    const reply = await shell.run({ ...step, timeoutSeconds: MOST_SECONDS });
    if (reply.status !== 0 && reply.status !== SAME) throw new TaskError(failureOf(step.summary, reply));
    return {
      unchanged: reply.status === SAME,
      result: { stdout: reply.stdout.toString(), stderr: reply.stderr.toString() },
    };
  },
};
