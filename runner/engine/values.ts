import { written } from '../playbook/fields.ts';
import type { Condition } from '../playbook/tree.ts';
import { BatonError, InputError, type Position } from '../source/errors.ts';
import { type Raw, Template, type Value } from '../source/value.ts';
import { holds, resolveOptional, toBoolean, toText } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';

/** A keyword's value. One that is left out, empty or `omit` is not set. */
export function settingOf(raw: Raw | undefined, scope: Scope): Exclude<Value, null> | undefined {
  const value = raw === undefined ? undefined : resolveOptional(raw, scope);
  return value === '' ? undefined : (value ?? undefined);
}

export function flagOf(raw: Raw | undefined, scope: Scope): boolean | undefined {
  const value = settingOf(raw, scope);
  if (value === undefined) return undefined;
  // A slip must not pass for false: the keyword may be no_log or check_mode.
  if (/^(?:true|yes|on|1|false|no|off|0)$/i.test(toText(value))) return toBoolean(value);
  throw new InputError('This must yield true or false.', { position: positionIn(raw) });
}

export function textOf(raw: Raw | undefined, scope: Scope): string | undefined {
  const value = settingOf(raw, scope);
  return value === undefined ? undefined : toText(value);
}

export function amountOf(name: string, raw: Raw | undefined, scope: Scope): number | undefined {
  const text = textOf(raw, scope);
  if (text === undefined) return undefined;
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(text);
  throw new InputError(`"${name}" must be a number, and not a negative one.`, { position: positionIn(raw) });
}

export function positionIn(raw: Raw | undefined): Position | undefined {
  return raw instanceof Template ? raw.position : undefined;
}

export function firstUnmet(conditions: readonly Condition[], scope: Scope): Condition | undefined {
  return conditions.find(({ test, position }) => !holds(test, scope, position));
}

/** A name or label is only shown, so one that cannot be evaluated is shown as written. */
export function labelOf(raw: Raw, scope: Scope): string {
  try {
    return textOf(raw, scope) ?? '';
  } catch (error) {
    if (error instanceof BatonError) return written(raw);
    throw error;
  }
}
