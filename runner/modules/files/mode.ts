import { TaskError } from '../../source/errors.ts';

/** A number as YAML reads 0644, octal digits, or chmod's symbols. */
export type Mode = string | number;

const CLAUSE = /^([ugoa]*)((?:[-+=](?:[ugo]|[rwxXst]*))+)$/;
const WHO: Record<string, number> = { u: 0o4700, g: 0o2070, o: 0o1007, a: 0o7777 };
const RIGHTS: Record<string, number> = { r: 0o444, w: 0o222, x: 0o111, s: 0o6000, t: 0o1000 };
const SHIFT: Record<string, number> = { u: 6, g: 3, o: 0 };

export function octal(bits: number): string {
  return bits.toString(8).padStart(4, '0');
}

function union(letters: string, bitsOf: (letter: string) => number | undefined): number {
  return [...letters].reduce((bits, letter) => bits | (bitsOf(letter) ?? 0), 0);
}

function invalid(mode: Mode): TaskError {
  return new TaskError(`${JSON.stringify(mode)} is not a file mode.`, {
    remedy: 'Write it in quotes, as octal ("0644") or as symbols ("u=rw,go=r").',
  });
}

/** The bits of an absolute mode; undefined for a symbolic one. */
export function absoluteMode(mode: Mode): number | undefined {
  if (typeof mode === 'string' && !/^(?:0o)?[0-7]+$/.test(mode)) return undefined;
  const bits = typeof mode === 'number' ? mode : Number.parseInt(mode.replace('0o', ''), 8);
  if (bits < 0 || bits > 0o7777) throw invalid(mode);
  return bits;
}

/** The permission bits that `mode` makes of the present ones. */
export function applyMode(mode: Mode, present: number, isFolder: boolean, umask: number): number {
  const absolute = absoluteMode(mode);
  if (absolute !== undefined) return absolute;
  let bits = present;
  for (const clause of String(mode).split(',')) {
    const [, who = '', actions] = CLAUSE.exec(clause) ?? [];
    if (!actions) throw invalid(mode);
    const reach = union(who || 'a', (letter) => WHO[letter]);
    for (const [, operator, letters = ''] of actions.matchAll(/([-+=])(\w*)/g)) {
      const rights = union(letters, (letter) => rightsOf(letter, bits, isFolder)) & reach & ~(who ? 0 : umask);
      // As with chmod, a folder loses its setuid and setgid bits only if they are named.
      if (operator === '=') bits &= ~reach | (isFolder ? 0o6000 : 0);
      bits = operator === '-' ? bits & ~rights : bits | rights;
    }
  }
  return bits;
}

function rightsOf(letter: string, bits: number, isFolder: boolean): number | undefined {
  if (letter === 'X') return isFolder || bits & 0o111 ? 0o111 : 0;
  const shift = SHIFT[letter];
  return shift === undefined ? RIGHTS[letter] : ((bits >> shift) & 0o7) * 0o111;
}
