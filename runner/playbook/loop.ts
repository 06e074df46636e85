import { InputError } from '../source/errors.ts';
import type { RawDict } from '../source/value.ts';
import { checkLookup } from '../template/index.ts';
import { at, dictAt } from './fields.ts';
import { readConditions } from './keywords.ts';
import { checkConditions, checkTemplates } from './syntax.ts';
import type { Loop } from './tree.ts';

export const loopKeys = (task: RawDict) =>
  Array.from(task.keys(), String).filter((key) => key === 'loop' || key.startsWith('with_'));

/** Every `with_NAME` is the lookup of that name. */
export const lookupOf = ({ keyword }: Loop) => (keyword === 'loop' ? undefined : keyword.slice('with_'.length));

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
  checkTemplates([loop.source, loop.label ?? null, loop.pause ?? null]);
  checkConditions(loop.breakWhen);
  const lookup = lookupOf(loop);
  if (lookup !== undefined) checkLookup(lookup, loop.position);
}
