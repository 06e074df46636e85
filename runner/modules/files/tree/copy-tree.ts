import { posix } from 'node:path';
import { randomToken } from '../../../connection/protocol.ts';
import { sh } from '../../../connection/script.ts';
import type { TaskContext } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { attributeSteps, makeFolders } from '../attributes.ts';
import { SMALL_FILE_BYTES } from '../content.ts';
import { hasLabels } from '../labels.ts';
import { symbolicLinkSteps } from '../links.ts';
import type { FileStep } from '../outcome.ts';
import { folderAttributes, type PutArgs, writeOptions } from '../put.ts';
import type { Source } from '../sources.ts';
import { survey } from '../state.ts';
import { type FileState, newBackupSuffix, writeSteps } from '../write.ts';
import { type Change, correctAll, inBatches, makeAll, type Write, writeAll } from './batch.ts';
import { type Entry, listNames, readNames } from './listing.ts';

interface TreeArgs extends PutArgs {
  src: string;
  remote_src: boolean;
}

export interface TreeState {
  pairs: { source: Source; target: FileState }[];
  backupSuffix: string;
  stage: string;
}

export async function probeTree(args: TreeArgs, sources: Source[], { shell, diff }: TaskContext): Promise<TreeState> {
  const { src, dest } = args;
  // "dir/" stands for what is in it.
  const place = { path: src.endsWith('/') ? dest : `${dest.replace(/\/+$/, '')}/${posix.basename(src)}`, follow: true };
  const [top] = (await survey(shell, [{ ...place, labels: args }])).states;
  const pathOf = (name: string) => (name ? top.path.replace(/\/$/, '') + name : top.path);
  const names = top.inode ? sources.map(({ name }) => name) : [];
  const found = await listNames(shell, top.path, names, { hash: 'sha256' });
  const targets = new Map<string, FileState>();
  for (const [name, { inode, digest }] of found)
    targets.set(name, { path: pathOf(name), inode, digest, umask: top.umask });

  const special = [...found].filter(([, { inode }]) => inode.kind === 'link' || hasLabels(args)).map(([name]) => name);
  const looks = special.map((name) => ({
    path: sh`${pathOf(name)}`,
    follow: true,
    hash: 'sha256' as const,
    labels: args,
  }));
  const closer = looks.length > 0 ? (await survey(shell, looks)).states : [];
  for (const [index, state] of closer.entries()) targets.set(special[index] ?? '', state);
  targets.set('', top);

  const shown = sources.flatMap(({ name, content }): [string, Entry][] => {
    const old = found.get(name);
    const differs = old?.digest && content?.bytes && old.digest !== content.sha256;
    return diff && differs && old.inode.size <= SMALL_FILE_BYTES ? [[name, old]] : [];
  });
  for await (const [name, bytes] of readNames(shell, top.path, shown))
    Object.assign(targets.get(name) ?? {}, { bytes });

  const pairs = sources.map((source) => ({
    source,
    target: targets.get(source.name) ?? { path: pathOf(source.name), umask: top.umask },
  }));
  return { pairs, backupSuffix: newBackupSuffix(), stage: `.baton.${randomToken()}` };
}

/** The changes to a tree, by how they can be carried out. */
class Plan {
  readonly first: FileStep[] = [];
  readonly folders: Change[] = [];
  readonly writes: Write[] = [];
  readonly others: FileStep[] = [];
  readonly corrections: Change[] = [];

  constructor(
    private readonly args: TreeArgs,
    private readonly backupSuffix: string,
  ) {}

  addFolder({ name, mode }: Source, target: FileState): void {
    const { args } = this;
    const { path, inode, umask } = target;
    const summary = `make the folder ${path}`;
    if (!inode) {
      const wanted = { ...folderAttributes(args), mode: args.directory_mode ?? (args.remote_src ? mode : undefined) };
      if (name === '') this.first.push({ summary, script: makeFolders(path, umask, wanted) });
      else this.folders.push({ step: { summary }, target, wanted });
    } else if (inode.kind !== 'directory') this.first.push(blocked(summary, `${path} exists, and is a ${inode.kind}.`));
    // The folder that the contents of "dir/" go into was not copied, so it keeps its owner.
    else if (name !== '' || !args.src.endsWith('/')) {
      const wanted = { owner: args.owner, group: args.group };
      this.corrections.push(...attributeSteps(target, wanted).map((step) => ({ step, target, wanted })));
    }
  }

  addFile({ content, mode }: Source, target: FileState): void {
    const { args } = this;
    const { inode, link, digest } = target;
    if (!content || (inode && !args.force)) return;
    const wanted = writeOptions(args, mode, this.backupSuffix);
    // Within a host, a private file must not become readable by being copied.
    if (args.remote_src && !inode) wanted.mode ??= mode;
    const [step] = writeSteps(target, content, { ...wanted, parents: undefined });
    if (!step) return;
    const needsCare = args.validate || (inode && (args.backup || args.unsafe_writes || inode.kind !== 'file'));
    if (link || hasLabels(args)) this.others.push(step);
    else if (digest === content.sha256) this.corrections.push({ step, target, wanted });
    else if (needsCare || !(content.hostPath || (content.bytes && content.size <= SMALL_FILE_BYTES)))
      this.others.push(step);
    else this.writes.push({ step, target, wanted, content });
  }

  addLink(text: string, own: FileState): void {
    if ((own.inode || own.link) && !this.args.force) return;
    const inode = own.link ? undefined : own.inode;
    this.others.push(...symbolicLinkSteps({ own: { ...own, inode }, text, source: own }, true));
  }
}

export function treeSteps(args: TreeArgs, { pairs, backupSuffix, stage }: TreeState): FileStep[] {
  const plan = new Plan(args, backupSuffix);
  for (const { source, target } of pairs) {
    if (source.link !== undefined) plan.addLink(source.link, target);
    else if (source.content) plan.addFile(source, target);
    else plan.addFolder(source, target);
  }
  return [
    ...plan.first,
    ...inBatches(plan.folders, makeAll),
    ...inBatches(plan.writes, (writes) => writeAll(writes, stage)),
    ...plan.others,
    ...inBatches(plan.corrections, correctAll),
  ];
}
