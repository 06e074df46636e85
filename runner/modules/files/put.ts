import type { Decision } from '../module.ts';
import type { Attributes } from './attributes.ts';
import { type Content, digestOf } from './content.ts';
import type { Mode } from './mode.ts';
import { pathFields, thenLook } from './outcome.ts';
import { behindLink } from './state.ts';
import { backupField, type FileState, newBackupSuffix, writeSteps } from './write.ts';

/** The options that `copy`, `template` and `assemble` share. */
export interface PutArgs extends Attributes {
  dest: string;
  directory_mode?: Mode;
  force?: boolean;
  follow?: boolean;
  backup: boolean;
  validate?: string;
  unsafe_writes: boolean;
}

export interface Delivery {
  content: Content;
  /** For `mode: preserve`. */
  sourceMode?: number | undefined;
  target: FileState;
  backupSuffix: string;
}

export function delivery(content: Content, target: FileState, sourceMode?: number): Delivery {
  return { content, target, sourceMode, backupSuffix: newBackupSuffix() };
}

export function writeOptions(args: PutArgs, sourceMode: number | undefined, backupSuffix: string) {
  return {
    ...args,
    mode: args.mode === 'preserve' ? sourceMode : args.mode,
    parents: args.dest.endsWith('/') ? folderAttributes(args) : undefined,
    backupSuffix: args.backup ? backupSuffix : undefined,
  };
}

export const checksumOf = ({ sha1, bytes }: Content) => sha1 ?? (bytes && digestOf('sha1', bytes));

/** Decides for one file. The steps are for `applyStep`. */
export function put(args: PutArgs, { content, sourceMode, target, backupSuffix }: Delivery): Decision {
  if (args.force === false && target.inode) return { steps: [], result: { dest: target.path } };
  if (args.mode === 'preserve' && sourceMode === undefined) {
    return { steps: [], failure: 'mode: preserve needs a src that is a file.' };
  }
  const options = writeOptions(args, sourceMode, backupSuffix);
  const { path } = args.follow ? behindLink(target) : target;
  const isSame = target.digest === content.sha256;
  const result = {
    dest: path,
    checksum: checksumOf(content),
    ...pathFields(target.inode),
    ...(isSame
      ? { path }
      : { md5sum: content.bytes && digestOf('md5', content.bytes), ...backupField(target, options) }),
  };
  return { steps: thenLook(writeSteps(target, content, options), path), result };
}

export function folderAttributes({ owner, group, directory_mode }: PutArgs): Attributes {
  return { owner, group, mode: directory_mode };
}
