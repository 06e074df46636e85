import type { Schema } from './schema.ts';
import type { Raw } from './value.ts';

const TRUE = /^(?:y|yes|on|t|true|1)$/i;
const FALSE = /^(?:n|no|off|f|false|0)$/i;

/** Ansible's conversions of an option to its declared type. What cannot be converted is left for validation. */
export function coerce(value: Raw, schema: Schema | undefined): Raw {
  if (Array.isArray(value)) {
    const items = value.map((item) => coerce(item, schema?.items));
    // Only the list as it was written knows the positions of its items.
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (value === null || typeof value === 'object') return value;
  const text = String(value).trim();
  switch (schema?.type) {
    case 'boolean':
      return TRUE.test(text) || (FALSE.test(text) ? false : value);
    case 'integer':
      return /^[-+]?\d+$/.test(text) ? BigInt(text) : value;
    case 'number':
      return /^[-+]?(?:\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : value;
    case 'string':
      if (typeof value === 'boolean') return value ? 'True' : 'False';
      return Number.isInteger(value) ? `${text}.0` : String(value);
    case 'array':
      if (typeof value !== 'string') return coerce([value], schema);
      return coerce(text === '' ? [] : text.split(',').map((item) => item.trim()), schema);
    default:
      return value;
  }
}
