import type { Expression, Statement, SyntaxOptions } from './ast.ts';

export function parse(text: string, options: SyntaxOptions & { startRule: 'Template' }): Statement[];
export function parse(text: string, options: SyntaxOptions & { startRule: 'BareExpression' }): Expression;
