import { fromJson, type Json, type Value } from '../../source/value.ts';
import { defined, OMIT } from '../python/markers.ts';
import { isMapping, isScalar, type Mapping } from '../python/values.ts';

const originals = new WeakMap<object, Value>();

/** A value in the form that Handlebars walks. A mapping's entries are evaluated only when the template reads them. */
export function expose(value: Value | undefined): unknown {
  if (value === undefined || value === OMIT) return undefined;
  if (isScalar(value)) return value;
  defined(value);
  const exposed = Array.isArray(value)
    ? value.filter((item) => item !== OMIT).map(expose)
    : isMapping(value) && proxy(value);
  if (!exposed) return undefined;
  originals.set(exposed, value);
  return exposed;
}

/** The reverse of `expose`, for what a helper is given. */
export function recover(exposed: unknown): Value {
  return originals.get(exposed as object) ?? fromJson(exposed as Json);
}

function proxy(mapping: Mapping): object {
  const read = (key: string | symbol) => {
    if (typeof key !== 'string') return undefined;
    const item = mapping.get(key);
    // Handlebars spells every key as a string.
    return item === undefined && /^\d+$/.test(key) ? mapping.get(BigInt(key)) : item;
  };
  return new Proxy(Object.create(null), {
    // To follow `../`, Handlebars compares contexts with `!=`, which makes a primitive of an object.
    get: (_, key) => (key === Symbol.toPrimitive ? () => Number.NaN : expose(read(key))),
    ownKeys: () => [...new Set(Array.from(mapping.keys(), String))],
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
  });
}
