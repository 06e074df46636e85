import { coerce } from '../../source/coerce.ts';
import { parseKeyValues } from '../../source/key-value.ts';
import { Template, type Value } from '../../source/value.ts';
import { type Builtin, type Context, define, flag, integer, type Parameters, string } from '../builtins/define.ts';
import { toText } from '../python/text.ts';
import { toList } from '../python/values.ts';

/** Options that are written inside a term are text. */
export const wholeNumber = {
  read: (value: Value) => integer.read(typeof value === 'string' && /^[-+]?\d+$/.test(value) ? BigInt(value) : value),
};
export const yesOrNo = {
  read: (value: Value) => (typeof value === 'string' ? coerce(value, { type: 'boolean' }) === true : flag.read(value)),
};

/** A lookup whose every term may carry options of its own, as in `'user section=db'`. `key` is the rest of the term. */
export function perTerm<T extends object>(
  options: Parameters<T>,
  run: (args: T & { key: string }, context: Context) => Value[],
): Builtin {
  const one = define({ key: string, ...options } as Parameters<T & { key: string }>, run);
  return (terms, named, context, label) =>
    (terms.length > 0 ? terms : ['']).map(toText).flatMap((term) => {
      const { pairs, rest } = term.includes('=') ? parseKeyValues(term) : { pairs: [], rest: [term] };
      // A term may have come from a host, so what looks like a template in it stays text.
      const own = Array.from(
        pairs,
        ([name, raw]) => [String(name), raw instanceof Template ? raw.text : String(raw)] as const,
      );
      return toList(one([rest.join(' ')], new Map([...named, ...own]), context, label));
    });
}
