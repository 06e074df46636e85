import { InputError, type Position } from '../source/errors.ts';
import { type Raw, type RawDict, Template } from '../source/value.ts';
import { positionOf } from '../source/yaml.ts';

// The schemas let a template stand for any value, so the fields that shape a playbook are narrowed here.

/** The position of something read from a playbook, where every mapping has one. */
export function at(container: RawDict | Raw[], key?: string | number): Position {
  const position = positionOf(container, key);
  if (!position) throw new Error('A part of a playbook has no position');
  return position;
}

function notLiteral(what: string, position: Position): InputError {
  return new InputError(`${what} cannot be a template.`, { position, remedy: 'Write it out.' });
}

export function oneOrMany(raw: Raw | undefined): Raw[] {
  if (raw === undefined || raw === null) return [];
  return Array.isArray(raw) ? raw : [raw];
}

export function listAt(dict: RawDict, key: string): Raw[] {
  const value = dict.get(key);
  if (value instanceof Template) throw notLiteral(`"${key}"`, at(dict, key));
  return oneOrMany(value);
}

export function dictAt(dict: RawDict, key: string): RawDict {
  const value = dict.get(key) ?? new Map();
  if (!(value instanceof Map)) throw notLiteral(`"${key}"`, at(dict, key));
  return value;
}

export function textAt(dict: RawDict, key: string): string | undefined {
  const value = dict.get(key) ?? undefined;
  if (value instanceof Template) throw notLiteral(`"${key}"`, at(dict, key));
  return value?.toString();
}

export function mappingsIn(list: Raw[], what: string): RawDict[] {
  return list.map((item, index) => {
    if (!(item instanceof Map)) throw notLiteral(what, at(list, index));
    return item;
  });
}

export function holdsTemplate(raw: Raw): boolean {
  if (raw instanceof Map) return [...raw.values()].some(holdsTemplate);
  return Array.isArray(raw) ? raw.some(holdsTemplate) : raw instanceof Template;
}

/** Text as the user wrote it, templates and all. */
export function written(raw: Raw): string {
  return raw instanceof Template ? raw.text : String(raw);
}
