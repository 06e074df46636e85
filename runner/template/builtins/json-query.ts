import type * as JmesPath from 'jmespath';
import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { library } from '../library.ts';
import { Undefined } from '../python/markers.ts';
import { isMapping, isScalar } from '../python/values.ts';
import { finalize } from '../views.ts';
import { any, define, string } from './define.ts';

const jmespath = library<typeof JmesPath>('jmespath');

/** What the library is given in place of each mapping, and the way back. */
const originals = new WeakMap<object, Value>();

/** A mapping's values are worked out only if the query reads them, as most of `hostvars` is never asked for. */
function expose(value: Value): unknown {
  if (isScalar(value)) return typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (Array.isArray(value)) return value.map(expose);
  if (!isMapping(value)) return finalize(value);
  const read = (key: string | symbol) => {
    if (typeof key !== 'string') return undefined;
    const item = value.get(key);
    if (item !== undefined) return item instanceof Undefined ? item.fail() : expose(item);
    // The library asks each object this, to tell whether it is empty or equal to another.
    return key === 'hasOwnProperty' ? () => true : undefined;
  };
  const proxy = new Proxy(Object.create(null), {
    get: (_, key) => read(key),
    ownKeys: () => [...new Set(Array.from(value.keys(), String))],
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
  });
  originals.set(proxy, value);
  return proxy;
}

/** The library's own objects have a prototype, so a query can find a function there. That is no data. */
function recover(found: unknown): Value {
  if (typeof found === 'number') return Number.isSafeInteger(found) ? BigInt(found) : found;
  if (found === undefined || typeof found === 'function' || found === Object.prototype) return null;
  if (isScalar(found)) return found;
  if (Array.isArray(found)) return found.map(recover);
  const object = found as object;
  return originals.get(object) ?? new Map(Object.entries(object).map(([key, item]) => [key, recover(item)]));
}

export const jsonQuery = define({ data: any, expr: string }, ({ data, expr }) => {
  try {
    return recover(jmespath().search(expose(data), expr));
  } catch (error) {
    if (!(error instanceof Error) || 'remedy' in error || error instanceof RangeError) throw error;
    return fail(`The JMESPath query failed: ${error.message}`, 'Correct the query.');
  }
});
