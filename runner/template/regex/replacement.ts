import { fail } from '../errors.ts';
import { unicode } from '../unicode.ts';
import { CONTROLS } from './characters.ts';

/** Text, and between its pieces the number or name of a group. */
type Piece = string | { group: string };

const REMEDY = 'Name a group of the pattern, as in \\1 or \\g<name>, or double the backslash.';
let last = { template: '', pieces: [] as Piece[] };

/** Refuses a replacement that could not be filled in, whether or not anything will match. */
export function parseReplacement(template: string): Piece[] {
  if (template === last.template) return last.pieces;
  const tokens = template.matchAll(unicode`\\(?:g<([\p{L}\p{N}_]+)>|(0[0-7]{0,2}|[1-3][0-7]{2})|(\d\d?)|(.?))|[^\\]+`);
  const pieces = Array.from(tokens, ([whole, name, octal, digits, char]): Piece => {
    if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
    if (name ?? digits) return { group: name ?? digits ?? '' };
    if (char === undefined) return whole;
    const known = char === '\\' ? char : CONTROLS[char];
    return (
      known ?? (/^[a-zA-Z]?$/.test(char) ? fail(`The replacement holds the unknown escape ${whole}.`, REMEDY) : whole)
    );
  });
  last = { template, pieces };
  return pieces;
}

/** Undefined if the group took no part in the match. */
export function groupOf(match: RegExpMatchArray, group: string): string | undefined {
  const isNumber = /^\d+$/.test(group);
  if (isNumber ? Number(group) >= match.length : !Object.hasOwn(match.groups ?? {}, group)) {
    const reference = isNumber ? `\\${group}` : `\\g<${group}>`;
    fail(`The replacement refers to ${reference}, but the pattern has no such group.`, REMEDY);
  }
  return isNumber ? match[Number(group)] : match.groups?.[group];
}

/** Fills in a replacement in Python's syntax: `\1`, `\g<name>` and escapes such as `\n`. */
export function expandReplacement(template: string, match: RegExpMatchArray): string {
  let result = '';
  for (const piece of parseReplacement(template)) {
    result += typeof piece === 'string' ? piece : (groupOf(match, piece.group) ?? '');
  }
  return result;
}
