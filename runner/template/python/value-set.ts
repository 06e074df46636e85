import type { Value } from '../../source/value.ts';
import { defined, Marker } from './markers.ts';
import { entries, isNumeric, toMapping } from './values.ts';

/** A set of any values, which are the same where `==` says so. */
export class ValueSet {
  private readonly strings = new Set<string>();
  private readonly others = new Set<string>();

  constructor(items: Value[] = []) {
    for (const item of items.values()) this.add(item);
  }

  has(value: Value): boolean {
    return typeof value === 'string' ? this.strings.has(value) : this.others.has(spell(value));
  }

  /** Whether it is new. */
  add(value: Value): boolean {
    const set = typeof value === 'string' ? this.strings : this.others;
    return set.size < set.add(typeof value === 'string' ? value : spell(value)).size;
  }
}

function spell(value: Value): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (isNumeric(value)) return String(typeof value === 'number' && !Number.isInteger(value) ? value : BigInt(value));
  if (value === null) return 'null';
  if (Array.isArray(value)) return `[${value.map(spell)}]`;
  if (value instanceof Marker) return `<${(defined(value) as Marker).typeName} ${value.text?.()}>`;
  const pairs = entries(toMapping(value)).map(spell);
  return `{${pairs.sort()}}`;
}

export function distinct(items: Value[], keyOf = (item: Value) => item): Value[] {
  const seen = new ValueSet();
  return items.filter((item) => seen.add(keyOf(item)));
}

export function without(items: Value[], unwanted: Value[]): Value[] {
  const set = new ValueSet(unwanted);
  return items.filter((item) => !set.has(item));
}
