import { InputError, type Position } from '../source/errors.ts';
import { schemaNames, schemaOf } from '../source/schema.ts';
import { didYouMean } from '../source/suggest.ts';
import { type Raw, type RawDict, Template, trusted } from '../source/value.ts';
import { at, written } from './fields.ts';
import { SHARED_KEYWORDS, UNSUPPORTED_KEYWORDS } from './keywords.ts';
import { MissingError, type Surroundings } from './site.ts';

export const TASK_KEYWORDS = [
  ...SHARED_KEYWORDS,
  'args',
  'changed_when',
  'delay',
  'failed_when',
  'loop',
  'loop_control',
  'register',
  'retries',
  'until',
];
const ALL_KEYWORDS = [...TASK_KEYWORDS, ...UNSUPPORTED_KEYWORDS, 'for_hosts', 'listen', 'serial'];

/** What the engine carries out itself. Each has a schema in schemas/actions. */
const ACTIONS = ['import_role', 'import_tasks', 'include_role', 'include_tasks', 'include_vars', 'meta'];

/** A task's module or action as written. */
export interface Call {
  /** The task's key that holds it. */
  key: string;
  name: string;
  value: Raw;
  position: Position;
}

export const withoutCollection = (name: string) => name.replace(/^ansible\.(?:builtin|legacy)\./, '');

export const schemaFor = (action: string) => `${ACTIONS.includes(action) ? 'actions' : 'modules'}/${action}`;

function mainName(name: string, { catalogue }: Surroundings): string | undefined {
  const short = withoutCollection(name);
  if (ACTIONS.includes(short) || Object.hasOwn(catalogue, short)) return short;
  const schemas = schemaNames().filter((schema) => schema.startsWith('modules/'));
  return schemas.find((schema) => schemaOf(schema)['x-names']?.includes(short))?.slice('modules/'.length);
}

export function identify({ name, position }: Call, surroundings: Surroundings): string {
  const action = mainName(name, surroundings);
  if (action !== undefined) return action;
  const known = [...Object.keys(surroundings.catalogue), ...ACTIONS, 'block'];
  throw new MissingError(`Baton has no module "${name}".`, {
    position,
    remedy: didYouMean(withoutCollection(name), known) ?? 'Use command or shell in its place.',
  });
}

/** The one key of a task that is no keyword. */
export function findCall(task: RawDict, surroundings: Surroundings): Call {
  const keys = Array.from(task.keys(), String).filter((key) => !ALL_KEYWORDS.includes(key) && !key.startsWith('with_'));
  const [key] = keys;
  if (key === undefined) {
    throw new InputError('This task names no module.', { position: at(task), remedy: 'Add one, such as "debug:".' });
  }
  if (keys.length > 1) throw surplusKey(task, keys, surroundings);
  const call = { key, name: key, value: task.get(key) ?? null, position: at(task, key) };
  return key === 'action' || key === 'local_action' ? unwrap(call) : call;
}

function surplusKey(task: RawDict, keys: string[], surroundings: Surroundings): InputError {
  const strangers = keys.filter((key) => mainName(key, surroundings) === undefined);
  const stranger = strangers.find((key) => didYouMean(key, ALL_KEYWORDS)) ?? strangers.at(-1);
  if (stranger === undefined) {
    return new InputError(`This task names more than one module: ${keys.join(', ')}.`, {
      position: at(task, keys[1]),
      remedy: 'Start each task with a dash of its own.',
    });
  }
  return new InputError(`"${stranger}" is not a keyword of a task.`, {
    position: at(task, stranger),
    remedy: didYouMean(stranger, ALL_KEYWORDS) ?? "If it is one of the module's options, indent it further.",
  });
}

/** `action: copy src=a dest=b`, or a mapping with the module's name under `module`. */
function unwrap(call: Call): Call {
  const { value, position } = call;
  const head = value instanceof Map ? value.get('module') : value;
  const isText = typeof head === 'string' || head instanceof Template;
  const [, name, rest = ''] = (isText && /^\s*([\w.]+)(?:\s+(.*))?$/s.exec(written(head))) || [];
  if (name === undefined || (value instanceof Map && rest)) {
    throw new InputError(`"${call.key}" must name a module, without a template.`, {
      position,
      remedy: "Use the module's name as the key, with its options under it.",
    });
  }
  const options = value instanceof Map && new Map([...value].filter(([key]) => key !== 'module'));
  return { ...call, name, value: options || trusted(rest, position) };
}
