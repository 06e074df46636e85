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
