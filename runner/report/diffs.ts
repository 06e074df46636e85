import { structuredPatch } from 'diff';
import type { Diff } from '../modules/module.ts';
import { paint, printable } from './text.ts';

// The cost of a diff grows with the square of this.
const MAX_CHANGED_LINES = 2000;
const COLOURS: Record<string, (line: string) => string> = { '+': paint.green, '-': paint.red };

export function diffLines({ path, before, after }: Diff): string[] {
  if (before === after) return [];
  const heading = [`--- before: ${path}`, `+++ after: ${path}`].map((line) => paint.bold(printable(line)));
  const patch = structuredPatch(path, path, before, after, '', '', { context: 3, maxEditLength: MAX_CHANGED_LINES });
  if (!patch) return [...heading, `More than ${MAX_CHANGED_LINES} lines differ, which is too many to show.`];
  // An empty range is numbered by the line before it.
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const hunks = patch.hunks.flatMap((hunk) => [
    paint.cyan(`@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`),
    ...hunk.lines.map((line) => (COLOURS[line.charAt(0)] ?? String)(printable(line))),
  ]);
  return [...heading, ...hunks];
}
