import { InputError } from '../../source/errors.ts';
import type { Dict, Raw, Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import type { FileOptions } from '../jinja-file.ts';
import { defined, Undefined } from '../python/markers.ts';
import { toFloat } from '../python/numbers.ts';
import { toText } from '../python/text.ts';
import { isNumeric, isTruthy, toList, toMapping, wrongType } from '../python/values.ts';

export type Kind = 'filter' | 'test' | 'lookup';

/** What a running template offers to the functions that it calls. */
export interface Context {
  /** A variable, or else a function such as `range`. */
  lookup(name: string): Value | undefined;
  variable(name: string): Value | undefined;
  view(raw: Raw): Value;
  names(): Iterable<string>;
  apply(kind: Kind, name: string, positional: Value[], named: Map<string, Value>): Value;
  renderFile(path: string, options: FileOptions, extra?: Dict): Value;
  /** Counts one unit of work against the limit. */
  step(): void;
  /** Counts one level of recursion against the limit. */
  nested<T>(work: () => T): T;
}

/** A filter, test, method, lookup or function. The value that it applies to is its first argument. */
export type Builtin = (positional: Value[], named: Map<string, Value>, context: Context, label: string) => Value;
export type Table = Record<string, Builtin>;

export interface Parameter<T> {
  read: (value: Value) => T;
  fallback?: { value: T };
  collects?: 'positional' | 'named';
  takesUndefined?: true;
}

export type Parameters<T> = { [Name in keyof T]: Parameter<T[Name]> };

export const any: Parameter<Value> = { read: (value) => value };
export const possiblyUndefined: Parameter<Value> = { ...any, takesUndefined: true };
/** Anything, as Python prints it. */
export const text = { read: toText };
export const string = { read: (value: Value) => (typeof value === 'string' ? value : wrongType('a string', value)) };
export const list = { read: toList };
export const mapping = { read: toMapping };
export const flag = { read: isTruthy };
export const number = { read: (value: Value) => (isNumeric(value) ? value : wrongType('a number', value)) };
export const float = { read: (value: Value) => toFloat(number.read(value)) };
export const bigInteger = {
  read: (value: Value) =>
    isNumeric(value) && typeof value !== 'number' ? BigInt(value) : wrongType('an integer', value),
};
export const integer = { read: (value: Value) => Number(bigInteger.read(value)) };
/** Python's `*args` and `**kwargs`. Parameters after `rest` can be given by name only. */
export const rest: Parameter<Value[]> = { read: toList, collects: 'positional' };
export const keywords: Parameter<Map<string, Value>> = {
  read: (value) => value as Map<string, Value>,
  collects: 'named',
};

export function optional<T>(parameter: Parameter<T>, value: T): Parameter<T> {
  return { ...parameter, fallback: { value } };
}

export const off = optional(flag, false);
export const on = optional(flag, true);

/** A parameter whose default is Python's `None`. */
export function nullable<T>(parameter: Parameter<T>): Parameter<T | undefined> {
  return { read: (value) => (value === null ? undefined : parameter.read(value)), fallback: { value: undefined } };
}

/** Binds arguments as Python does, in the order of `parameters`. An undefined argument makes the result undefined. */
export function define<T extends object>(
  parameters: Parameters<T>,
  run: (args: T, context: Context) => Value,
): Builtin {
  const signature = Object.entries<Parameter<unknown>>(parameters);
  const isOpen = signature.some(([, parameter]) => parameter.collects === 'named');
  return (positional, named, context, label) => {
    const refuse = (problem: string) =>
      fail(`The ${label} ${problem}.`, `It takes: ${Object.keys(parameters).join(', ')}.`);
    const extra = isOpen || named.size > 0 ? new Map(named) : named;
    const args: Record<string, unknown> = {};
    let used = 0;
    for (const [name, parameter] of signature) {
      if (parameter.collects === 'named') args[name] = extra;
      else if (parameter.collects) {
        args[name] = positional.slice(used).map(defined);
        used = positional.length;
      } else {
        const isPositional = used < positional.length;
        const value = isPositional ? positional[used++] : named.get(name);
        if (extra.delete(name) && isPositional) refuse(`got '${name}' twice`);
        if (value instanceof Undefined && !parameter.takesUndefined) return value;
        if (value !== undefined) args[name] = read(parameter, value, label);
        else args[name] = parameter.fallback ? parameter.fallback.value : refuse(`needs the argument '${name}'`);
      }
    }
    if (used < positional.length) refuse('got too many arguments');
    if (extra.size > 0 && !isOpen) refuse(`has no argument '${[...extra.keys()][0]}'`);
    return run(args as T, context);
  };
}

function read<T>(parameter: Parameter<T>, value: Value, label: string): T {
  try {
    return parameter.read(value);
  } catch (error) {
    if (error instanceof InputError) error.message = error.message.replace(/^Expected/, `The ${label} expected`);
    throw error;
  }
}

/** Shorthand for a builtin that takes nothing but the value that it applies to. */
export function unary<T>(parameter: Parameter<T>, run: (value: T) => Value): Builtin {
  return define<{ value: T }>({ value: parameter }, ({ value }) => run(value));
}

/** One builtin under several names. */
export function aliased(names: string, builtin: Builtin): Table {
  return Object.fromEntries(names.split(' ').map((name) => [name, builtin]));
}
