import { LazyDict, type Value } from '../source/value.ts';
import { fail, locate, UnsupportedError } from './errors.ts';
import { apply, call, compute } from './expressions.ts';
import type { Frame } from './frame.ts';
import { Callable, defined, OMIT, Undefined } from './python/markers.ts';
import { joinText, toText } from './python/text.ts';
import { isTruthy, toList, tuple } from './python/values.ts';
import type { Loop, MacroDefinition, Statement } from './syntax/ast.ts';
import { countTrailingNewlines, type Parsed } from './syntax/parse.ts';
import { finalize } from './views.ts';

export function render({ body, trailingNewlines }: Parsed, frame: Frame): Value {
  const result = capture(body, frame);
  return typeof result === 'string' ? topUp(result, trailingNewlines) : result;
}

export function renderText({ body, trailingNewlines }: Parsed, frame: Frame): string {
  return topUp(print(capture(body, frame)), trailingNewlines);
}

export function unsupportedTag(tag: string): UnsupportedError {
  return new UnsupportedError(`Baton does not support {% ${tag} %}.`, {
    remedy: "Keep the template in one file, or insert another with {{ lookup('template', 'NAME') }}.",
  });
}

function topUp(text: string, newlines: number): string {
  return newlines === 0 ? text : text + '\n'.repeat(Math.max(newlines - countTrailingNewlines(text), 0));
}

function print(value: Value): string {
  return value === null || value === OMIT ? '' : toText(finalize(value));
}

/** A lone piece of output keeps its type; several are joined as text. */
function capture(body: Statement[], frame: Frame): Value {
  const output: Value[] = [];
  run(body, frame, output);
  return output.length > 1 ? joinText(output.map(print)) : (output[0] ?? null);
}

function run(body: Statement[], frame: Frame, output: Value[]): void {
  for (const statement of body) {
    try {
      execute(statement, frame, output);
    } catch (error) {
      throw locate(error, frame.locator(statement));
    }
  }
}

function execute(node: Statement, frame: Frame, output: Value[]): void {
  switch (node.type) {
    case 'text':
      output.push(node.text);
      break;
    case 'output':
      output.push(defined(compute(node.value, frame)));
      break;
    case 'if':
      run(isTruthy(compute(node.test, frame)) ? node.body : node.otherwise, frame, output);
      break;
    case 'for':
      runLoop(node, frame, output);
      break;
    case 'set':
      frame.assign(node.target, compute(node.value, frame));
      break;
    case 'capture': {
      const content = capture(node.body, frame.child()) ?? '';
      const value = node.filters.reduce<Value>((subject, filter) => apply(filter, subject, frame), content);
      if (node.target === null) output.push(defined(value));
      else frame.assign(node.target, value);
      break;
    }
    case 'with': {
      const inner = frame.child();
      for (const [target, value] of node.bindings) inner.assign(target, compute(value, frame));
      run(node.body, inner, output);
      break;
    }
    case 'macro':
      frame.assign(node.macro.name, makeMacro(node.macro, frame));
      break;
    case 'callBlock':
      output.push(defined(call(node.call, frame, makeMacro(node.caller, frame))));
      break;
    case 'unsupported':
      throw unsupportedTag(node.tag);
  }
}

function runLoop(node: Loop, frame: Frame, output: Value[]): void {
  const enter = (item: Value) => {
    frame.context.step();
    const inner = frame.child();
    inner.assign(node.target, item);
    return inner;
  };
  const items = toList(compute(node.items, frame)).filter(
    (item) => !node.test || isTruthy(compute(node.test, enter(item))),
  );
  if (items.length === 0) run(node.otherwise, frame.child(), output);
  items.forEach((item, index) => {
    const inner = enter(item);
    inner.assign('loop', loopVariable(items, index));
    run(node.body, inner, output);
  });
}

const LOOP_FIELDS = new Map<Value, (items: Value[], index: number) => Value | undefined>([
  ['index', (_, index) => BigInt(index + 1)],
  ['index0', (_, index) => BigInt(index)],
  ['revindex', (items, index) => BigInt(items.length - index)],
  ['revindex0', (items, index) => BigInt(items.length - index - 1)],
  ['first', (_, index) => index === 0],
  ['last', (items, index) => index === items.length - 1],
  ['length', (items) => BigInt(items.length)],
  ['previtem', (items, index) => items[index - 1]],
  ['nextitem', (items, index) => items[index + 1]],
  ['depth', () => 1n],
  ['depth0', () => 0n],
  ['cycle', (_, index) => new Callable((choices) => choices[index % choices.length] ?? null)],
]);

function loopVariable(items: Value[], index: number): LazyDict {
  return new LazyDict(
    () => Array.from(LOOP_FIELDS.keys(), String),
    (key) => LOOP_FIELDS.get(key)?.(items, index),
  );
}

function makeMacro({ name, parameters, body }: MacroDefinition, frame: Frame): Callable {
  return new Callable((positional, named) => {
    const inner = frame.child();
    const unused = new Map(named);
    parameters.forEach(([parameter, fallback], index) => {
      const given = index < positional.length ? positional[index] : named.get(parameter);
      if (index < positional.length && named.has(parameter)) fail(`The macro '${name}' got '${parameter}' twice.`);
      unused.delete(parameter);
      if (given !== undefined) inner.assign(parameter, given);
      else if (fallback) inner.assign(parameter, compute(fallback, inner));
      else inner.assign(parameter, Undefined.named(`The argument '${parameter}' of '${name}'`));
    });
    inner.assign('caller', named.get('caller') ?? Undefined.named("'caller'"));
    unused.delete('caller');
    inner.assign('varargs', tuple(positional.slice(parameters.length)));
    inner.assign('kwargs', unused);
    return frame.context.nested(() => capture(body, inner)) ?? '';
  });
}
