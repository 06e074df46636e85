import { createContext, Script } from 'node:vm';
import { InputError } from '../source/errors.ts';
import { fail } from './errors.ts';
import { type Translation, translate } from './regex/translate.ts';

export { expandReplacement } from './regex/replacement.ts';

const MOST_CACHED = 10_000;
const translations = new Map<string, Translation>();
const safeLengths = new WeakMap<RegExp, number>();

/**
 * Compiles a pattern in Python's syntax. `flags` may hold Python's `i`, `m`, `s` and `x`, JavaScript's `g` and `y`,
 * and `$` for a match that must reach the end of the text.
 */
export function pythonRegExp(pattern: string, flags = ''): RegExp {
  const key = `${flags} ${pattern}`;
  if (translations.size > MOST_CACHED) translations.clear();
  const translation = translations.get(key) ?? translate(pattern, flags);
  translations.set(key, translation);
  const { source, ignoresCase, helpers, safeLength } = translation;
  const Kind = helpers.length > 0 ? hiding(helpers) : RegExp;
  try {
    const compiled = new Kind(source, `u${ignoresCase ? 'i' : ''}${flags.replace(/[^gy]/g, '')}`);
    safeLengths.set(compiled, safeLength);
    return compiled;
  } catch (error) {
    const reason = (error as Error).message.split(': ').at(-1)?.toLowerCase();
    throw new InputError(`The regular expression ${pattern} is not valid: ${reason}.`, { remedy: 'Simplify it.' });
  }
}

/** Keeps the groups that the translation added out of each match, so that the user's keep their numbers. */
function hiding(helpers: number[]) {
  return class extends RegExp {
    override exec(text: string): RegExpExecArray | null {
      const match = super.exec(text);
      for (const index of helpers.toReversed()) match?.splice(index, 1);
      return match;
    }
  };
}

const SECONDS = 10;
let guard: { script: Script; context: { work?: () => unknown } } | undefined;

/** Does `work`, which matches the pattern against a text of that length, and stops it if it backtracks without end. */
export function withDeadline<T>(pattern: RegExp, length: number, work: () => T): T {
  // The watchdog is a thread, too dear for every small match.
  if (length < (safeLengths.get(pattern) ?? 0)) return work();
  guard ??= { script: new Script('work()'), context: createContext({}) };
  guard.context.work = work;
  try {
    return guard.script.runInContext(guard.context, { timeout: SECONDS * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return fail(
      `A regular expression was still matching after ${SECONDS} seconds.`,
      'Look for a repeat inside a repeat, such as (a+)+, and anchor a pattern that starts with .* by ^.',
    );
  }
}
