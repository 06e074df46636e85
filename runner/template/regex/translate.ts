import { literal, type Mode, readClass, readEscaped, shorthand } from './characters.ts';
import { Reader } from './reader.ts';

export interface Translation {
  source: string;
  ignoresCase: boolean;
  /** The numbers of the groups that were added to make others atomic. */
  helpers: number[];
  /** On a text that is shorter, it cannot backtrack for long. */
  safeLength: number;
}

/** Far below what makes V8's compiler fail, which it does only at the first match. */
const [LONGEST, DEEPEST] = [20_000, 100];

/** Turns a pattern in Python's syntax into one for JavaScript's `u` mode. */
export function translate(pattern: string, flags: string): Translation {
  const reader = new Reader(pattern);
  if (pattern.length > LONGEST)
    new Reader(`${pattern.slice(0, 20)}...`).refuse(`it is longer than ${LONGEST} characters`, 'Split it up.');
  const active = flags + (reader.take(/(?:\(\?[aimsux]+\))+/y)?.[0] ?? '');
  const ignoresCase = active.includes('i') && !active.includes('a') && !/\(\?[a-z]*-[a-z]*i/.test(pattern);
  const translator = new Translator(reader, ignoresCase, /\\[1-9]/.test(pattern));
  const body = translator.alternatives(active, 0);
  if (reader.skip(')')) reader.refuse('a ) closes nothing');
  const source = flags.includes('$') ? `(?:${body})$` : body;
  // Brackets of the text itself are spelled as escapes, so each that is left opens a group.
  const groups = Array.from(source.matchAll(/\((?:\?<(?![=!])(\$\$)?|(?!\?))/g), ([, helper]) => helper);
  const helpers = groups.flatMap((helper, index) => (helper ? index + 1 : []));
  // Each repeat can multiply the work by the length of the text, and one inside another makes it exponential.
  const safeLength = translator.nestsRepeats ? 16 : Math.max(1e10 ** (1 / (translator.repeats + 1)), 16);
  return { source, ignoresCase, helpers, safeLength };
}

class Translator {
  repeats = 0;
  /** Whether something is repeated that can itself match in several ways. */
  nestsRepeats = false;
  private choices = 0;
  private helpers = 0;
  /** The name of each group, from group 1 on, and those of the groups that have ended. */
  private readonly names: string[] = [];
  private readonly closed = new Set<string | undefined>();

  constructor(
    private readonly reader: Reader,
    private readonly ignoresCase: boolean,
    /** References go by name, as added groups move the numbers. */
    private readonly namesAll: boolean,
  ) {}

  alternatives(flags: string, depth: number): string {
    if (depth > DEEPEST) this.reader.refuse(`its groups nest more than ${DEEPEST} deep`, 'Simplify it.');
    const ignored = flags.includes('x') ? /(?:\(\?#[^)]*\)|[\t-\r ]|#[^\n]*)*/y : /(?:\(\?#[^)]*\))*/y;
    let source = '';
    for (this.reader.take(ignored); !this.reader.take(/(?=\))|$/y); this.reader.take(ignored)) {
      const anchor = this.reader.take(/[|^$]|\\[AZbB]/y)?.[0];
      if (anchor === '|') this.choices++;
      if (anchor) source += this.anchor(anchor, flags);
      else {
        const choices = this.choices;
        const atom = this.atom(flags, depth);
        this.reader.take(ignored);
        source += this.repeated(atom, this.choices > choices);
      }
    }
    return source;
  }

  private mode(flags: string): Mode {
    return { ascii: flags.includes('a'), bothCases: flags.includes('i') && !this.ignoresCase };
  }

  private anchor(token: string, flags: string): string {
    // JavaScript's own `m` also takes \r as the end of a line.
    if (token === '^') return flags.includes('m') ? '(?<=^|\\n)' : '^';
    if (token === '$') return flags.includes('m') ? '(?=\\n|$)' : '(?=\\n?$)';
    const word = `[${shorthand('w', this.mode(flags))}]`;
    if (token === '\\b') return `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
    if (token === '\\B') return `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word})(?!^$))`;
    return token === '|' ? token : token === '\\A' ? '^' : '$';
  }

  private atom(flags: string, depth: number): string {
    const { reader } = this;
    const mode = this.mode(flags);
    if (reader.take(REPEAT)) reader.refuse('there is nothing to repeat', 'Put a backslash before a literal *, + or ?.');
    if (reader.skip('.')) return flags.includes('s') ? '[^]' : '[^\\n]';
    if (reader.skip('[')) return readClass(reader, mode);
    if (reader.skip('(')) return this.group(flags, depth);
    if (!reader.skip('\\')) return literal(reader.next() ?? '', mode);
    const letter = reader.take(/[wds]/iy)?.[0];
    if (letter) return `[${/[WDS]/.test(letter) ? '^' : ''}${shorthand(letter, mode)}]`;
    const number = reader.take(/(?![0-7]{3})[1-9]\d?/y)?.[0];
    return number ? this.reference(this.names[Number(number) - 1]) : literal(readEscaped(reader), mode);
  }

  private group(flags: string, depth: number): string {
    const { reader } = this;
    const body = (inner = flags) => {
      const source = this.alternatives(inner, depth + 1);
      return reader.skip(')') ? source : reader.refuse('unterminated group');
    };
    const [, kind, name] = reader.take(/\?P(?:(<)|=)((?!\d)[\w\xaa-\uffff]+)(?:(?<=<.*)>|(?<==.*)\))/uy) ?? [];
    if (name && !kind) return this.reference(name);
    if (name || !reader.skip('?')) {
      const label = name ?? `$${this.names.length}`;
      if (this.names.includes(label)) reader.refuse(`two groups are named ${label}`);
      this.names.push(label);
      const source = `(${name || this.namesAll ? `?<${label}>` : ''}${body()})`;
      this.closed.add(label);
      return source;
    }
    const look = reader.take(/<?[=!]/y)?.[0];
    if (look) return `(?:(?${look}${body()}))`;
    if (reader.skip('>')) return this.atomic(body());
    if (reader.skip('(')) reader.refuse('Baton does not support conditional groups', 'Write the two cases with |.');
    const [, on, off = ''] =
      reader.take(/([aimsux]*)(?:-([imsx]+))?:/y) ??
      reader.refuse('it has an unknown kind of group, or flags that are not at its start');
    return `(?:${body([...flags].filter((flag) => !off.includes(flag)).join('') + on)})`;
  }

  private reference(name: string | undefined): string {
    return this.closed.has(name) ? `\\k<${name}>` : this.reader.refuse('it refers to a group that has not ended');
  }

  /** Nothing backtracks into a lookahead, and a reference then consumes what that found. */
  private atomic(source: string): string {
    const name = `$$${this.helpers++}`;
    return `(?:(?=(?<${name}>${source}))\\k<${name}>)`;
  }

  private repeated(atom: string, hasChoices: boolean): string {
    const [, repeat, manner = ''] = this.reader.take(REPEAT) ?? [];
    if (!repeat) return atom;
    this.choices++;
    if (repeat !== '?') {
      this.repeats++;
      this.nestsRepeats ||= hasChoices;
    }
    const source = atom + repeat.replace('{,', '{0,');
    return manner === '+' ? this.atomic(source) : source + manner;
  }
}

const REPEAT = /([*+?]|\{(?:\d+|\d*,\d*)\})([?+]?)/y;
