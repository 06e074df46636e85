import { createHash } from 'node:crypto';
import type { Decision } from '../module.ts';
import { type Attributes, attributeFields } from './attributes.ts';
import type { Content } from './content.ts';
import type { Mode } from './mode.ts';
import { backupField, type FileState, writeSteps } from './write.ts';

/** The options that `copy` and `template` share. */
export interface PutArgs extends Attributes {
  dest: string;
  directory_mode?: Mode;
  force: boolean;
  follow: boolean;
  backup: boolean;
  validate?: string;
  unsafe_writes: boolean;
}

export interface Delivery {
  content: Content;
  /** For `mode: preserve`. */
  sourceMode?: number | undefined;
  target: FileState;
}

/** Decides for one file. */
export function put(args: PutArgs, { content, sourceMode, target }: Delivery, backupSuffix: string): Decision {
  if (!args.force && target.inode) return { steps: [], result: { dest: target.path } };
  if (args.mode === 'preserve' && sourceMode === undefined)
    return { steps: [], failure: 'mode: preserve needs a src.' };
  const options = {
    ...args,
    mode: args.mode === 'preserve' ? sourceMode : args.mode,
    parents: args.dest.endsWith('/') ? folderAttributes(args) : undefined,
    backupSuffix: args.backup ? backupSuffix : undefined,
  };
  const result = {
    dest: target.path,
    state: 'file',
    size: content.size,
    ...(content.bytes && { checksum: createHash('sha1').update(content.bytes).digest('hex') }),
    ...attributeFields(target, options),
    ...(target.digest !== content.sha256 && backupField(target, options)),
  };
  return { steps: writeSteps(target, content, options), result };
}

export function folderAttributes({ owner, group, directory_mode }: PutArgs): Attributes {
  return { owner, group, mode: directory_mode };
}
