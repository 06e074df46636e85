import { InputError } from '../../../source/errors.ts';
import { pythonRegExp } from '../../../template/regex.ts';
import { applyMode, type Mode } from '../mode.ts';
import type { Inode } from '../state.ts';

/** What `find` asks of a file. */
export interface Criteria {
  patterns: string[];
  excludes: string[];
  use_regex: boolean;
  hidden: boolean;
  file_type: 'any' | 'directory' | 'file' | 'link';
  age?: string;
  age_stamp: 'atime' | 'ctime' | 'mtime';
  size?: string;
  mode?: Mode;
  exact_mode: boolean;
}

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const BYTES: Record<string, number> = { b: 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };

/** A shell's wildcards, where a dot is nothing special and a backslash is itself. */
export function wildcardRegExp(pattern: string): RegExp {
  const source = pattern.replace(/\*+|\[(!?)(\]?[^\]]*)\]|\W/gu, (token, negation?: string, members?: string) => {
    if (members) return `[${negation ? '^' : ''}${members.replace(/[\\\]^[]/g, '\\$&')}]`;
    if (token.startsWith('*')) return '.*';
    return token === '?' ? '.' : token.replace(/./gsu, '\\$&');
  });
  return pythonRegExp(`\\A${source}\\Z`, 's');
}

export function nameTest({ patterns, excludes, use_regex, hidden }: Criteria): (name: string) => boolean {
  const anyOf = (list: string[]) => {
    const compiled = list.map((each) => (use_regex ? pythonRegExp(each, 'y') : wildcardRegExp(each)));
    return (name: string) => compiled.some((pattern) => name.search(pattern) === 0);
  };
  const [isWanted, isExcluded] = [anyOf(patterns), anyOf(excludes)];
  return (name) => (hidden || !name.startsWith('.')) && (patterns.length === 0 || isWanted(name)) && !isExcluded(name);
}

/** At least so much, or with a minus at most so much. */
function bound(option: string, text: string | undefined, units: Record<string, number>): (amount: number) => boolean {
  if (!text) return () => true;
  const [, digits, unit] = /^(-?\d+)([a-z]?)$/.exec(text.toLowerCase()) ?? [];
  const limit = Number(digits) * (unit ? (units[unit] ?? Number.NaN) : 1);
  if (Number.isNaN(limit)) {
    const remedy = `Write a whole number and one of ${Object.keys(units).join(', ')}, with a minus for "at most".`;
    throw new InputError(`"${text}" is not a valid ${option}.`, { remedy });
  }
  return (amount) => (limit < 0 ? amount <= -limit : amount >= limit);
}

/** `now` is in seconds, on the host's clock. */
export function inodeTest(criteria: Criteria): (inode: Inode, now: number) => boolean {
  const { file_type, age_stamp, mode, exact_mode } = criteria;
  const hasAge = bound('age', criteria.age, SECONDS);
  const hasSize = bound('size', criteria.size, BYTES);
  const bits = mode === undefined || mode === '' ? undefined : applyMode(mode, 0, false, 0);
  return (inode, now) =>
    (file_type === 'any' || file_type === inode.kind) &&
    hasAge(Math.max(0, now - inode[age_stamp])) &&
    (inode.kind !== 'file' || hasSize(inode.size)) &&
    (bits === undefined || (exact_mode ? inode.mode === bits : (inode.mode & bits) !== 0));
}
