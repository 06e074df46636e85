import { oneOrMany } from '../playbook/fields.ts';
import { lookupOf, TERMS } from '../playbook/loop.ts';
import type { Loop } from '../playbook/tree.ts';
import { InputError } from '../source/errors.ts';
import { type Dict, fromJson, LazyDict, type Raw, type Value } from '../source/value.ts';
import { resolve, SUBFOLDER, UndefinedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { withVariables } from './scope.ts';
import { flagOf, textOf } from './values.ts';

const MAX_ITEMS = 100_000;

function entriesOf(value: Value, { position }: Loop): Value[] {
  if (!(value instanceof Map || value instanceof LazyDict)) {
    throw new InputError('with_dict needs a mapping.', { position });
  }
  return Array.from(value.keys(), (key) =>
    new Map<string, Value>().set('key', key).set('value', value.get(key) ?? null),
  );
}

/** Where `with_first_found` looks first: in the folder from which the task's own action takes its files. */
const subfolderFor = (action: string) =>
  action.includes('template') ? 'templates' : action.includes('var') ? 'vars' : 'files';

function valuesOf(loop: Loop, scope: Scope, action: string): Value {
  const lookUp = (terms: Raw[]) => {
    const given = new Map<string, Raw>().set(TERMS, terms).set(SUBFOLDER, subfolderFor(action));
    return resolve(lookupOf(loop), withVariables(given, scope));
  };
  // Ansible lets first_found pass over names that hold an undefined variable, and roles rely on it.
  if (loop.keyword === 'with_first_found')
    return lookUp(oneOrMany(loop.source).flatMap((term) => defined(term, scope)));
  const source = resolve(loop.source, scope);
  const terms = Array.isArray(source) ? source : [source];
  switch (loop.keyword) {
    case 'loop':
    case 'with_list':
      return source;
    case 'with_items':
      return terms.flat();
    case 'with_dict':
      return terms.flatMap((term) => entriesOf(term, loop));
    default:
      return lookUp(terms);
  }
}

/** The term, or of a list or a `files` list those names that can be evaluated. */
function defined(term: Raw, scope: Scope): Raw[] {
  if (Array.isArray(term)) return term.flatMap((each) => defined(each, scope));
  if (term instanceof Map && term.has('files'))
    return [new Map(term).set('files', defined(term.get('files') ?? [], scope).flat())];
  try {
    return [resolve(term, scope)].flat();
  } catch (error) {
    if (error instanceof UndefinedError) return [];
    throw error;
  }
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
