import { fail } from '../errors.ts';
import { Undefined } from '../python/markers.ts';
import { isTruthy, toBoolean, typeName } from '../python/values.ts';
import { aliased, any, define, nullable, off, optional, possiblyUndefined, type Table, text, unary } from './define.ts';

const fallback = define(
  { value: possiblyUndefined, default_value: optional(possiblyUndefined, ''), boolean: off },
  ({ value, default_value, boolean }) =>
    value instanceof Undefined || (boolean && !isTruthy(value)) ? default_value : value,
);

const ANSIBLE_TYPES: Record<string, string> = { undefined: 'UndefinedMarker', omit: '_OmitType' };

export const generalFilters: Table = {
  ...aliased('default d', fallback),
  mandatory: define({ value: possiblyUndefined, msg: nullable(text) }, ({ value, msg }) => {
    if (!(value instanceof Undefined)) return value;
    // Not an UndefinedError, which a `default` further out would swallow.
    return fail(msg ?? `A mandatory value is missing: ${value.error().message}`, 'Set it in the inventory or with -e.');
  }),
  ternary: define(
    {
      value: any,
      true_val: possiblyUndefined,
      false_val: possiblyUndefined,
      none_val: optional(possiblyUndefined, null),
    },
    ({ value, true_val, false_val, none_val }) => {
      if (value === null && none_val !== null) return none_val;
      return isTruthy(value) ? true_val : false_val;
    },
  ),
  type_debug: unary(possiblyUndefined, (value) => ANSIBLE_TYPES[typeName(value)] ?? typeName(value)),
  bool: unary(any, toBoolean),
  string: unary(text, (value) => value),
};
