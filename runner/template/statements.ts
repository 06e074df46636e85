import type { Value } from '../source/value.ts';
import { findGlobal } from './builtins/index.ts';
import { fail, locate } from './errors.ts';
import { apply, call, compute } from './expressions.ts';
import { Frame } from './frame.ts';
import { includePaths, loadIncluded, type TemplateFile } from './jinja-file.ts';
import { Lineage } from './lineage.ts';
import { loopVariable, type Round } from './loop-variable.ts';
import { makeMacro } from './macros.ts';
import { Output } from './output.ts';
import { defined, Instance, Undefined } from './python/markers.ts';
import { toText } from './python/text.ts';
import { isTruthy, toList } from './python/values.ts';
import type { Expression, Import, Include, Loop, Statement, Tree } from './syntax/ast.ts';
import { countTrailingNewlines, type Parsed } from './syntax/parse.ts';

/** A `break` or `continue` on its way out to the loop. */
type Jump = 'break' | 'continue' | undefined;

export function render(parsed: Parsed, frame: Frame, newline = '\n'): Value {
  const result =
    parsed.body.length === 1 && parsed.body[0]?.type === 'output' ? capture(parsed.body, frame) : whole(parsed, frame);
  if (typeof result !== 'string' || parsed.trailingNewlines === 0) return result;
  return result + newline.repeat(Math.max(parsed.trailingNewlines - countTrailingNewlines(result), 0));
}

function whole(tree: Tree, frame: Frame): Value {
  const output = new Output();
  runTemplate(tree, frame, output);
  return output.result();
}

/** Runs a template and then each that it extends. Gives the frame that holds the first one's names. */
function runTemplate(tree: Tree, outer: Frame, output: Output, lineage = new Lineage(capture)): Frame {
  const frame = new Frame(outer.context, outer.source, outer, lineage);
  lineage.enter(tree.blocks, frame);
  refuseJump(run(tree.body, frame, output));
  const { parent } = lineage;
  lineage.parent = undefined;
  output.isMuted = false;
  if (parent) frame.context.nested(() => runTemplate(parent.parsed, frame.child(parent.source), output, lineage));
  return frame;
}

function capture(body: Statement[], frame: Frame): Value {
  const [only] = body;
  // Nothing is copied here, so the parts of a list that are never read are never evaluated.
  if (body.length === 1 && only?.type === 'output')
    return located(only, frame, () => defined(compute(only.value, frame)));
  const output = new Output();
  refuseJump(run(body, frame, output));
  return output.result();
}

function refuseJump(jump: Jump): void {
  if (jump) fail(`{% ${jump} %} is outside any loop.`);
}

function located<T>(node: Statement, frame: Frame, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw locate(error, frame.source.locator(node));
  }
}

function run(body: Statement[], frame: Frame, output: Output): Jump {
  for (const node of body) {
    if (output.isMuted && SHOWN.has(node.type)) continue;
    const jump = located(node, frame, () => execute(node, frame, output));
    if (jump) return jump;
  }
  return undefined;
}

const SHOWN = new Set<Statement['type']>(['text', 'output', 'block', 'include', 'callBlock']);

function execute(node: Statement, frame: Frame, output: Output): Jump {
  const show = (value: Value) => output.add(defined(value), () => frame.source.locator(node));
  switch (node.type) {
    case 'text':
      output.add(node.text);
      break;
    case 'output':
      show(compute(node.value, frame));
      break;
    case 'do':
      compute(node.value, frame);
      break;
    case 'if':
      return run(isTruthy(compute(node.test, frame)) ? node.body : node.otherwise, frame, output);
    case 'for':
      return runLoop(node, compute(node.items, frame), frame, output, 0);
    case 'break':
    case 'continue':
      return node.type;
    case 'set':
      frame.assign(node.target, compute(node.value, frame));
      break;
    case 'capture': {
      const content = capture(node.body, frame.child());
      const value = node.filters.reduce<Value>((subject, filter) => apply(filter, subject ?? '', frame), content);
      if (node.target !== null) frame.assign(node.target, value);
      else if (!output.isMuted) show(value);
      break;
    }
    case 'with': {
      const inner = frame.child();
      for (const [target, value] of node.bindings) inner.assign(target, compute(value, frame));
      return run(node.body, inner, output);
    }
    case 'macro':
      frame.assign(node.macro.name, makeMacro(node.macro, frame, capture));
      break;
    case 'callBlock':
      show(call(node.call, frame, makeMacro(node.caller, frame, capture)));
      break;
    case 'block':
      show(frame.lineage?.render(node, frame) ?? null);
      break;
    case 'extends':
      if (!frame.lineage || frame.lineage.parent) fail('A template can extend only one other.');
      frame.lineage.parent = find(node.file, frame);
      output.isMuted = true;
      break;
    case 'include':
      runFile(node, frame, output);
      break;
    case 'import':
      runImport(node, frame);
  }
  return undefined;
}

function runLoop(node: Loop, source: Value, frame: Frame, output: Output, depth: number): Jump {
  const enter = (item: Value) => {
    frame.context.step();
    const inner = frame.child();
    inner.assign(node.target, item);
    return inner;
  };
  const descend = (children: Value) => {
    const inner = new Output();
    frame.context.nested(() => runLoop(node, children, frame, inner, depth + 1));
    return inner.result();
  };
  const items = toList(source).filter((item) => !node.test || isTruthy(compute(node.test, enter(item))));
  if (items.length === 0) return run(node.otherwise, frame.child(), output);
  const round: Round = { items, depth, descend: node.recursive ? descend : undefined };
  items.some((item, index) => {
    const inner = enter(item);
    inner.assign('loop', loopVariable(round, index));
    return run(node.body, inner, output) === 'break';
  });
  return undefined;
}

/** The first that exists of the one or several files that the expression names. */
function find(file: Expression, frame: Frame, optional = false): TemplateFile | undefined {
  const names = [compute(file, frame)].flat().map(toText);
  for (const name of names) {
    const found = loadIncluded(name, frame.context, frame.source.options);
    if (found) return found;
  }
  if (optional) return undefined;
  const paths = names.flatMap((name) => includePaths(name, frame.context));
  const remedy =
    paths.length > 0 ? `Put it at one of: ${paths.join(', ')}.` : "Name it from the templates folder, without '..'.";
  return fail(`The template '${names.join("' or '")}' was not found.`, remedy);
}

function runFile(node: Include | Import, frame: Frame, output: Output): Frame | undefined {
  const { context } = frame;
  const file = find(node.file, frame, node.type === 'include' && node.optional);
  const outer = node.sharesVariables ? frame : { lookup: (name: string) => findGlobal(name, context) };
  return file && context.nested(() => runTemplate(file.parsed, new Frame(context, file.source, outer), output));
}

function runImport(node: Import, frame: Frame): void {
  const names = runFile(node, frame, new Output())?.locals;
  const module = new Instance('template', (name) => (name.startsWith('_') ? undefined : names?.get(name)));
  for (const [name, alias] of node.names) {
    const value = name === null ? module : module.attribute(name);
    frame.assign(alias, value === undefined ? Undefined.named(`'${name}' in the imported template`) : value);
  }
}
