import { posix } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';
import { lines, sh } from '../../connection/script.ts';
import { InputError, TaskError } from '../../source/errors.ts';
import { type Attributes, attributeFields, attributeSteps } from '../files/attributes.ts';
import { behindLink, type PathState, survey } from '../files/state.ts';
import { backupField, DRAFT, newBackupSuffix, replaceStep } from '../files/write.ts';
import type { ActingModule, Outcome, ShellStep, Step, TaskContext } from '../module.ts';
import { failureOf, runStep } from '../steps.ts';
import { type Checksum, findDigest, parseChecksum } from './download/checksum.ts';
import { fetchScript, parseUrl, publicUrl, type RequestOptions } from './download/request.ts';

interface Args extends Attributes, RequestOptions {
  url: string;
  dest: string;
  checksum?: string;
  force: boolean;
  backup: boolean;
  unsafe_writes: boolean;
}

interface State {
  url: URL;
  target: PathState;
  /** Still a URL if there was no file to compare, or if the file of checksums could not be read. */
  checksum: Checksum | undefined;
}

interface Download extends Step {
  args: Args;
  state: State;
}

/** The exit code of a download that turned out to equal the file that is there. */
const SAME = 90;

function fileName(url: URL): string {
  return posix.basename(decodePercents(url.pathname)) || 'index.html';
}

async function lookUp({ algorithm, value }: Checksum, url: URL, args: Args, task: TaskContext): Promise<string> {
  if (typeof value === 'string') return value;
  const sums = await runStep(task.shell, { summary: `read ${publicUrl(value)}`, script: fetchScript(value, args) });
  return findDigest(sums.toString(), fileName(url), algorithm);
}

async function download({ summary, args, state }: Download, task: TaskContext): Promise<Outcome> {
  const { url, target, checksum } = state;
  const expected = checksum && (await lookUp(checksum, url, args, task));
  const algorithm = checksum?.algorithm ?? 'sha256';
  const fill = lines([
    sh`${fetchScript(url, args)} >${DRAFT} || exit`,
    sh`s=$(${`${algorithm}sum`} <${DRAFT}) || exit; s=\${s%% *}`,
    expected !== undefined &&
      sh`[ "$s" = ${expected} ] || { echo "The ${algorithm} checksum of the download is $s, not ${expected}." >&2; exit 1; }`,
    target.digest !== undefined && sh`[ "$s" != ${target.digest} ] || exit ${SAME}`,
  ]);
  const options = { ...args, backupSuffix: args.backup ? newBackupSuffix() : undefined };
  const reply = await task.shell.run(replaceStep(summary, target, fill, options));
  if (reply.status === 0) return { result: { msg: 'OK', ...backupField(target, options) } };
  if (reply.status !== SAME) throw new TaskError(failureOf(summary, reply));
  const corrections = attributeSteps(target, args);
  for (const step of corrections) await runStep(task.shell, step);
  return { unchanged: corrections.length === 0 };
}

export const getUrl: ActingModule<Args, State, Download | ShellStep> = {
  async probe(args, task) {
    const url = parseUrl(args.url);
    for (const secret of [args.url_password, url.password]) if (secret) task.keepSecret(secret);
    if (args.url_password && !args.url_username) throw new InputError('url_password needs url_username.');
    const checksum = args.checksum ? parseChecksum(args.checksum) : undefined;
    const hash = checksum?.algorithm ?? (args.force ? 'sha256' : undefined);
    const { states } = await survey(task.shell, [{ path: args.dest, inside: fileName(url), follow: true, hash }]);
    const target = behindLink(states[0]);
    if (!checksum || !target.digest) return { url, target, checksum };
    try {
      return { url, target, checksum: { ...checksum, value: await lookUp(checksum, url, args, task) } };
    } catch (error) {
      // Check mode needs no network: a file that cannot be vouched for would be downloaded.
      if (task.check && error instanceof TaskError) return { url, target, checksum };
      throw error;
    }
  },

  decide(args, state) {
    const { url, target, checksum } = state;
    const result = { url: publicUrl(url), dest: target.path, state: 'file', ...attributeFields(target, args) };
    const isThere = checksum ? checksum.value === target.digest : target.inode?.kind === 'file' && !args.force;
    if (isThere) return { steps: attributeSteps(target, args), result: { ...result, msg: 'file already exists' } };
    return { steps: [{ summary: `download ${result.url} to ${target.path}`, args, state }], result };
  },

  async apply(step, task) {
    if ('args' in step) return download(step, task);
    await runStep(task.shell, step);
    return {};
  },
};
