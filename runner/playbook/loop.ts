import { InputError } from '../source/errors.ts';
import { type RawDict, Template } from '../source/value.ts';
import { checkSyntax } from '../template/index.ts';
import { at, dictAt } from './fields.ts';
import { checkConditions, readConditions } from './keywords.ts';
import type { Loop } from './tree.ts';

/** The variable through which a `with_` keyword hands its terms to the lookup of that name. */
export const TERMS = '_baton_terms';
const BUILT_IN = ['loop', 'with_list', 'with_items', 'with_dict'];

export const loopKeys = (task: RawDict) =>
  Array.from(task.keys(), String).filter((key) => key === 'loop' || key.startsWith('with_'));

export function lookupOf({ keyword, position }: Loop): Template {
  return new Template(`{{ query(${JSON.stringify(keyword.slice('with_'.length))}, *${TERMS}) }}`, position);
}

export function readLoop(task: RawDict): Loop | undefined {
  const [keyword, second] = loopKeys(task);
  if (keyword === undefined) return undefined;
  if (second !== undefined) {
    throw new InputError(`This task has both "${keyword}" and "${second}".`, {
      position: at(task, second),
      remedy: 'Keep one.',
    });
  }
  const control = dictAt(task, 'loop_control');
  return {
    keyword,
    source: task.get(keyword) ?? null,
    position: at(task, keyword),
    variable: control.get('loop_var'),
    indexVariable: control.get('index_var'),
    extended: control.get('extended'),
    allItems: control.get('extended_allitems'),
    breakWhen: readConditions(control, 'break_when'),
    label: control.get('label'),
    pause: control.get('pause'),
  };
}

export function checkLoop(loop: Loop): void {
  checkSyntax([loop.source, loop.label ?? null, loop.pause ?? null]);
  checkConditions(loop.breakWhen);
  if (!BUILT_IN.includes(loop.keyword)) checkSyntax(lookupOf(loop));
}
