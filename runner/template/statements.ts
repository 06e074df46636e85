import type { Value } from '../source/value.ts';
import { at, locate, UnsupportedError } from './errors.ts';
import { apply, call, compute } from './expressions.ts';
import type { Frame } from './frame.ts';
import { loopVariable } from './loop-variable.ts';
import { makeMacro } from './macros.ts';
import { defined, OMIT } from './python/markers.ts';
import { joinText, toText } from './python/text.ts';
import { isTruthy, toList } from './python/values.ts';
import type { Loop, Statement } from './syntax/ast.ts';
import { countTrailingNewlines, type Parsed } from './syntax/parse.ts';
import { finalize } from './views.ts';

/** What has been put out, with the statement to blame if it turns out to hold something undefined. */
type Output = [Value, Statement][];

export function render({ body, trailingNewlines }: Parsed, frame: Frame): Value {
  const result = capture(body, frame);
  return typeof result === 'string' ? topUp(result, trailingNewlines) : result;
}

export function renderText({ body, trailingNewlines }: Parsed, frame: Frame): string {
  return topUp(print(collect(body, frame), frame), trailingNewlines);
}

export function unsupportedTag(tag: string): UnsupportedError {
  return new UnsupportedError(`Baton does not support {% ${tag} %}.`, {
    remedy: "Use a macro in the same file, or insert another file with {{ lookup('template', 'NAME') }}.",
  });
}

function topUp(text: string, newlines: number): string {
  return newlines === 0 ? text : text + '\n'.repeat(Math.max(newlines - countTrailingNewlines(text), 0));
}

function print(output: Output, frame: Frame): string {
  const text = (value: Value) => (value === OMIT ? '' : toText(finalize(value)));
  return joinText(
    output.map(([value, node]) => (typeof value === 'string' ? value : at(frame.locator(node), () => text(value)))),
  );
}

function collect(body: Statement[], frame: Frame): Output {
  const output: Output = [];
  run(body, frame, output);
  return output.filter(([value]) => value !== null);
}

/** A lone piece of output keeps its type; several are joined as text. */
function capture(body: Statement[], frame: Frame): Value {
  const output = collect(body, frame);
  return output.length > 1 ? print(output, frame) : (output[0]?.[0] ?? null);
}

function run(body: Statement[], frame: Frame, output: Output): void {
  for (const statement of body) {
    try {
      execute(statement, frame, output);
    } catch (error) {
      throw locate(error, frame.locator(statement));
    }
  }
}

function execute(node: Statement, frame: Frame, output: Output): void {
  switch (node.type) {
    case 'text':
      output.push([node.text, node]);
      break;
    case 'output':
      output.push([defined(compute(node.value, frame)), node]);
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
      const content = capture(node.body, frame.child());
      const value = node.filters.reduce<Value>((subject, filter) => apply(filter, subject ?? '', frame), content);
      if (node.target === null) output.push([defined(value), node]);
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
      frame.assign(node.macro.name, makeMacro(node.macro, frame, capture));
      break;
    case 'callBlock':
      output.push([defined(call(node.call, frame, makeMacro(node.caller, frame, capture))), node]);
      break;
    case 'unsupported':
      throw unsupportedTag(node.tag);
  }
}

function runLoop(node: Loop, frame: Frame, output: Output): void {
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
