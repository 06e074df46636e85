import type { Expression, SyntaxOptions, Tree } from './ast.ts';

export function parse(text: string, options: SyntaxOptions & { startRule: 'Template' }): Tree;
export function parse(text: string, options: SyntaxOptions & { startRule: 'BareExpression' }): Expression;
