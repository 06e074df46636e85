import type { Position } from './errors.ts';

/** Plain data, as modules take and return it. */
export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Templates follow Python, which tells 1 from 1.0: an integer is a bigint and a float is a number. */
export type Scalar = null | boolean | bigint | number | string;
export type Value = Scalar | Value[] | Dict | LazyDict;
export type Dict = Map<Scalar, Value>;

/** A mapping whose values are worked out when they are read, such as `hostvars`. */
export class LazyDict {
  constructor(
    readonly keys: () => Iterable<Scalar>,
    readonly get: (key: Scalar) => Value | undefined,
  ) {}
}

/**
 * Text with Jinja markers that the user wrote, in a file or a flag. Only these are ever evaluated: a plain string
 * stays text whatever it holds, so nothing that came from a host can become a template.
 */
export class Template {
  constructor(
    readonly text: string,
    readonly position?: Position,
  ) {}
}

/** A value as the user wrote it, with its templates not yet evaluated. */
export type Raw = Value | Template | Raw[] | RawDict;
export type RawDict = Map<Scalar, Raw>;

/** Marks the user's own text as a template if it holds any marker. */
export function trusted(text: string, position?: Position): string | Template {
  return /\{[{%#]/.test(text) ? new Template(text, position) : text;
}

export function toJson(value: Raw): Json {
  if (typeof value === 'bigint') return Number(value);
  if (value === null || typeof value !== 'object') return value;
  if (value instanceof Template) return value.text;
  if (Array.isArray(value)) return value.map(toJson);
  return Object.fromEntries(Array.from(value.keys(), (key) => [String(key), toJson(value.get(key) ?? null)]));
}

export function fromJson(json: Json): Value {
  if (typeof json === 'number') return Number.isInteger(json) ? BigInt(json) : json;
  if (json === null || typeof json !== 'object') return json;
  if (Array.isArray(json)) return json.map(fromJson);
  const dict: Dict = new Map();
  for (const [key, item] of Object.entries(json)) if (item !== undefined) dict.set(key, fromJson(item));
  return dict;
}
