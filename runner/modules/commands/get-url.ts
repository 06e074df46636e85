import { posix } from 'node:path';
import { randomToken } from '../../connection/protocol.ts';
import { lines, type Script, sh } from '../../connection/script.ts';
import type { Reply } from '../../connection/shell.ts';
import { InputError, TaskError } from '../../source/errors.ts';
import { type Attributes, attributeSteps } from '../files/attributes.ts';
import { applyAll, applyStep, type FileStep, pathFields, thenLook } from '../files/outcome.ts';
import { behindLink, type Look, type PathState, parseInode, survey } from '../files/state.ts';
import { backupField, DRAFT, newBackupSuffix, replaceStep } from '../files/write.ts';
import type { ActingModule, Outcome, ShellStep, Step, TaskContext } from '../module.ts';
import { failureOf, runStep } from '../steps.ts';
import { type Checksum, findDigest, parseChecksum } from './download/checksum.ts';
import { fetchScript, keepCredentials, parseUrl, publicUrl, type RequestOptions } from './download/request.ts';
import { fileName, parseHeads } from './download/response.ts';

interface Args extends Attributes, RequestOptions {
  url: string;
  dest: string;
  checksum?: string;
  force: boolean;
  backup: boolean;
  decompress: boolean;
  unsafe_writes: boolean;
}

interface State {
  url: URL;
  /** If dest is a folder, the file in it that is named after the URL. */
  target: PathState;
  folder: string | undefined;
  /** Still a URL if there was no file to compare, or if the file of checksums could not be read. */
  checksum: Checksum | undefined;
}

interface Download extends Step {
  args: Args;
  state: State;
}

/** The exit code of a download that turned out to equal the file that is there. */
const SAME = 90;

const UNZIP = sh`case $h in *[Cc]ontent-[Ee]ncoding:\ gzip*)
z=$(mktemp -- "$t.XXXXXX") || exit; gunzip <"$t" >"$z" && mv -f -- "$z" "$t" || { rm -f -- "$z"; exit 1; };; esac`;

async function lookUp({ algorithm, value }: Checksum, url: URL, args: Args, task: TaskContext): Promise<string> {
  if (typeof value === 'string') return value;
  const sums = await runStep(task.shell, { summary: `read ${publicUrl(value)}`, script: fetchScript(value, args) });
  return findDigest(sums.toString(), fileName(url), algorithm);
}

/** Fills the draft, and prints the heads of the responses and a NUL. */
async function receiving({ args, state: { url, checksum } }: Download, task: TaskContext): Promise<Script> {
  const expected = checksum ? await lookUp(checksum, url, args, task) : '';
  return lines([
    sh`h=$( ${fetchScript(url, args, { output: DRAFT })}); s=$?; printf '%s\0' "$h"; [ $s = 0 ] || exit $s`,
    args.decompress && UNZIP,
    checksum &&
      sh`s=$(${`${checksum.algorithm}sum`} <${DRAFT}) || exit; s=\${s%% *}
[ "$s" = ${expected} ] || { echo "The ${checksum.algorithm} checksum of the download is $s, not ${expected}." >&2; exit 1; }`,
  ]);
}

function judge(summary: string, reply: Reply): Outcome {
  const status = parseHeads(reply.stdout.toString()).at(-1)?.status;
  if (reply.status === 0 || reply.status === SAME) return { result: { status_code: status, msg: 'OK' } };
  return { result: { status_code: status ?? -1 }, failure: failureOf(summary, reply) };
}

/** Puts what `fill` drafts in place, unless that is there already. */
async function place(
  { summary, args }: Download,
  target: PathState,
  fill: Script,
  task: TaskContext,
): Promise<Outcome> {
  const { path } = target;
  const compare = sh`s=$(sha1sum <${DRAFT}) || exit; o=; [ ! -f ${path} ] || o=$(sha1sum <${path})
printf '%s\0%s\0\n' "\${s%% *}" "\${o%% *}"; [ "$s" != "$o" ] || exit ${SAME}`;
  const options = { ...args, backupSuffix: args.backup ? newBackupSuffix() : undefined };
  const [step] = thenLook([replaceStep(summary, target, lines([fill, compare]), options)], path);
  const reply = await task.shell.run(step as ShellStep);
  const outcome = judge(summary, reply);
  if (outcome.failure) return outcome;
  const [, checksum_src, old, inode = ''] = reply.stdout.toString().split('\0');
  const result = { ...outcome.result, dest: path, checksum_src, checksum_dest: old || null };
  if (reply.status === 0) {
    return { result: { ...result, ...pathFields(parseInode(inode.trim())), ...backupField(target, options) } };
  }
  const settled = await applyAll(attributeSteps(target, args), target, task);
  return { ...settled, result: { ...result, ...settled.result } };
}

/** Only the response tells what the file is called, so it is held under another name at first. */
async function placeInFolder(step: Download, folder: string, fill: Script, task: TaskContext): Promise<Outcome> {
  const held = posix.join(folder, `.baton.${randomToken()}`);
  const reply = await task.shell.run(replaceStep(step.summary, { path: held, umask: 0o77 }, fill, {}));
  const received = judge(step.summary, reply);
  if (received.failure) return received;
  try {
    const path = posix.join(folder, fileName(step.state.url, parseHeads(reply.stdout.toString())));
    const { states } = await survey(task.shell, [{ path: sh`${path}`, follow: false, labels: step.args }]);
    const placed = await place(step, states[0], sh`mv -f -- ${held} ${DRAFT} || exit; printf '\0'`, task);
    return placed.failure ? placed : { ...placed, result: { ...placed.result, ...received.result } };
  } finally {
    await task.shell.run({ script: sh`[ ! -e ${held} ] || rm -f -- ${held}` });
  }
}

async function download(step: Download, task: TaskContext): Promise<Outcome> {
  const { target, folder } = step.state;
  const started = Date.now();
  const fill = await receiving(step, task);
  const outcome = await (folder ? placeInFolder(step, folder, fill, task) : place(step, target, fill, task));
  return { ...outcome, result: { ...outcome.result, elapsed: Math.floor((Date.now() - started) / 1000) } };
}

export const getUrl: ActingModule<Args, State, Download | FileStep> = {
  async probe(args, task) {
    const url = parseUrl(args.url);
    keepCredentials(url, args, task);
    if (args.unredirected_headers?.some((name) => !/^(?:authorization|cookie)$/i.test(name))) {
      throw new InputError('get_url can keep only Authorization and Cookie from following a redirect.');
    }
    const checksum = args.checksum ? parseChecksum(args.checksum) : undefined;
    const file: Look = {
      path: args.dest,
      inside: fileName(url),
      follow: true,
      hash: checksum?.algorithm,
      labels: args,
    };
    const { states } = await survey(task.shell, [file, { path: args.dest, follow: true }]);
    const folder = states[1].path === states[0].path ? undefined : states[1].path;
    const state = { url, target: behindLink(states[0]), folder, checksum };
    if (!checksum || !state.target.digest) return state;
    try {
      return { ...state, checksum: { ...checksum, value: await lookUp(checksum, url, args, task) } };
    } catch (error) {
      // Check mode needs no network: a file that cannot be vouched for would be downloaded.
      if (task.check && error instanceof TaskError) return state;
      throw error;
    }
  },

  decide(args, state) {
    const { url, target, checksum } = state;
    const result = { url: publicUrl(url), dest: target.path, ...pathFields(target.inode), elapsed: 0 };
    const isThere = checksum ? checksum.value === target.digest : target.inode?.kind === 'file' && !args.force;
    if (!isThere) return { steps: [{ summary: `download ${result.url} to ${target.path}`, args, state }], result };
    return {
      steps: thenLook(attributeSteps(target, args), target.path),
      result: { ...result, msg: 'file already exists' },
    };
  },

  apply: (step, task) => ('args' in step ? download(step, task) : applyStep(step, task)),
};
