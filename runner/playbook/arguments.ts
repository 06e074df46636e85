import { InputError, type Position } from '../source/errors.ts';
import { parseKeyValues } from '../source/key-value.ts';
import { markOrigin, positionOf } from '../source/positions.ts';
import { normalise, type Schema, schemaOf } from '../source/schema.ts';
import { suggest } from '../source/suggest.ts';
import { type JsonObject, type Raw, type RawDict, type Scalar, Template, trusted } from '../source/value.ts';
import { resolve, UnsupportedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import type { Call } from './action.ts';
import { at, written } from './fields.ts';
import { readConditions } from './keywords.ts';
import { checkConditions, checkTemplates } from './syntax.ts';
import type { Arguments, Signature } from './tree.ts';

// A command keeps its own `name=value` words: Ansible takes only these out of it.
const INLINE_OPTION = /^(?:chdir|creates|executable|removes|stdin|stdin_add_newline|strip_empty_ends)=/;
const SPACED_WORD = /(?:\{\{.*?\}\}|\{%.*?%\}|"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+[ \t]*/gs;

/** Later mappings win, and each entry keeps its position. */
function merge(dicts: RawDict[], position: Position, keep: (key: Scalar) => boolean = () => true): RawDict {
  const merged: RawDict = new Map();
  const positions = markOrigin(merged, position);
  for (const dict of dicts) {
    for (const [key, value] of dict) {
      if (!keep(key)) continue;
      merged.set(key, value);
      positions.set(key, positionOf(dict, key) ?? position);
    }
  }
  return merged;
}

/** Later mappings win, under whichever of its names they give an option. */
function override(dicts: RawDict[], { schema }: Signature, position: Position): RawDict {
  if (dicts.length < 2) return merge(dicts, position);
  const properties = Object.entries(schemaOf(schema).properties ?? {});
  const mainOf = (key: Scalar) => properties.find(([, each]) => each['x-aliases']?.includes(String(key)))?.[0] ?? key;
  const lastGiven = new Map(dicts.flatMap((dict) => Array.from(dict.keys(), (key) => [mainOf(key), dict] as const)));
  return merge(dicts, position, (key) => lastGiven.get(mainOf(key))?.has(key) ?? true);
}

function splitCommand(text: string, option: string, position: Position): RawDict[] {
  const options: RawDict[] = [];
  const command = text.replace(SPACED_WORD, (word) => {
    if (!INLINE_OPTION.test(word)) return word;
    options.push(parseKeyValues(word, position).pairs);
    return '';
  });
  return [...options, new Map([[option, trusted(options.length > 0 ? command.trim() : command, position)]])];
}

function parseText(text: string, { action, schema }: Signature, position: Position): (RawDict | Template)[] {
  const freeForm = schemaOf(schema)['x-free-form'];
  if (freeForm && !schema.startsWith('actions/')) return splitCommand(text, freeForm, position);

  const { pairs, rest } = parseKeyValues(text, position);
  if (rest.length === 0) return [pairs];
  const others = trusted(rest.join(' '), position);
  if (freeForm) return [pairs, new Map([[freeForm, others]])];
  if (others instanceof Template && others.text.startsWith('{{')) return [pairs, others];
  throw new InputError(`${action} takes only name=value options on one line.`, {
    position,
    remedy: 'Put quotes around a value that holds spaces, or write the options as a mapping.',
  });
}

/** Gathers options from `module_defaults`, the `args` keyword, a mapping, `name=value` words and free-form text. */
export function readArguments(task: RawDict, call: Call, signature: Signature, defaults: Raw = null): Arguments {
  const { action, schema, unresolved } = signature;
  const { values, position } = call;
  const own = values.flatMap((value): Raw[] => {
    if (Array.isArray(value)) {
      throw new InputError(`The options of ${action} must be a mapping.`, { position, remedy: 'Remove the dashes.' });
    }
    if (value === null || value === '') return [];
    return value instanceof Map ? [value] : parseText(written(value), signature, position);
  });
  const parts = [task.get('args') ?? null, ...own];
  const dicts = parts.filter((part) => part instanceof Map);
  const computed: Arguments['computed'] = parts.filter((part) => part instanceof Template);
  if (defaults instanceof Map && computed.length === 0) dicts.unshift(defaults);
  else if (defaults instanceof Map || defaults instanceof Template) computed.unshift(defaults);
  return { action, schema, unresolved, written: override(dicts, signature, position), computed };
}

export function withoutOptions({ written }: Arguments, names: readonly string[]): RawDict {
  return merge([written], at(written), (key) => !names.includes(String(key)));
}

/** The schema learns which unresolved options are there, but a template in their place keeps it from judging them. */
function normaliseBeside(options: RawDict, args: Arguments, unresolved: readonly string[]): JsonObject {
  const given = unresolved.filter((name) => args.written.has(name));
  for (const name of given) options.set(name, new Template(''));
  const normal = normalise(args.schema, options, args.action, at(args.written));
  for (const name of given) delete normal[name];
  return normal;
}

/** An option that resembles none of ours is taken for one of Ansible's, and not for a slip. */
function checkSupported(options: RawDict, { action, schema }: Signature): void {
  const { properties = {}, additionalProperties }: Schema & { additionalProperties?: unknown } = schemaOf(schema);
  if (additionalProperties !== false || !/^(?:modules|actions)\//.test(schema)) return;
  const known = Object.entries(properties).flatMap(([name, schema]) => [name, ...(schema['x-aliases'] ?? [])]);
  for (const key of Array.from(options.keys(), String)) {
    if (known.includes(key) || suggest(key, known) !== undefined) continue;
    throw new UnsupportedError(`Baton's ${action} has no option "${key}".`, {
      position: at(options, key),
      remedy: `It supports: ${Object.keys(properties).join(', ') || 'no options'}.`,
    });
  }
}

/** All that can be told before the templates are evaluated. */
export function checkArguments(args: Arguments): void {
  const { action, unresolved } = args;
  checkTemplates([args.written, ...args.computed]);
  if (action === 'assert') checkConditions(readConditions(args.written, 'that'));
  if (unresolved === 'all') return;
  const options = withoutOptions(args, unresolved);
  checkSupported(options, args);
  if (args.computed.length === 0) normaliseBeside(options, args, unresolved);
}

/** The written options together with those that templates yield, not yet evaluated. */
export function completeArguments(args: Arguments, scope: Scope): Arguments {
  if (args.computed.length === 0) return args;
  const { unresolved } = args;
  const yielded = args.computed.map((template) => {
    if (template instanceof Map) return template;
    const options = resolve(template, scope);
    const { position } = template;
    if (!(options instanceof Map)) throw new InputError('This template must yield a mapping of options.', { position });
    // The module would evaluate these, and they may be text from a host.
    const evaluated = (key: string) =>
      trusted(key) instanceof Template || (unresolved !== 'all' && unresolved.includes(key));
    if (!Array.from(options.keys(), String).some(evaluated)) return options;
    throw new InputError('An option that is evaluated cannot come from a template.', {
      position,
      remedy: 'Write the options out as a mapping.',
    });
  });
  return { ...args, written: override([...yielded, args.written], args, at(args.written)), computed: [] };
}

export function resolveArguments(args: Arguments, scope: Scope): JsonObject {
  const { unresolved } = args;
  if (unresolved === 'all') return {};
  const complete = completeArguments(args, scope);
  const options = resolve(withoutOptions(complete, unresolved), scope) as RawDict;
  return normaliseBeside(merge([options], at(args.written)), complete, unresolved);
}
