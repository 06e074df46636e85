import { Template, type Value } from '../source/value.ts';
import { findMethod } from './builtins/index.ts';
import type { Frame } from './frame.ts';
import { getItem, getSlice, missingItem } from './python/access.ts';
import { calculate } from './python/arithmetic.ts';
import { COMPARISONS } from './python/compare.ts';
import { Callable, Undefined } from './python/markers.ts';
import { toText } from './python/text.ts';
import {
  entries,
  isMapping,
  isNumeric,
  isTruthy,
  toKey,
  toList,
  toMapping,
  tuple,
  wrongType,
} from './python/values.ts';
import type { Application, Arguments, Call, Expression } from './syntax/ast.ts';

export function compute(node: Expression, frame: Frame): Value {
  switch (node.type) {
    case 'literal':
      return node.value;
    case 'template':
      return frame.context.view(new Template(node.text));
    case 'name': {
      const value = frame.lookup(node.name);
      return value === undefined ? Undefined.named(`'${node.name}'`, node.name, () => frame.context.names()) : value;
    }
    case 'list':
      return node.items.map((item) => compute(item, frame));
    case 'tuple':
      return tuple(node.items.map((item) => compute(item, frame)));
    case 'dict':
      return new Map(node.entries.map(([key, item]) => [toKey(compute(key, frame)), compute(item, frame)]));
    case 'attribute':
      return member(node, compute(node.subject, frame), node.name, frame);
    case 'item':
      return member(node, compute(node.subject, frame), compute(node.key, frame), frame);
    case 'slice':
      return getSlice(
        compute(node.subject, frame),
        node.bounds.map((bound) => bound && compute(bound, frame)),
      );
    case 'apply':
      return apply(node.application, compute(node.subject, frame), frame);
    case 'call':
      return call(node, frame);
    case 'not':
      return !isTruthy(compute(node.operand, frame));
    case 'negative':
    case 'positive': {
      const operand = compute(node.operand, frame);
      return isNumeric(operand)
        ? calculate('*', operand, node.type === 'negative' ? -1n : 1n)
        : wrongType('a number', operand);
    }
    case 'and':
    case 'or': {
      const left = compute(node.left, frame);
      return isTruthy(left) === (node.type === 'or') ? left : compute(node.right, frame);
    }
    case 'arithmetic':
      return calculate(node.operator, compute(node.left, frame), compute(node.right, frame));
    case 'compare': {
      let right = compute(node.first, frame);
      return node.rest.every(([operator, operand]) => {
        const left = right;
        right = compute(operand, frame);
        return COMPARISONS[operator](left, right);
      });
    }
    case 'conditional':
      if (isTruthy(compute(node.test, frame))) return compute(node.yes, frame);
      return node.no ? compute(node.no, frame) : '';
  }
}

export function apply({ kind, name, args }: Application, subject: Value, frame: Frame): Value {
  const [positional, named] = computeArguments(args, frame);
  return frame.context.apply(kind, name, [subject, ...positional], named);
}

export function call({ callee, args }: Call, frame: Frame, caller?: Callable): Value {
  const target = callee.type === 'attribute' ? method(callee, frame) : compute(callee, frame);
  if (target instanceof Undefined) return target;
  if (!(target instanceof Callable)) return wrongType(`'${spell(callee)}' to be a function`, target);
  const [positional, named] = computeArguments(args, frame);
  return target.call(positional, caller ? named.set('caller', caller) : named);
}

/** A mapping's method counts only where it is called, so `x.items` is the data that people mean by it. */
function method(node: Expression & { type: 'attribute' }, frame: Frame): Value {
  const subject = compute(node.subject, frame);
  return findMethod(subject, node.name, frame.context) ?? member(node, subject, node.name, frame);
}

function member(node: Expression, subject: Value, key: Value, frame: Frame): Value {
  const item = getItem(subject, key);
  if (item !== undefined) return item;
  const found = typeof key === 'string' && !isMapping(subject) ? findMethod(subject, key, frame.context) : undefined;
  return found ?? missingItem(`'${spell(node)}'`, subject, key);
}

function computeArguments(args: Arguments, frame: Frame): [Value[], Map<string, Value>] {
  const positional = args.positional.map((item) => compute(item, frame));
  const named = new Map(args.named.map(([name, item]) => [name, compute(item, frame)]));
  if (args.spreadNamed) {
    for (const [name, item] of entries(toMapping(compute(args.spreadNamed, frame)))) named.set(toText(name), item);
  }
  return [args.spread ? positional.concat(toList(compute(args.spread, frame))) : positional, named];
}

/** A path as the user wrote it, for messages. */
function spell(node: Expression): string {
  if (node.type === 'name') return node.name;
  if (node.type === 'literal') return typeof node.value === 'string' ? `"${node.value}"` : toText(node.value);
  if (node.type === 'attribute') return `${spell(node.subject)}.${node.name}`;
  return node.type === 'item' ? `${spell(node.subject)}[${spell(node.key)}]` : '(...)';
}
