import fc from 'fast-check';
import { InputError } from '../../../runner/source/errors.ts';

/** For a longer search: BATON_SEED=7 BATON_RUNS=100000. */
export const RUNS = { seed: Number(process.env.BATON_SEED ?? 1), numRuns: Number(process.env.BATON_RUNS ?? 400) };

/** Any text, rich in these pieces. */
export function hostile(pieces) {
  const anyCharacter = fc.string({ unit: 'binary', minLength: 1, maxLength: 1 });
  const unit = fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, { weight: 1, arbitrary: anyCharacter });
  return fc.string({ unit, maxLength: 30, size: 'max' });
}

/** Whatever the text, `read` returns or refuses it as bad input. A long repeat shows up a pattern that backtracks. */
export function neverCrashes(pieces, read) {
  const holds = (text) => {
    try {
      read(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  };
  const few = fc.array(fc.constantFrom(...pieces), { maxLength: 2 }).map((some) => some.join(''));
  const long = fc.tuple(few, few, few).map(([start, middle, end]) => start + middle.repeat(5000) + end);
  fc.assert(fc.property(hostile(pieces), holds), RUNS);
  fc.assert(fc.property(long, holds), { ...RUNS, numRuns: RUNS.numRuns / 10 });
}
