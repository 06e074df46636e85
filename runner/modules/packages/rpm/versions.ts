import type { Package } from '../installed.ts';

/** rpm's order: runs of digits or letters, `~` before the end of the text and `^` just after it. */
function compareParts(left: string, right: string): number {
  const [ours = [], theirs = []] = [left, right].map((text): string[] => text.match(/\d+|[a-z]+|[~^]/gi) ?? []);
  const rank = (part = '') => [/^~/, /^$/, /^\^/, /^\D/, /^\d/].findIndex((kind) => kind.test(part));
  for (let index = 0; index < Math.max(ours.length, theirs.length); index++) {
    const [one = '', other = ''] = [ours[index], theirs[index]];
    if (rank(one) !== rank(other)) return rank(one) - rank(other);
    const [first, second] = /^\d/.test(one) ? [BigInt(one), BigInt(other)] : [one, other];
    if (first !== second) return first < second ? -1 : 1;
  }
  return 0;
}

/** Above zero if the package is newer than `[epoch:]version[-release]`. What is left out is not compared. */
export function compareVersion(installed: Package, wanted: string): number {
  const [, epoch, version = '', release] = /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/.exec(wanted) ?? [];
  return (
    (epoch ? (installed.epoch ?? 0) - Number(epoch) : 0) ||
    compareParts(installed.version, version) ||
    (release ? compareParts(installed.release ?? '', release) : 0)
  );
}
