import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { chunksOf } from '../../connection/chunks.ts';
import { randomToken } from '../../connection/protocol.ts';
import { sh } from '../../connection/script.ts';
import { expandHome, kindOf } from '../../playbook/search.ts';
import { TaskError } from '../../source/errors.ts';
import { reasonOf } from '../../source/text-file.ts';
import type { ActingModule, Step, TaskContext } from '../module.ts';
import { contentDiff, hashFile, SMALL_FILE_BYTES } from './content.ts';
import { type PathState, readUpTo, survey } from './state.ts';

interface Args {
  src: string;
  dest: string;
  flat: boolean;
  fail_on_missing: boolean;
  validate_checksum: boolean;
}

interface State {
  origin: PathState;
  /** On the controller. */
  path: string;
  /** The SHA-1 and MD5 of what is there. */
  present: string[];
  diff?: Step['diff'];
  check: boolean;
}

interface Fetch extends Step {
  state: State;
  verify: boolean;
}

/** With the links in the part that exists resolved. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** The name of the file comes from the host, which is not trusted to stay inside dest. */
function destination({ dest, flat }: Args, origin: string, { host, vars }: TaskContext): string {
  const top = resolve(String(vars.lookup('playbook_dir') ?? ''), expandHome(dest));
  if (flat && !dest.endsWith('/')) {
    if (kindOf(top) !== 'folder') return realPath(top);
    throw new TaskError(`${top} is a folder.`, { remedy: 'End dest with a slash to fetch the file into it.' });
  }
  const folder = flat ? top : join(top, host);
  const path = join(folder, flat ? basename(origin) : origin);
  const isIn = (outer: string, inner: string) => !['', '..'].includes(relative(outer, inner).split(sep)[0] ?? '');
  if (isIn(top, path) && isIn(folder, path) && isIn(realPath(top), realPath(path))) return path;
  throw new TaskError(`${origin} would be saved outside ${folder}.`, {
    remedy: 'Give src as an absolute path without "..", and keep links that lead elsewhere out of dest.',
  });
}

async function save({ state: { origin, path }, verify }: Fetch, task: TaskContext) {
  const draft = join(dirname(path), `.baton.${randomToken()}`);
  const [sha1, md5] = [createHash('sha1'), createHash('md5')];
  await mkdir(dirname(path), { recursive: true });
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  const file = await open(draft, 'wx', mode);
  try {
    if (mode !== undefined) await file.chmod(mode);
    for await (const chunk of chunksOf(task.shell, origin.path, { size: origin.inode?.size })) {
      task.signal.throwIfAborted();
      const written = file.appendFile(chunk);
      sha1.update(chunk);
      md5.update(chunk);
      await written;
    }
    const checksum = sha1.digest('hex');
    if (verify && checksum !== origin.digest) {
      const remedy = 'For a file that keeps changing, set validate_checksum: false.';
      throw new TaskError(`${origin.path} changed while it was fetched.`, { remedy });
    }
    await rename(draft, path);
    return { checksum, md5sum: md5.digest('hex'), remote_checksum: origin.digest, remote_md5sum: null };
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}

export const fetch: ActingModule<Args, State, Fetch> = {
  async probe(args, task) {
    const more = task.diff ? sh`[ ! -r "$p" ] || ${readUpTo(SMALL_FILE_BYTES + 1)}` : undefined;
    const { states, tail } = await survey(task.shell, [{ path: args.src, follow: true, hash: 'sha1' }], more);
    const [origin] = states;
    const path = destination(args, origin.path, task);
    const size = kindOf(path) === 'file' ? statSync(path).size : undefined;
    const present = size === undefined ? [] : await hashFile(path, ['sha1', 'md5']);
    const before = () =>
      size === undefined ? Buffer.alloc(0) : size <= SMALL_FILE_BYTES ? readFileSync(path) : undefined;
    return { origin, path, present, diff: more && contentDiff(path, before(), tail), check: task.check };
  },

  decide({ fail_on_missing, validate_checksum }, state) {
    const { origin, path, present, diff, check } = state;
    const result = { file: origin.path, dest: path };
    const steps = [{ summary: `fetch ${origin.path} to ${path}`, diff, state, verify: validate_checksum }];
    if (!origin.digest) {
      if (check && fail_on_missing && !origin.inode) return { steps, result };
      const kind = origin.inode?.kind;
      const msg = `${origin.path} ${kind === 'file' ? 'cannot be read' : kind ? `is a ${kind}` : 'does not exist'}.`;
      return { steps: [], result: { file: origin.path, msg }, ...(fail_on_missing && { failure: msg }) };
    }
    if (present[0] !== origin.digest) return { steps, result };
    return { steps: [], result: { ...result, checksum: present[0], md5sum: present[1] } };
  },

  async apply(step, task) {
    try {
      return { result: await save(step, task) };
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      throw new TaskError(`Could not write ${step.state.path} on the controller: ${reasonOf(error)}.`);
    }
  },
};
