import { type Raw, Template } from '../source/value.ts';
import { oneOrMany } from './fields.ts';

/** What `--tags` and `--skip-tags` say. */
export interface Selection {
  tags?: readonly string[] | undefined;
  skipTags?: readonly string[] | undefined;
}

export function isSelected(tags: readonly string[], selection: Selection): boolean {
  const own = tags.length > 0 ? tags : ['untagged'];
  const wanted = selection.tags?.length ? selection.tags : ['all'];
  const skipped = selection.skipTags ?? [];
  const named = (list: readonly string[]) => own.some((tag) => list.includes(tag));
  const swept = (list: readonly string[]) => list.includes('all') || (list.includes('tagged') && tags.length > 0);

  const always = own.includes('always');
  if (!always && !named(wanted) && (own.includes('never') || !swept(wanted))) return false;
  if (skipped.includes('all')) return always && !skipped.includes('always');
  return !named(skipped) && !swept(skipped);
}

/** Tags may be nested lists, and joined by commas. */
export function tagsIn(raw: Raw | undefined): (string | Template)[] {
  return oneOrMany(raw).flatMap((tag) => {
    if (Array.isArray(tag)) return tagsIn(tag);
    return tag instanceof Template
      ? tag
      : String(tag)
          .split(',')
          .map((name) => name.trim());
  });
}
