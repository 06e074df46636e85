import { coerce } from './coerce.ts';
import { compiled, schemaIndex } from './compiled.ts';
import { InputError, type Position } from './errors.ts';
import { markOrigin, positionOf } from './positions.ts';
import { explain, type Subject } from './schema-errors.ts';
import { fromJson, type Json, type JsonObject, type Raw, type RawDict, Template, toJson, type Value } from './value.ts';

/** The parts of a JSON Schema that Baton reads for itself. */
export interface Schema {
  description?: string;
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: Json[];
  default?: Json;
  /** On a property: other names for it. */
  'x-aliases'?: string[];
  /** On a module: other names for it. */
  'x-names'?: string[];
  /** On a module: the option that takes its free-form text. */
  'x-free-form'?: string;
}

const TEMPLATE = Symbol('template');
const parsed = new Map<string, Schema>();

/** Each is a path in schemas/ without `.json`, such as `modules/copy`. */
export function schemaNames(): string[] {
  return schemaIndex().names;
}

/** The module that has this among its other names. */
export function moduleNamed(alias: string): string | undefined {
  const { aliases } = schemaIndex();
  return Object.hasOwn(aliases, alias) ? aliases[alias] : undefined;
}

export function schemaOf(name: string): Schema {
  const schema: Schema = parsed.get(name) ?? JSON.parse(compiled(name).text);
  parsed.set(name, schema);
  return schema;
}

/** A template passes for any value, since only running can tell what it yields. */
export function validate(name: string, raw: Raw, fallback?: Position): void {
  check(name, raw, { name: `the ${name}`, noun: 'key', fallback });
}

const originals = new WeakMap<object, RawDict>();

/** A flat set of options under their main names, converted to their types, with defaults, and valid. */
export function normalise(name: string, raw: RawDict, what: string, fallback?: Position): JsonObject {
  const properties = Object.entries(schemaOf(name).properties ?? {});
  const options: RawDict = new Map();
  const origin = positionOf(raw) ?? fallback;
  const positions = origin && markOrigin(options, origin);

  for (const [key, value] of raw) {
    const written = String(key);
    const known = properties.find(([main, schema]) => main === written || schema['x-aliases']?.includes(written));
    if (known && value === null) continue;
    const [main, schema] = known ?? [written];
    const position = positionOf(raw, key) ?? origin;
    if (options.has(main)) {
      throw new InputError(`${what} is given "${main}" twice, under different names.`, {
        position,
        remedy: 'Keep one.',
      });
    }
    options.set(main, coerce(value, schema));
    if (position) positions?.set(main, position);
  }
  for (const [main, schema] of properties) {
    if (schema.default !== undefined && !options.has(main)) options.set(main, fromJson(schema.default));
  }

  check(name, options, { name: what, noun: 'option', fallback });
  const normal = toJson(options) as JsonObject;
  originals.set(normal, options);
  return normal;
}

/** For an option that is written out as data. Plain JSON rounds large integers, takes 1.0 for 1 and reorders keys. */
export const exactOption = (normal: object, name: string) => originals.get(normal)?.get(name) as Value | undefined;

function check(name: string, raw: Raw, subject: Subject): void {
  const validator = compiled(name).check;
  if (raw instanceof Template || validator(checkable(raw))) return;
  throw explain(validator.errors ?? [], raw, subject);
}

/** JSON, but with a symbol for each template: the compiled schemas let a symbol pass. */
function checkable(raw: Raw): unknown {
  if (raw instanceof Template) return TEMPLATE;
  if (Array.isArray(raw)) return raw.map(checkable);
  if (!(raw instanceof Map)) return toJson(raw);
  return Object.fromEntries(Array.from(raw, ([key, value]) => [String(key), checkable(value)]));
}
