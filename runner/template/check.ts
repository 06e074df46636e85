import type { Position } from '../source/errors.ts';
import { findBuiltin } from './builtins/index.ts';
import { at } from './errors.ts';
import type { Application, Expression, Statement } from './syntax/ast.ts';
import { parseInline } from './syntax/parse.ts';

type Node = Statement | Expression | Application;

/** The filters that are given the name of another filter or test, and which of their arguments it is. */
const DELEGATES = new Map<string, [Application['kind'], number]>([
  ['map', ['filter', 0]],
  ['select', ['test', 0]],
  ['reject', ['test', 0]],
  ['selectattr', ['test', 1]],
  ['rejectattr', ['test', 1]],
]);

/** Refuses a tree that names a filter, test or lookup that Baton lacks, whether or not it would be reached. */
export function checkSupport(tree: Statement[] | Expression, position: Position | undefined): void {
  at(position, () => visit(tree));
}

function visit(part: unknown): void {
  if (typeof part !== 'object' || part === null) return;
  if ('type' in part || 'kind' in part) checkNode(part as Node);
  for (const child of Object.values(part)) visit(child);
}

function checkNode(node: Node): void {
  if ('kind' in node) {
    findBuiltin(node.kind, node.name);
    const delegate = node.kind === 'filter' && DELEGATES.get(node.name);
    if (delegate) checkName(delegate[0], node.args.positional[delegate[1]]);
  } else if (node.type === 'template') {
    visit(parseInline(node.text, undefined).body);
  } else if (node.type === 'call' && node.isLookup) {
    checkName('lookup', node.args.positional[0]);
  }
}

function checkName(kind: Application['kind'] | 'lookup', name: Expression | undefined): void {
  if (name?.type === 'literal' && typeof name.value === 'string') findBuiltin(kind, name.value);
}
