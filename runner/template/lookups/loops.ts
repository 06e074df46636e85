import type { Value } from '../../source/value.ts';
import { any, define, nullable, optional, rest, string, type Table } from '../builtins/define.ts';
import { toItems } from '../builtins/dict-filters.ts';
import { range } from '../builtins/functions.ts';
import { elementsOf, flatten, product, subelementsOf, zip } from '../builtins/shape-filters.ts';
import { fail } from '../errors.ts';
import { percentFormat } from '../python/format.ts';
import { Random } from '../python/random.ts';
import { isMapping, isTruthy, toDict, toList, toMapping, tuple } from '../python/values.ts';
import { perTerm, wholeNumber, yesOrNo } from './terms.ts';

const ofTerms = (run: (terms: Value[]) => Value[]) => define({ terms: rest }, ({ terms }) => run(terms));

function rowsOf(combine: (lists: Value[][]) => Value[][]) {
  return ofTerms((terms) => {
    if (terms.length === 0) fail('This lookup needs at least one list.');
    return combine(terms.map(toList)).map((row) => flatten(row, 1));
  });
}

const sequence = perTerm(
  {
    start: optional(wholeNumber, 1),
    end: nullable(wholeNumber),
    count: nullable(wholeNumber),
    stride: optional(wholeNumber, 1),
    format: optional(string, '%d'),
  },
  (args) => {
    const short =
      /^(?:(?:(\d+)-)?(\d+)(?:\/(-?\d+))?(?::(.+))?)?$/.exec(args.key) ??
      fail('The sequence is not written as start-end/stride:format.');
    const [start, stride] = [BigInt(short[1] ?? args.start), BigInt(short[3] ?? args.stride)];
    const end = short[2] ?? args.end;
    if ((end === undefined) === (args.count === undefined)) fail("A sequence needs either 'end' or 'count'.");
    if (stride === 0n) return [];
    if (end !== undefined && (BigInt(end) - start) * stride < 0n)
      fail('The stride of the sequence leads away from its end.');
    const stop = end === undefined ? start + BigInt(args.count ?? 0) * stride : BigInt(end) + (stride > 0n ? 1n : -1n);
    return range(start, stop, stride).map((number) => percentFormat(short[4] ?? args.format, number));
  },
);

/** A copy of the mapping, less what the keys lead to. */
function withoutPath(value: Value, [key = '', ...deeper]: string[]): Value {
  const copy = toDict(value);
  if (deeper.length > 0) return copy.set(key, withoutPath(copy.get(key) ?? null, deeper));
  copy.delete(key);
  return copy;
}

const wasSkipped = (value: Value) => isMapping(value) && isTruthy(value.get('skipped') ?? false);

const subelements = define(
  { elements: any, path: string, flags: optional(any, new Map()) },
  ({ elements, path, flags }) => {
    const skipMissing = yesOrNo.read(toMapping(flags).get('skip_missing') ?? false);
    const keys = path.split('.');
    return (wasSkipped(elements) ? [] : elementsOf(elements)).flatMap((element) => {
      const items = wasSkipped(element) ? [] : subelementsOf(element, keys, skipMissing);
      const owner = items.length > 0 ? withoutPath(element, keys) : null;
      return items.map((item) => tuple([owner, item]));
    });
  },
);

export const loopLookups: Table = {
  list: ofTerms((terms) => terms),
  items: ofTerms((terms) => flatten(terms, 1)),
  indexed_items: ofTerms((terms) => flatten(terms, 1).map((item, index) => tuple([BigInt(index), item]))),
  flattened: ofTerms((terms) => flatten(terms, Number.POSITIVE_INFINITY)),
  dict: ofTerms((terms) => terms.flatMap((term) => toItems(toMapping(term)))),
  nested: rowsOf(product),
  cartesian: rowsOf(product),
  together: rowsOf((lists) => zip(lists, Math.max)),
  random_choice: ofTerms((terms) => (terms.length > 0 ? [new Random().choose(terms)] : [])),
  sequence,
  subelements,
};
