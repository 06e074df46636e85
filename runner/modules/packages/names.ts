import { InputError } from '../../source/errors.ts';
import { wildcardRegExp } from '../files/tree/criteria.ts';

export type PackageState = 'present' | 'installed' | 'latest' | 'absent' | 'removed';

export function isRemoval(state: string | undefined): boolean {
  return state === 'absent' || state === 'removed';
}

export function isPattern(name: string): boolean {
  return /[*?]/.test(name);
}

/** Whether a name or a version fits a pattern with `*` and `?`. */
export function fits(pattern: string, text: string): boolean {
  return isPattern(pattern) ? wildcardRegExp(pattern).test(text) : pattern === text;
}

export function notAName(text: string): InputError {
  return new InputError(`"${text}" is not the name of a package.`, {
    remedy: 'Give each package as an item of a list, and flags as options of the module.',
  });
}

/** Roles pass lists with empty items, and with repeats. */
export function namesOf({ name = [] }: { name?: string[] | undefined }): string[] {
  const names = new Set(name.map((text) => text.trim()).filter(Boolean));
  for (const text of names) if (/^-|[\t\n]/.test(text)) throw notAName(text);
  return [...names];
}

/** The flags whose conditions hold. */
export function flags(conditions: Record<string, unknown>): string[] {
  return Object.keys(conditions).filter((flag) => conditions[flag]);
}

/** Looks up what a name or a pattern stands for. */
export function byName<Item extends { name: string }>(items: Item[]): (pattern: string) => Item[] {
  const named = new Map<string, Item[]>();
  for (const item of items) named.set(item.name, [...(named.get(item.name) ?? []), item]);
  return (pattern) => {
    if (!isPattern(pattern)) return named.get(pattern) ?? [];
    const expression = wildcardRegExp(pattern);
    return items.filter(({ name }) => expression.test(name));
  };
}
