import { posix } from 'node:path';
import { lines, type Script, sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';
import { expanded } from '../expand.ts';
import type { ActingModule, ShellStep } from '../module.ts';
import { blocked } from '../steps.ts';
import { type Attributes, attributeSteps, chown, corrections, makeFolders, modeWord } from './attributes.ts';
import { hasLabels, readLabels, setLabels, wrongLabels } from './labels.ts';
import { hardLinkSteps, type LinkState, linkTarget, symbolicLinkSteps } from './links.ts';
import { absoluteMode } from './mode.ts';
import { applyStep, type FileStep, pathFields, thenLook } from './outcome.ts';
import { behindLink, type Inode, type PathState, parseInode, survey } from './state.ts';
import { readTimes, type Times, timeSteps } from './times.ts';
import { replaceStep } from './write.ts';

type Kind = 'absent' | 'directory' | 'file' | 'hard' | 'link' | 'touch';

interface Args extends Attributes, Times {
  path: string;
  state?: Kind;
  src?: string;
  recurse: boolean;
  force: boolean;
  follow: boolean;
}

interface State {
  /** The path itself, if it is to be a link or absent; otherwise what `follow` leads to. */
  own: PathState;
  source?: Omit<LinkState, 'own'> | undefined;
  /** Each different type, mode and ownership in the folder. */
  below: Inode[];
  labelsBelow: string;
  times: string;
}

/** Looking the names up takes most of the time, so it is done only if one is wanted. */
function listBelow({ owner, group }: Attributes): Script {
  const format = `%f:%u:%g:${owner ? '%U' : ''}:${group ? '%G' : ''}`;
  return sh`[ ! -d "$p" ] || { cd -- "$p" && find . -exec stat -c ${format} {} + | sort -u; }`;
}

function checkArguments({ state, src, recurse }: Args): void {
  const isLink = state === 'link' || state === 'hard';
  if (src && !isLink) throw new InputError('src needs state: link or state: hard.');
  if (!src && state === 'hard') throw new InputError('state: hard needs src.');
  if (recurse && (state ?? 'directory') !== 'directory') throw new InputError('recurse needs state: directory.');
}

function removal({ path, inode }: PathState): ShellStep[] {
  if (posix.normalize(path) === '/') throw new InputError('Baton does not remove the root folder.');
  if (!inode) return [];
  return [
    { summary: `remove ${path}`, script: sh`rm -rf -- ${path}`, diff: { path, before: `${inode.kind}\n`, after: '' } },
  ];
}

function folder(args: Args, { own, below, labelsBelow }: State): ShellStep[] {
  const { path, inode, umask } = own;
  const summary = `make the folder ${path}`;
  if (!inode)
    return [{ summary, script: makeFolders(path, umask, args), diff: { path, before: '', after: 'directory\n' } }];
  if (inode.kind !== 'directory') return [blocked(summary, `${path} exists, and is a ${inode.kind}.`)];
  const fixes = below.map((entry) => corrections(own, entry, args));
  const isOwnedWrongly = fixes.some(({ owner, group }) => owner ?? group);
  const labels = args.recurse ? wrongLabels(labelsBelow, args) : {};
  if (!isOwnedWrongly && !hasLabels(labels) && fixes.every(({ mode }) => mode === undefined))
    return attributeSteps(own, args);
  const bits = absoluteMode(args.mode ?? '');
  const mode = bits === undefined ? args.mode : modeWord(bits);
  const script = lines([
    isOwnedWrongly && chown(sh`${path}`, args, ['-hR']),
    // Links are left out: whoever can write in the folder could otherwise choose what is changed.
    !!mode && sh`(cd -- ${path} && find . ! -type l -exec chmod -- ${mode} {} +) || exit`,
    setLabels(sh`${path}`, labels, true),
  ]);
  return [{ summary: `set the attributes of everything in ${path}`, script }];
}

function link(args: Args, { own, source }: State): ShellStep[] {
  if (!source) return own.link ? [] : [blocked(`link ${own.path}`, 'It is not a link yet, and no src was given.')];
  const steps = (args.state === 'hard' ? hardLinkSteps : symbolicLinkSteps)({ own, ...source }, args.force);
  if (args.follow || args.state === 'hard') return [...steps, ...attributeSteps(source.source, args)];
  if (steps.length === 0) return attributeSteps(own, args);
  return steps.map((step) => ({
    ...step,
    script: lines([sh`{ ${step.script}; } || exit`, chown(sh`${own.path}`, args, ['-h'])]),
  }));
}

function stepsFor(kind: Kind, args: Args, state: State): ShellStep[] {
  const { own } = state;
  const { path, inode } = own;
  if (kind === 'directory') return folder(args, state);
  if (kind === 'link' || kind === 'hard') return link(args, state);
  if (kind === 'touch') return inode ? attributeSteps(own, args) : [replaceStep(`create ${path}`, own, sh`:`, args)];
  if (inode && inode.kind !== 'directory') return attributeSteps(own, args);
  const reason = inode ? `${path} is a directory.` : `${path} does not exist. To make it, use state: touch.`;
  return [blocked(`set the attributes of ${path}`, reason)];
}

export const file: ActingModule<Args, State, FileStep> = {
  async probe(args, { shell }) {
    checkArguments(args);
    const { path, state, src, recurse } = args;
    const look = {
      path,
      labels: args,
      follow: args.follow && state !== 'absent' && state !== 'link' && state !== 'hard',
    };
    const target = src && { path: state === 'hard' ? src : linkTarget(path, src), follow: true, labels: args };
    const more = lines([
      src !== undefined && sh`printf %s ${expanded(src)}`,
      sh`printf '\0'`,
      readTimes(args),
      sh`printf '\0'`,
      recurse && readLabels(args, true),
      sh`printf '\0'`,
      recurse && listBelow(args),
    ]);
    const { states, tail } = await survey(shell, target ? [target, look] : [look], more);
    const [text = '', times = '', labelsBelow = '', listing = ''] = tail.toString().split('\0');
    const own = states.at(-1) as PathState;
    return {
      own: look.follow ? behindLink(own) : own,
      source: target ? { text, source: states[0] } : undefined,
      below: listing.split('\n').flatMap((line) => parseInode(line) ?? []),
      labelsBelow,
      times,
    };
  },

  decide(args, state) {
    const { own } = state;
    const { path } = own;
    const kind = args.state ?? (args.recurse || own.inode?.kind === 'directory' ? 'directory' : 'file');
    if (kind === 'absent') return { steps: removal(own), result: { path, state: kind } };
    const isNew = kind === 'touch' && !own.inode;
    const times = timeSteps(path, args, state.times, kind === 'touch' && !isNew ? 'now' : 'preserve');
    const result = { path, dest: path, src: state.source?.text, ...pathFields(own.inode) };
    return { steps: thenLook([...stepsFor(kind, args, state), ...times], path), result };
  },

  apply: applyStep,
};
