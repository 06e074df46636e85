import { pythonRegExp } from '../../../template/regex.ts';
import { firstMatch, joinLines, type Line, matchLines } from '../text.ts';

/** Where new lines go. */
export interface Anchor {
  insertafter?: string | undefined;
  insertbefore?: string | undefined;
  firstmatch?: boolean | undefined;
}

export function mistakeInAnchor({ insertafter, insertbefore }: Anchor): string | undefined {
  return insertafter && insertbefore ? 'Give either insertafter or insertbefore, not both.' : undefined;
}

export function chosenMatch(matches: boolean[], { firstmatch }: Anchor): number {
  return firstmatch ? matches.indexOf(true) : matches.lastIndexOf(true);
}

/** The end of the file, if nothing matches. */
export function insertionPoint(lines: Line[], anchor: Anchor): number {
  const place = anchor.insertafter || anchor.insertbefore || 'EOF';
  if (place === 'BOF') return 0;
  if (place === 'EOF') return lines.length;
  const index = chosenMatch(matchLines(pythonRegExp(place), lines), anchor);
  return index < 0 ? lines.length : index + (anchor.insertafter ? 1 : 0);
}

/** As `insertionPoint`, but a pattern that starts with (?m) is matched against the whole text, and may span lines. */
export function blockInsertionPoint(lines: Line[], anchor: Anchor): number {
  const place = anchor.insertafter || anchor.insertbefore || '';
  if (!/^\(\?[a-z]*m/.test(place)) return insertionPoint(lines, anchor);
  const text = joinLines(lines).replaceAll('\r\n', '\n');
  const match = firstMatch(pythonRegExp(place), text);
  if (!match) return lines.length;
  const upTo = match.index + (anchor.insertafter ? match[0].length : 0);
  return Math.min(lines.length, text.slice(0, upTo).split('\n').length - (anchor.insertafter ? 0 : 1));
}
