import { InputError } from '../../source/errors.ts';
import type { Value } from '../../source/value.ts';
import { sourceWarnings } from '../../source/warnings.ts';
import { choose, fail, UndefinedError, UnsupportedError } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { attributesOf, Callable, Instance, Namespace, Undefined } from '../python/markers.ts';
import { Random } from '../python/random.ts';
import { toText } from '../python/text.ts';
import { toDict, toList } from '../python/values.ts';
import {
  aliased,
  any,
  bigInteger,
  define,
  flag,
  integer,
  keywords,
  nullable,
  on,
  optional,
  rest,
  string,
  type Table,
  text,
} from './define.ts';
import { capitalize } from './string-methods.ts';
import { now } from './time.ts';

function lookupFunction(alwaysList: boolean) {
  return define(
    { name: string, terms: rest, wantlist: optional(flag, alwaysList), errors: optional(string, 'strict'), keywords },
    ({ name, terms, wantlist, errors, keywords }, context) => {
      const goesOn = choose('way with errors', errors, { strict: false, warn: true, ignore: true });
      let results: Value[];
      try {
        const found = context.apply('lookup', name, terms, keywords);
        if (found instanceof Undefined) return found;
        results = toList(found);
      } catch (error) {
        if (!goesOn || !(error instanceof InputError) || error instanceof UnsupportedError) throw error;
        if (errors === 'warn')
          sourceWarnings.emit('warning', `The lookup '${name}' failed: ${error.message}`, error.position);
        return wantlist ? [] : null;
      }
      if (wantlist || results.length === 0) return results;
      if (results.length === 1) return results[0] ?? null;
      return results.every((item) => typeof item === 'string') ? results.join(',') : results;
    },
  );
}

/** From `start` up to `stop`, without it. */
export function range(start: bigint, stop: bigint, step: bigint): bigint[] {
  if (step === 0n) fail('The step of a range cannot be zero.');
  const length = Math.ceil(Number(stop - start) / Number(step));
  checkLimit('items', length);
  return Array.from({ length }, (_, index) => start + BigInt(index) * step);
}

const cycler = define({ items: rest }, ({ items }) => {
  if (items.length === 0) fail('A cycler needs something to cycle through.');
  let count = 0;
  const reset = () => {
    count = 0;
    return null;
  };
  const attributes = attributesOf({
    current: () => items[count % items.length],
    next: () => new Callable(() => items[count++ % items.length] ?? null),
    reset: () => new Callable(reset),
  });
  return new Instance('Cycler', attributes);
});

const FILLER = 'lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor'.split(' ');

const lipsum = define(
  { n: optional(integer, 5), html: on, min: optional(integer, 20), max: optional(integer, 100) },
  (args) => {
    checkLimit('items', Math.max(args.n, 1) * Math.max(args.max, 1));
    const random = new Random();
    const paragraphs = Array.from({ length: args.n }, () => {
      const length = args.min + Number(random.below(BigInt(args.max - args.min)));
      return `${capitalize(Array.from({ length }, () => random.choose(FILLER)).join(' '))}.`;
    });
    return args.html ? paragraphs.map((each) => `<p>${each}</p>`).join('\n') : paragraphs.join('\n\n');
  },
);

export const functions: Table = {
  lookup: lookupFunction(false),
  ...aliased('query q', lookupFunction(true)),
  dict: define(
    { source: optional(any, []), keywords },
    ({ source, keywords }) => new Map([...toDict(source), ...keywords]),
  ),
  namespace: define({ source: optional(any, []), keywords }, ({ source, keywords }) => {
    return new Namespace(new Map([...toDict(source), ...keywords].map(([key, item]) => [toText(key), item])));
  }),
  range: define(
    { start: bigInteger, stop: nullable(bigInteger), step: optional(bigInteger, 1n) },
    ({ start, stop, step }) => (stop === undefined ? range(0n, start, step) : range(start, stop, step)),
  ),
  cycler,
  joiner: define({ sep: optional(any, ', ') }, ({ sep }) => {
    let calls = 0;
    return new Callable(() => (calls++ === 0 ? '' : sep));
  }),
  lipsum,
  now,
  undef: define({ hint: optional(text, 'A required variable has not been set.') }, ({ hint }) => {
    return new Undefined(() => new UndefinedError(hint, { remedy: 'Set the variable in the inventory or with -e.' }));
  }),
};
