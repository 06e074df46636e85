import { posix } from 'node:path';
import { lines, sh } from '../../connection/script.ts';
import type { ShellStep } from '../module.ts';
import { blocked } from '../steps.ts';
import type { PathState } from './state.ts';

export interface LinkState {
  /** The path itself, with no link followed. */
  own: PathState;
  /** The text that the link is to hold. */
  text: string;
  /** What that text leads to from the link's folder. */
  source: PathState;
}

export function symbolicLinkSteps({ own, text, source }: LinkState, force: boolean): ShellStep[] {
  const { path, inode, link } = own;
  if (link?.text === text) return [];
  const summary = `link ${path} to ${text}`;
  if (!force && !source.inode)
    return [blocked(summary, `${source.path} does not exist. Set force: true to link to it.`)];
  if (!force && inode && !link) return [blocked(summary, `${path} is a ${inode.kind}. Set force: true to replace it.`)];
  const script = lines([inode?.kind === 'directory' && sh`rmdir -- ${path} || exit`, sh`ln -sfn -- ${text} ${path}`]);
  return [
    { summary, script, diff: { path, before: link ? `link to ${link.text}\n` : '', after: `link to ${text}\n` } },
  ];
}

export function hardLinkSteps({ own: { path, inode }, source }: LinkState, force: boolean): ShellStep[] {
  if (inode && inode.number === source.inode?.number && inode.device === source.inode.device) return [];
  const summary = `hard-link ${path} to ${source.path}`;
  if (inode?.kind === 'directory') return [blocked(summary, `${path} is a directory.`)];
  if (inode && !force) return [blocked(summary, `${path} is another ${inode.kind}. Set force: true to replace it.`)];
  return [{ summary, script: sh`ln -fn -- ${source.link?.resolved || source.path} ${path}` }];
}

/** Where a link's text leads: a relative one starts from the link's folder. */
export function linkTarget(path: string, src: string): string {
  return /^[/~$]/.test(src) ? src : `${posix.dirname(path)}/${src}`;
}
