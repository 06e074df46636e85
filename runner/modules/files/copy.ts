import { posix } from 'node:path';
import { sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';
import { exactOption } from '../../source/schema.ts';
import type { Json } from '../../source/value.ts';
import { toText } from '../../template/index.ts';
import { encode } from '../../template/python/bytes.ts';
import { writeJson } from '../../template/python/json.ts';
import type { ActingModule, TaskContext } from '../module.ts';
import { blocked } from '../steps.ts';
import { textContent } from './content.ts';
import { applyStep, type FileStep } from './outcome.ts';
import { checksumOf, type Delivery, delivery, type PutArgs, put } from './put.ts';
import { hostSource, localSources } from './sources.ts';
import { survey } from './state.ts';
import { probeTree, type TreeState, treeSteps } from './tree/copy-tree.ts';
import { describeNames, parseListing } from './tree/listing.ts';
import { probeFile } from './write.ts';

interface Args extends PutArgs {
  src?: string;
  content?: Json;
  checksum?: string;
  remote_src: boolean;
  local_follow?: boolean;
  decrypt: boolean;
}

/** Undefined if the source is to come from the host, and is not there. */
type State = Delivery | TreeState | undefined;

async function probeText(args: Args, { shell, diff }: TaskContext): Promise<State> {
  if (args.dest.endsWith('/')) throw new InputError('With content, dest must name a file, not a folder.');
  const value = exactOption(args, 'content') ?? '';
  const text = typeof value === 'object' ? writeJson(value, { asciiOnly: true }) : toText(value);
  return delivery(textContent(encode(text)), await probeFile(shell, args.dest, { diff, labels: args }));
}

async function probeLocal(args: Args & { src: string }, task: TaskContext): Promise<State> {
  const { src, dest, decrypt, local_follow = true } = args;
  const sources = await localSources(task.findFile('files', src), { decrypt, follow: local_follow });
  if (!sources[0]?.content) return probeTree(args, sources, task);
  const target = await probeFile(task.shell, dest, { diff: task.diff, inside: posix.basename(src), labels: args });
  return delivery(sources[0].content, target, sources[0].mode);
}

async function probeRemote(args: Args & { src: string }, task: TaskContext): Promise<State> {
  const { src, dest, local_follow: follow } = args;
  const describe = describeNames({ follow, hash: 'sha256', targets: true });
  const find = sh`find ${follow ? ['-L'] : []} .`;
  // A pipe would hide that a part of the tree cannot be read.
  const more = sh`if [ -d "$p" ]; then cd -- "$p" && ${find} >/dev/null && ${find} -print0 | ${describe}
elif [ -f "$p" ]; then sha1sum <"$p"; fi`;
  const hashed = { follow: true, hash: 'sha256' } as const;
  const ends = [
    { path: dest, inside: posix.basename(src), labels: args, ...hashed },
    { path: src, ...hashed },
  ] as const;
  const { states, tail } = await survey(task.shell, ends, more);
  const [target, { path, inode, digest }] = states;
  if (!inode) return undefined;
  const { content, mode } = hostSource('', path, { inode, digest });
  if (content) return delivery({ ...content, sha1: tail.toString().slice(0, 40) }, target, mode);
  const sources = Array.from(parseListing(tail), ([name, entry]) => hostSource(name, path + name, entry));
  return probeTree(
    args,
    sources.sort((a, b) => (a.name < b.name ? -1 : 1)),
    task,
  );
}

export const copy: ActingModule<Args, State, FileStep> = {
  async probe(args, task) {
    const { src, content } = args;
    if ((src === undefined) === (content === undefined)) {
      throw new InputError('copy needs either src or content, and not both.', { position: task.position });
    }
    if (src === undefined) return probeText(args, task);
    return (args.remote_src ? probeRemote : probeLocal)({ ...args, src }, task);
  },

  decide(args, state) {
    const { src = '', dest, checksum } = args;
    if (!state) return { steps: [blocked(`write ${dest}`, `${src} does not exist on the host.`)] };
    if ('pairs' in state) return { steps: treeSteps({ ...args, src }, state), result: { src, dest } };
    const actual = checksumOf(state.content);
    if (checksum && checksum.toLowerCase() !== actual) {
      return { steps: [], failure: `The SHA-1 checksum of the content is ${actual}, not ${checksum}.` };
    }
    const decision = put(args, state);
    return { ...decision, result: { ...(src && { src }), ...decision.result } };
  },

  apply: applyStep,
};
