import { lookupOf } from '../playbook/loop.ts';
import type { Loop } from '../playbook/tree.ts';
import { InputError } from '../source/errors.ts';
import { type Dict, fromJson, type Value } from '../source/value.ts';
import { lookUp, resolve, SUBFOLDER } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { withVariables } from './scope.ts';
import { flagOf, textOf } from './values.ts';

const MAX_ITEMS = 100_000;

/** Where `with_first_found` looks first: in the folder from which the task's own action takes its files. */
const subfolderFor = (action: string) =>
  action.includes('template') ? 'templates' : action.includes('var') ? 'vars' : 'files';

function valuesOf(loop: Loop, scope: Scope, action: string): Value {
  const lookup = lookupOf(loop);
  if (lookup === undefined) return resolve(loop.source, scope);
  return lookUp(lookup, loop.source, withVariables(new Map([[SUBFOLDER, subfolderFor(action)]]), scope));
}

/** The variables of each round of a loop. */
export function itemsOf(loop: Loop, scope: Scope, action: string): Dict[] {
  const { position } = loop;
  const values = valuesOf(loop, scope, action);
  if (!Array.isArray(values)) {
    const remedy = 'Give it a list. A mapping becomes one with "| dict2items".';
    throw new InputError(`"${loop.keyword}" did not get a list.`, { position, remedy });
  }
  if (values.length > MAX_ITEMS) {
    throw new InputError(`A loop can have at most ${MAX_ITEMS} items, and this one has ${values.length}.`, {
      position,
    });
  }
  const variable = textOf(loop.variable, scope) ?? 'item';
  const indexVariable = textOf(loop.indexVariable, scope);
  const extended = flagOf(loop.extended, scope);
  const withAll = flagOf(loop.allItems, scope) ?? true;
  return values.map((value, index) => {
    const item: Dict = new Map().set(variable, value).set('ansible_loop_var', variable);
    if (indexVariable) item.set(indexVariable, BigInt(index)).set('ansible_index_var', indexVariable);
    return extended ? item.set('ansible_loop', progressOf(values, index, withAll)) : item;
  });
}

/** `ansible_loop`. */
function progressOf(values: Value[], index: number, withAll: boolean): Dict {
  const { length } = values;
  const counts = { index: index + 1, index0: index, length, revindex: length - index, revindex0: length - index - 1 };
  const progress = fromJson({ ...counts, first: index === 0, last: index === length - 1 }) as Dict;
  if (withAll) progress.set('allitems', values);
  if (index > 0) progress.set('previtem', values[index - 1] ?? null);
  if (index < length - 1) progress.set('nextitem', values[index + 1] ?? null);
  return progress;
}
