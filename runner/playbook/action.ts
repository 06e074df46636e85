import { InputError, type Position } from '../source/errors.ts';
import { markOrigin } from '../source/positions.ts';
import { didYouMean } from '../source/suggest.ts';
import { type Raw, type RawDict, Template, trusted } from '../source/value.ts';
import { at, written } from './fields.ts';
import { SHARED_KEYWORDS } from './keywords.ts';
import { mainName } from './module-names.ts';
import type { Surroundings } from './site.ts';

export const TASK_KEYWORDS = [
  ...SHARED_KEYWORDS,
  'args',
  'async',
  'changed_when',
  'delay',
  'failed_when',
  'loop',
  'loop_control',
  'poll',
  'register',
  'retries',
  'until',
];
const ALL_KEYWORDS = [...TASK_KEYWORDS, 'for_hosts', 'listen', 'serial'];

/** A task's module or action as written. */
export interface Call {
  /** The task's key that holds it. */
  key: string;
  /** It may hold a template, where the key is `action` or `local_action`. */
  name: string;
  /** Its options, in one or more of the forms that they can take. */
  values: Raw[];
  position: Position;
}

/** The one key of a task that is no keyword. */
export function findCall(task: RawDict, surroundings: Surroundings): Call {
  const keys = Array.from(task.keys(), String).filter((key) => !ALL_KEYWORDS.includes(key) && !key.startsWith('with_'));
  const [key] = keys;
  if (key === undefined) {
    throw new InputError('This task names no module.', { position: at(task), remedy: 'Add one, such as "debug:".' });
  }
  if (keys.length > 1) throw surplusKey(task, keys, surroundings);
  const call = { key, name: key, values: [task.get(key) ?? null], position: at(task, key) };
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

const NAME_AND_REST = /^\s*(?:module=)?((?:\{\{.*?\}\}|[\w.])+)(?:\s+(.*))?$/s;

/** `action: copy src=a dest=b`, or a mapping with that text under `module`. */
function unwrap(call: Call): Call {
  const { values, position } = call;
  const [value] = values;
  const head = value instanceof Map ? value.get('module') : value;
  const isText = typeof head === 'string' || head instanceof Template;
  const [, name, rest = ''] = (isText && NAME_AND_REST.exec(written(head))) || [];
  if (name === undefined) {
    throw new InputError(`"${call.key}" must name a module.`, {
      position,
      remedy: "Use the module's name as the key, with its options under it.",
    });
  }
  const text = trusted(rest, position);
  if (!(value instanceof Map)) return { ...call, name, values: [text] };
  const options = new Map([...value].filter(([key]) => key !== 'module' && key !== 'args'));
  markOrigin(options, position);
  return { ...call, name, values: [value.get('args') ?? null, text, options] };
}
