import { posix } from 'node:path';
import { sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';
import { fromJson, type Json } from '../../source/value.ts';
import { toText } from '../../template/index.ts';
import { writeJson } from '../../template/python/json.ts';
import { expanded } from '../expand.ts';
import type { Decision, ShellModule, TaskContext } from '../module.ts';
import { blocked } from '../steps.ts';
import { attributeSteps, makeFolders } from './attributes.ts';
import { textContent } from './content.ts';
import { folderAttributes, type PutArgs, put } from './put.ts';
import { hostSource, localSources, type Source } from './sources.ts';
import { survey } from './state.ts';
import { type FileState, newBackupSuffix, probeFile } from './write.ts';

interface Args extends PutArgs {
  src?: string;
  content?: Json;
  remote_src: boolean;
  decrypt: boolean;
}

interface Pair {
  /** Undefined if it is to come from the host, and is not there. */
  source: Source | undefined;
  target: FileState;
}

const HASHED = { follow: true, hash: 'sha256' } as const;

/** Where the top of a tree goes: "dir/" stands for what is in it. */
function treeTop(src: string, dest: string): string {
  return src.endsWith('/') ? dest : posix.join(dest, posix.basename(src));
}

/** The names inside a tree are not the user's text, so nothing in them is expanded. */
function lookInTree(top: string, name: string) {
  return { path: sh`${expanded(top.replace(/\/?$/, '/'))}${name.slice(1)}`, ...HASHED };
}

async function probeText({ dest, content }: Args, task: TaskContext): Promise<Pair[]> {
  if (dest.endsWith('/')) throw new InputError('With content, dest must name a file, not a folder.');
  const value = fromJson(content ?? '');
  const text = typeof value === 'object' ? writeJson(value, { asciiOnly: true }) : toText(value);
  const source = { name: '', content: textContent(text) };
  return [{ source, target: await probeFile(task.shell, dest, { diff: task.diff }) }];
}

async function probeLocal(src: string, { dest, decrypt }: Args, task: TaskContext): Promise<Pair[]> {
  const sources = await localSources(task.findFile('files', src));
  const sealed = decrypt && sources.find(({ content }) => content?.bytes?.indexOf('$ANSIBLE_VAULT;') === 0);
  if (sealed) {
    const remedy = 'Decrypt it first, or set decrypt: false to copy it as it is.';
    throw new InputError(`${src}${sealed.name} is encrypted with a vault, which copy cannot open.`, { remedy });
  }
  if (sources[0]?.content) {
    const target = await probeFile(task.shell, dest, { diff: task.diff, inside: posix.basename(src) });
    return [{ source: sources[0], target }];
  }
  const looks = sources.map(({ name }) => lookInTree(treeTop(src, dest), name));
  const { states } = await survey(task.shell, looks);
  return states.map((target, index) => ({ source: sources[index], target }));
}

async function probeRemote(src: string, { dest }: Args, { shell }: TaskContext): Promise<Pair[]> {
  const list = sh`[ ! -d "$p" ] || { cd -- "$p" && find -L . -print0; }`;
  const ends = [
    { path: dest, inside: posix.basename(src), ...HASHED },
    { path: src, ...HASHED },
  ] as const;
  const { states, tail } = await survey(shell, ends, list);
  const [target, origin] = states;
  if (origin.inode?.kind !== 'directory') return [{ source: origin.inode && hostSource('', origin), target }];
  const names = tail
    .toString()
    .split('\0')
    .slice(0, -1)
    .sort()
    .map((name) => name.slice(1));
  const lookBelow = (top: string) =>
    survey(
      shell,
      names.map((name) => lookInTree(top, name)),
    );
  const [origins, targets] = await Promise.all([lookBelow(src), lookBelow(treeTop(src, dest))]);
  const sources = origins.states.map((state, index) => hostSource(names[index] ?? '', state));
  return targets.states.map((state, index) => ({ source: sources[index], target: state }));
}

function decideOne(args: Args, { source, target }: Pair, backupSuffix: string): Decision {
  const { path, inode, umask } = target;
  if (!source) return { steps: [blocked(`write ${path}`, `${args.src} does not exist on the host.`)] };
  if (source.content) return put(args, { content: source.content, sourceMode: source.mode, target }, backupSuffix);
  const summary = `make the folder ${path}`;
  if (!inode) return { steps: [{ summary, script: makeFolders(path, umask, folderAttributes(args)) }] };
  if (inode.kind !== 'directory') return { steps: [blocked(summary, `${path} exists, and is a ${inode.kind}.`)] };
  // The folder that the contents of "dir/" go into was not copied, so it keeps its owner.
  const isCopied = source.name !== '' || !args.src?.endsWith('/');
  return { steps: isCopied ? attributeSteps(target, { owner: args.owner, group: args.group }) : [] };
}

export const copy: ShellModule<Args, { pairs: Pair[]; backupSuffix: string }> = {
  async probe(args, task) {
    const { src, content, remote_src } = args;
    if ((src === undefined) === (content === undefined)) {
      throw new InputError('copy needs either src or content, and not both.', { position: task.position });
    }
    const probeSource = remote_src ? probeRemote : probeLocal;
    const pairs = await (src === undefined ? probeText(args, task) : probeSource(src, args, task));
    return { pairs, backupSuffix: newBackupSuffix() };
  },

  decide(args, { pairs, backupSuffix }) {
    const decisions = pairs.map((pair) => decideOne(args, pair, backupSuffix));
    const result = { dest: args.dest, ...(args.src && { src: args.src }), ...decisions[0]?.result };
    return { ...decisions[0], result, steps: decisions.flatMap(({ steps }) => steps) };
  },
};
