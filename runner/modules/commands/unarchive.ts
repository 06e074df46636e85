import { lines, type Script, sh } from '../../connection/script.ts';
import type { Payload } from '../../connection/shell.ts';
import { InputError } from '../../source/errors.ts';
import type { Attributes } from '../files/attributes.ts';
import { pathFields } from '../files/outcome.ts';
import { localPayload } from '../files/sources.ts';
import { type PathState, survey } from '../files/state.ts';
import { describeNames, listNames, packNames, parseListing } from '../files/tree/listing.ts';
import type { ActingModule, Outcome, Step, TaskContext } from '../module.ts';
import { runStep } from '../steps.ts';
import { attributeAll, namesOwned, namesThatDiffer, type Trial } from './archive/compare.ts';
import {
  checkSelection,
  listStripped,
  membersIn,
  recognise,
  type Selection,
  takeFrom,
  unpack,
} from './archive/unpack.ts';
import { type Conditions, reasonNotToRun } from './conditions.ts';
import { fetchScript, keepCredentials, parseUrl, publicUrl } from './download/request.ts';

interface Args extends Attributes, Conditions, Selection {
  src: string;
  dest: string;
  remote_src?: boolean;
  copy?: boolean;
  decrypt: boolean;
  list_files: boolean;
  validate_certs: boolean;
}

/** How the archive gets to "$s/archive". */
interface Origin {
  name: string;
  arrive: Script;
  stdin?: Payload;
  isMissing?: boolean;
  isUrl?: boolean;
}

interface State {
  dest: PathState;
  origin: Origin;
  /** In check mode, what a trial came to. */
  foreseen?: Verdict | undefined;
}

interface Verdict extends Outcome {
  diff: Step['diff'];
}

const ARCHIVE = sh`"$s/archive"`;
const NAMES = sh`"$s/names"`;
const DOWNLOAD_SECONDS = 10;

async function originOf(args: Args, task: TaskContext): Promise<Origin> {
  const { src, remote_src, copy, validate_certs } = args;
  if (remote_src !== undefined && copy !== undefined) throw new InputError('Give either remote_src or copy, not both.');
  if (!(remote_src ?? copy === false)) {
    return { name: src, arrive: sh`cat >${ARCHIVE}`, stdin: localPayload(task, src, args.decrypt) };
  }
  if (src.includes('://')) {
    const url = parseUrl(src);
    const options = { timeout: DOWNLOAD_SECONDS, validate_certs, use_proxy: true, force_basic_auth: false };
    keepCredentials(url, options, task);
    return { name: publicUrl(url), arrive: sh`${fetchScript(url, options)} >${ARCHIVE}`, isUrl: true };
  }
  const [{ path, inode }] = (await survey(task.shell, [{ path: src, follow: true }])).states;
  const arrive = sh`[ -f ${path} ] || { printf '%s is not a file on the host.\n' ${path} >&2; exit 1; }
ln -s -- "$(readlink -f -- ${path})" ${ARCHIVE}`;
  return { name: path, arrive, isMissing: !inode };
}

/** Unpacks into a private folder to learn what would change, and with `isReal` then unpacks into dest if anything would. */
async function tryOut(args: Args, { dest, origin }: State, task: TaskContext, isReal: boolean): Promise<Verdict> {
  const { shell } = task;
  const summary = `unpack ${origin.name}`;
  // /tmp is often in memory.
  const room = sh`d=\${TMPDIR:-/var/tmp}; [ -w "$d" ] || d=/tmp; mktemp -d "$d/.baton.XXXXXX"`;
  const scratch = (await runStep(shell, { summary, script: room })).toString().slice(0, -1);
  const enter = sh`s=${scratch}`;
  try {
    const trying = lines([
      sh`${enter}; { ${origin.arrive}
} || exit`,
      recognise(ARCHIVE),
      sh`printf '%s %s\0' $kind "$(id -u)"; mkdir "$s/trial" && cd "$s/trial" || exit`,
      sh`${unpack(ARCHIVE, args)} || exit`,
      !!(args.owner || args.group || args.mode) && listStripped(ARCHIVE, args),
      sh`printf '\0'; find . -print0 | ${describeNames({ hash: 'sha256', targets: true })}`,
    ]);
    const printed = await runStep(shell, { summary, script: trying, stdin: origin.stdin });
    const [about = '', names = ''] = printed
      .subarray(0, printed.indexOf(0, printed.indexOf(0) + 1))
      .toString()
      .split('\0');
    const isZip = about.startsWith('unzip');
    const unpacked = parseListing(printed.subarray(printed.indexOf(0, printed.indexOf(0) + 1)));
    const present = await listNames(shell, dest.path, [...unpacked.keys()], { hash: 'sha256', targets: true });
    const members = membersIn(names, isZip);
    const trial: Trial = { isZip, keepsOwners: about === 'tar 0', members, unpacked, present, umask: dest.umask };
    const differing = namesThatDiffer(trial, args).sort();
    if (isReal && differing.length > 0) {
      const isPicked = args.keep_newer && !isZip;
      const script = lines([
        sh`${enter}; cat >${NAMES} && cd -- ${dest.path} || exit`,
        recognise(ARCHIVE),
        sh`${isPicked ? takeFrom(sh`"$s/trial"`, NAMES) : unpack(ARCHIVE, args)} >/dev/null || exit`,
        attributeAll(NAMES, args),
      ]);
      await runStep(shell, { summary, script, stdin: packNames(isPicked ? differing : namesOwned(trial)) });
    }
    const files = [...unpacked].filter(([, { inode }]) => inode.kind !== 'directory').map(([name]) => name.slice(1));
    return {
      unchanged: differing.length === 0,
      diff: { path: dest.path, before: '', after: differing.map((name) => `.${name}\n`).join('') },
      result: {
        handler: isZip ? 'ZipArchive' : 'TgzArchive',
        ...(args.list_files && { files: isZip ? [...members, ...files].sort() : members }),
      },
    };
  } finally {
    await shell.run({ script: sh`${enter}; rm -rf -- "$s" || { chmod -R u+rwx "$s/trial"; rm -rf -- "$s"; }` });
  }
}

export const unarchive: ActingModule<Args, State | string, Step & { args: Args; state: State }> = {
  sequential: true,

  async probe(args, task) {
    checkSelection(args);
    const reason = await reasonNotToRun(args, task.shell);
    if (reason) return reason;
    const [{ states }, origin] = await Promise.all([
      survey(task.shell, [{ path: args.dest, follow: true }]),
      originOf(args, task),
    ]);
    const state = { dest: states[0], origin };
    const canTry = task.check && state.dest.inode && !origin.isMissing && !origin.isUrl;
    return canTry ? { ...state, foreseen: await tryOut(args, state, task, false) } : state;
  },

  decide(args, state) {
    if (typeof state === 'string') return { steps: [], skip: `skipped, since ${state}` };
    const { dest, origin, foreseen } = state;
    const result = { src: origin.name, dest: dest.path, ...pathFields(dest.inode), ...foreseen?.result };
    const step = { summary: `unpack ${origin.name} into ${dest.path}`, diff: foreseen?.diff, args, state };
    return { steps: foreseen?.unchanged ? [] : [step], result };
  },

  async apply(step, task) {
    const { path, inode } = step.state.dest;
    if (inode?.kind !== 'directory')
      return { failure: `${path} is not a folder. Make it first, with the file module.` };
    const { diff, ...outcome } = await tryOut(step.args, step.state, task, true);
    // What differs is known only now.
    step.diff = diff;
    return outcome;
  },
};
