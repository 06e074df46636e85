import { InputError, type Position } from '../source/errors.ts';
import { parseKeyValues } from '../source/key-value.ts';
import { markOrigin, positionOf } from '../source/positions.ts';
import { normalise, schemaOf } from '../source/schema.ts';
import { suggest } from '../source/suggest.ts';
import { type JsonObject, type Raw, type RawDict, type Scalar, Template, trusted } from '../source/value.ts';
import { checkSyntax, resolve, UnsupportedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { type Call, schemaFor } from './action.ts';
import { at, written } from './fields.ts';
import { checkConditions, readConditions } from './keywords.ts';
import type { Arguments } from './tree.ts';

type Unresolved = readonly string[] | 'all';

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

function splitCommand(text: string, option: string, position: Position): RawDict[] {
  const options: RawDict[] = [];
  const command = text.replace(SPACED_WORD, (word) => {
    if (!INLINE_OPTION.test(word)) return word;
    options.push(parseKeyValues(word, position).pairs);
    return '';
  });
  return [...options, new Map([[option, trusted(options.length > 0 ? command.trim() : command, position)]])];
}

function parseText(text: string, action: string, position: Position): (RawDict | Template)[] {
  const freeForm = schemaOf(schemaFor(action))['x-free-form'];
  const isModule = schemaFor(action).startsWith('modules/');
  if (freeForm && isModule) return splitCommand(text, freeForm, position);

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

/** Gathers options from a mapping, `name=value` words, free-form text and the `args` keyword. */
export function readArguments(task: RawDict, { value, position }: Call, action: string): Arguments {
  const parts: Raw[] = [task.get('args') ?? null];
  if (Array.isArray(value)) {
    throw new InputError(`The options of ${action} must be a mapping.`, { position, remedy: 'Remove the dashes.' });
  }
  if (value instanceof Map) parts.push(value);
  else if (value !== null && value !== '') parts.push(...parseText(written(value), action, position));
  return {
    written: merge(
      parts.filter((part) => part instanceof Map),
      position,
    ),
    computed: parts.filter((part) => part instanceof Template),
  };
}

export function withoutOptions({ written }: Arguments, names: readonly string[]): RawDict {
  return merge([written], at(written), (key) => !names.includes(String(key)));
}

/** The schema learns which unresolved options are there, but a template in their place keeps it from judging them. */
function normaliseBeside(options: RawDict, args: Arguments, action: string, unresolved: readonly string[]): JsonObject {
  const given = unresolved.filter((name) => args.written.has(name));
  for (const name of given) options.set(name, new Template(''));
  const normal = normalise(schemaFor(action), options, action, at(args.written));
  for (const name of given) delete normal[name];
  return normal;
}

/** An option that resembles none of ours is taken for one of Ansible's, and not for a slip. */
function checkSupported(options: RawDict, action: string): void {
  const properties = schemaOf(schemaFor(action)).properties ?? {};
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
export function checkArguments(args: Arguments, action: string, unresolved: Unresolved = []): void {
  checkSyntax([args.written, ...args.computed]);
  if (action === 'assert') checkConditions(readConditions(args.written, 'that'));
  if (unresolved === 'all') return;
  const options = withoutOptions(args, unresolved);
  checkSupported(options, action);
  if (args.computed.length === 0) normaliseBeside(options, args, action, unresolved);
}

/** The written options together with those that templates yield, not yet evaluated. */
export function completeArguments(args: Arguments, scope: Scope, unresolved: Unresolved = []): Arguments {
  if (args.computed.length === 0) return args;
  const yielded = args.computed.map((template) => {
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
  return { written: merge([...yielded, args.written], at(args.written)), computed: [] };
}

export function resolveArguments(
  args: Arguments,
  action: string,
  scope: Scope,
  unresolved: Unresolved = [],
): JsonObject {
  if (unresolved === 'all') return {};
  const complete = completeArguments(args, scope, unresolved);
  const options = resolve(withoutOptions(complete, unresolved), scope) as RawDict;
  return normaliseBeside(merge([options], at(args.written)), complete, action, unresolved);
}
