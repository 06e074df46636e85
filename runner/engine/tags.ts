import type { Frame } from './frame.ts';
import type { RunOptions } from './options.ts';

export function isSelected({ tags, everyTag }: Frame, options: Pick<RunOptions, 'tags' | 'skipTags'>): boolean {
  if (everyTag) return true;
  const own = tags.length > 0 ? tags : ['untagged'];
  const wanted = options.tags.length > 0 ? options.tags : ['all'];
  const skipped = options.skipTags;
  const named = (list: string[]) => own.some((tag) => list.includes(tag));
  const swept = (list: string[]) => list.includes('all') || (list.includes('tagged') && tags.length > 0);

  const always = own.includes('always');
  if (!always && !named(wanted) && (own.includes('never') || !swept(wanted))) return false;
  if (skipped.includes('all')) return always && !skipped.includes('always');
  return !named(skipped) && !swept(skipped);
}
