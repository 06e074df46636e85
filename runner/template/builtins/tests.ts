import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { calculate } from '../python/arithmetic.ts';
import { COMPARISONS, contains, equal } from '../python/compare.ts';
import { Callable, Undefined } from '../python/markers.ts';
import { without } from '../python/value-set.ts';
import { isMapping, isNumeric, isTruthy, type Mapping } from '../python/values.ts';
import type { Comparison } from '../syntax/ast.ts';
import { aliased, any, define, list, number, off, possiblyUndefined, type Table, text, unary } from './define.ts';
import { isLower, isUpper } from './string-methods.ts';

const binary = (run: (value: Value, other: Value) => boolean) =>
  define({ value: any, other: any }, ({ value, other }) => run(value, other));

const comparison = (names: string) => aliased(names, binary(COMPARISONS[names.split(' ')[0] as Comparison]));

function taskResult(names: string, judge: (result: Mapping) => boolean): Table {
  const refuse = () =>
    fail(
      `The test '${names.split(' ')[0]}' needs the result of a task.`,
      "Give it a variable that 'register' has set.",
    );
  return aliased(
    names,
    unary(any, (value) => (isMapping(value) ? judge(value) : refuse())),
  );
}

const says = (result: Value, key: string) => isMapping(result) && isTruthy(result.get(key) ?? false);

function isChanged(result: Mapping): boolean {
  const items = result.get('results');
  if (result.get('changed') !== undefined || !Array.isArray(items)) return says(result, 'changed');
  return items.some((item) => says(item, 'changed'));
}

function truth(wanted: boolean) {
  return define({ value: any, convert_bool: off }, ({ value, convert_bool }) => {
    if (!convert_bool || typeof value !== 'string') return isTruthy(value) === wanted;
    return (value !== '' && !/^(?:n|no|off|0|false|f)$/i.test(value.trim())) === wanted;
  });
}

const iterable = unary(any, (value) => typeof value === 'string' || Array.isArray(value) || isMapping(value));
const subset = define({ value: list, other: list }, ({ value, other }) => without(value, other).length === 0);
const superset = define({ value: list, other: list }, ({ value, other }) => without(other, value).length === 0);

export const tests: Table = {
  defined: unary(possiblyUndefined, (value) => !(value instanceof Undefined)),
  undefined: unary(possiblyUndefined, (value) => value instanceof Undefined),
  none: unary(any, (value) => value === null),
  true: unary(any, (value) => value === true),
  false: unary(any, (value) => value === false),
  boolean: unary(any, (value) => typeof value === 'boolean'),
  string: unary(any, (value) => typeof value === 'string'),
  integer: unary(any, (value) => typeof value === 'bigint'),
  float: unary(any, (value) => typeof value === 'number'),
  number: unary(any, isNumeric),
  mapping: unary(any, isMapping),
  callable: unary(any, (value) => value instanceof Callable),
  ...aliased('iterable sequence', iterable),
  ...aliased('nan isnan', unary(any, Number.isNaN)),
  // The parser answers for a value that comes straight from `escape` or `safe`.
  escaped: unary(any, () => false),
  truthy: truth(true),
  falsy: truth(false),
  lower: unary(text, isLower),
  upper: unary(text, isUpper),
  even: unary(number, (value) => equal(calculate('%', value, 2n), 0n)),
  odd: unary(number, (value) => equal(calculate('%', value, 2n), 1n)),
  divisibleby: define({ value: number, num: number }, ({ value, num }) => equal(calculate('%', value, num), 0n)),
  sameas: binary((value, other) => value === other),
  contains: binary(contains),
  all: unary(list, (items) => items.every(isTruthy)),
  any: unary(list, (items) => items.some(isTruthy)),
  ...aliased('subset issubset', subset),
  ...aliased('superset issuperset', superset),
  ...comparison('== eq equalto'),
  ...comparison('!= ne'),
  ...comparison('< lt lessthan'),
  ...comparison('<= le'),
  ...comparison('> gt greaterthan'),
  ...comparison('>= ge'),
  ...comparison('in'),
  ...taskResult('failed failure', (result) => says(result, 'failed')),
  ...taskResult('succeeded success successful', (result) => !says(result, 'failed')),
  ...taskResult('changed change', isChanged),
  ...taskResult('skipped skip', (result) => says(result, 'skipped')),
  ...taskResult('unreachable', (result) => says(result, 'unreachable')),
  ...taskResult('reachable', (result) => !says(result, 'unreachable')),
  ...taskResult('timedout', (result) => says(result.get('timedout') ?? null, 'period')),
  // A task that did not run in the background has both started and finished.
  ...taskResult('started', (result) => isTruthy(result.get('started') ?? true)),
  ...taskResult('finished', (result) => isTruthy(result.get('finished') ?? true)),
};
