import { lines, type Script, sh } from '../../connection/script.ts';
import type { Reply } from '../../connection/shell.ts';
import { InputError, TaskError } from '../../source/errors.ts';
import { expanded } from '../expand.ts';
import { absoluteMode, octal } from '../files/mode.ts';
import { survey } from '../files/state.ts';
import type { ShellModule, TaskContext } from '../module.ts';
import { failureOf, runStep } from '../steps.ts';
import {
  type Checkout,
  defineGit,
  isHash,
  listRemote,
  parseCheckout,
  parseTarget,
  readCheckout,
  splitLogin,
  type Target,
} from './git/repository.ts';
import { clone, fetchTarget, keepLocalCommits, switchTo, type Update, writeArchive } from './git/update.ts';

interface Args extends Update {
  dest?: string;
  clone: boolean;
  update: boolean;
  umask?: string | number;
}

interface State {
  path: string;
  checkout: Checkout | undefined;
  /** Undefined if the checkout is to stay as it is. */
  target: Target | undefined;
  isArchiveMissing: boolean;
  check: boolean;
}

const LIST_SECONDS = 300;
const WORK_SECONDS = 3600;
const FULL_HASH = 40;

async function targetOf(args: Args, { shell, check }: TaskContext): Promise<Target> {
  const { repo, version } = args;
  if (isHash(version, FULL_HASH)) return parseTarget('', version);
  const step = { summary: `read ${splitLogin(repo).address}`, script: listRemote(args), timeoutSeconds: LIST_SECONDS };
  try {
    return parseTarget((await runStep(shell, step)).toString(), version);
  } catch (error) {
    // An earlier task may be the one that installs git, or the key.
    if (check && error instanceof TaskError) return { kind: 'revision', name: version, commit: undefined };
    throw error;
  }
}

const isAt = ({ head }: Checkout, { commit }: Target) => !!commit && head.startsWith(commit);

/** Whether the task has changed is clear before it runs. */
function isKnownToDiffer(args: Args, { checkout, target, isArchiveMissing }: State): boolean {
  if (!checkout || isArchiveMissing) return true;
  if (!target) return false;
  const isBehind = args.recursive && !args.track_submodules && checkout.areSubmodulesBehind;
  return !isAt(checkout, target) || checkout.isModified || checkout.hasOtherUrl || isBehind;
}

/** Only running can tell whether these change anything, or they are no change to Ansible. */
function needsRunAnyway(args: Args, { checkout, target }: State): boolean {
  const isOnOtherBranch = target?.kind === 'branch' && target.name !== checkout?.branch;
  return !!args.archive || (!!target && (isOnOtherBranch || args.bare || args.track_submodules || args.verify_commit));
}

/** Prints the state of the submodules before and after, then the commit, with a NUL between them. */
function scriptFor(args: Args, { path, checkout, target }: State): Script {
  const { umask, archive, bare, refspec } = args;
  const submodules = sh`[ ! -f .gitmodules ] || g submodule status --recursive; printf '\0'`;
  return lines([
    umask !== undefined && sh`umask ${octal(absoluteMode(umask) ?? 0)}`,
    defineGit(args),
    !!archive && sh`a=${expanded(archive)}; case $a in /*) ;; *) a=$PWD/$a;; esac`,
    !checkout && target && clone(args, target, path),
    sh`cd -- ${path} || exit`,
    submodules,
    checkout && target && keepLocalCommits(args, target),
    target && (checkout || !!refspec) && fetchTarget(args, target, checkout),
    target && !bare && switchTo(args, target),
    submodules,
    sh`g rev-parse HEAD || exit`,
    !!archive && writeArchive(args),
  ]);
}

export const git: ShellModule<Args, State> = {
  async probe(args, task) {
    const { dest = '', archive, update } = args;
    if (!dest && args.clone)
      throw new InputError('git needs dest, unless clone is false.', { position: task.position });
    const { login } = splitLogin(args.repo);
    if (login) task.keepSecret(login.password || login.user);
    const looks = [archive ?? dest, dest].map((path) => ({ path, follow: true }));
    const [{ states, tail }, wanted] = await Promise.all([
      survey(task.shell, looks, dest ? readCheckout(args) : undefined),
      update ? targetOf(args, task) : undefined,
    ]);
    const checkout = parseCheckout(tail.toString());
    const target = wanted ?? (checkout ? undefined : await targetOf(args, task));
    const isArchiveMissing = !!archive && !states[0]?.inode;
    return { path: states[1]?.path ?? dest, checkout, target, isArchiveMissing, check: task.check };
  },

  decide(args, state) {
    const { path, checkout, target, check } = state;
    const before = checkout?.head ?? null;
    const after = !target || (checkout && isAt(checkout, target)) ? before : (target.commit ?? null);
    const result = { before, after, ...(checkout && target && { remote_url_changed: checkout.hasOtherUrl }) };
    if (target && checkout?.isModified && !args.force) {
      return { steps: [], result, failure: `Local modifications exist in ${path}. Set force: true to discard them.` };
    }
    if (!checkout && !args.clone) return { steps: [], result };
    if (!isKnownToDiffer(args, state) && (check || !needsRunAnyway(args, state))) return { steps: [], result };
    const summary = checkout
      ? `bring ${path} to ${args.version}`
      : `clone ${splitLogin(args.repo).address} into ${path}`;
    const diff = { path, before: before ? `${before}\n` : '', after: `${after ?? args.version}\n` };
    return { steps: [{ summary, diff, script: scriptFor(args, state), timeoutSeconds: WORK_SECONDS }], result };
  },

  conclude(args, { path, checkout, target }, replies) {
    const reply = replies[0] as Reply;
    if (reply.status !== 0) return { unchanged: true, failure: failureOf(`bring ${path} to ${args.version}`, reply) };
    const [submodulesBefore, submodulesAfter, rest = ''] = reply.stdout.toString().split('\0');
    const [after, archived] = rest.split('\n');
    const wasTouched =
      !!archived ||
      submodulesBefore !== submodulesAfter ||
      (!!target && (checkout?.isModified || checkout?.hasOtherUrl));
    return { result: { after }, unchanged: after === checkout?.head && !wasTouched };
  },
};
