import { InputError } from '../../source/errors.ts';
import type { Value } from '../../source/value.ts';
import { fail, UndefinedError, UnsupportedError } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { Namespace, Undefined } from '../python/markers.ts';
import { toText } from '../python/text.ts';
import { toDict, toList } from '../python/values.ts';
import { any, define, flag, integer, keywords, nullable, optional, rest, string, type Table, text } from './define.ts';

function lookupFunction(alwaysList: boolean) {
  return define(
    { name: string, terms: rest, wantlist: optional(flag, alwaysList), errors: optional(string, 'strict'), keywords },
    ({ name, terms, wantlist, errors, keywords }, context) => {
      if (errors !== 'strict' && errors !== 'ignore')
        fail(`errors='${errors}' is not supported.`, "Use 'strict' or 'ignore'.");
      let results: Value[];
      try {
        const found = context.apply('lookup', name, terms, keywords);
        if (found instanceof Undefined) return found;
        results = toList(found);
      } catch (error) {
        if (errors === 'strict' || !(error instanceof InputError) || error instanceof UnsupportedError) throw error;
        return wantlist ? [] : null;
      }
      if (wantlist || results.length === 0) return results;
      if (results.length === 1) return results[0] ?? null;
      return results.every((item) => typeof item === 'string') ? results.join(',') : results;
    },
  );
}

export const functions: Table = {
  lookup: lookupFunction(false),
  query: lookupFunction(true),
  q: lookupFunction(true),
  dict: define(
    { source: optional(any, []), keywords },
    ({ source, keywords }) => new Map([...toDict(source), ...keywords]),
  ),
  namespace: define({ source: optional(any, []), keywords }, ({ source, keywords }) => {
    return new Namespace([...toDict(source), ...keywords].map(([key, item]) => [toText(key), item]));
  }),
  range: define({ start: integer, stop: nullable(integer), step: optional(integer, 1) }, ({ start, stop, step }) => {
    if (step === 0) fail('The step of a range cannot be zero.');
    const [from, to] = stop === undefined ? [0, start] : [start, stop];
    const length = Math.ceil((to - from) / step);
    checkLimit('items', length);
    return Array.from({ length }, (_, index) => BigInt(from + index * step));
  }),
  undef: define({ hint: optional(text, 'A required variable has not been set.') }, ({ hint }) => {
    return new Undefined(() => new UndefinedError(hint, { remedy: 'Set the variable in the inventory or with -e.' }));
  }),
};
