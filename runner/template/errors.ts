import { InputError, type Position } from '../source/errors.ts';

/** A template used a variable, key or item that does not exist. */
export class UndefinedError extends InputError {}

/** A template names a filter, test, lookup or option that Baton does not have. */
export class UnsupportedError extends InputError {}

/** A message names the type of the data at fault and does not quote it, as it may be a secret. */
export function fail(message: string, remedy = 'Correct the template or the values that it reads.'): never {
  throw new InputError(message, { remedy });
}

export function at<T>(position: Position | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw locate(error, position);
  }
}

/** Gives an error the position, unless a template further in has already given its own. */
export function locate(error: unknown, position: Position | undefined): unknown {
  if (error instanceof InputError) error.position ??= position;
  // The JavaScript engine's own limits: the stack, and the size of a string, array or integer.
  if (!(error instanceof RangeError)) return error;
  return new InputError('The template nests too deeply or builds too large a value.', {
    position,
    remedy: 'Look for a value that contains itself, or split the template up.',
  });
}

/** The entry of a table that the user chose by name. */
export function choose<T>(what: string, name: string, table: Record<string, T>): T {
  if (Object.hasOwn(table, name)) return table[name] as T;
  return fail(`There is no ${what} '${name}'.`, `Use one of: ${Object.keys(table).join(', ')}.`);
}
