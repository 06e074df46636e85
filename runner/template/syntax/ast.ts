import type { Scalar } from '../../source/value.ts';

export interface SyntaxOptions {
  /** Backslashes in the strings of `{{ }}` are not escapes, because YAML has had its turn at them. */
  literalBackslashes?: boolean;
  /** Strings that hold `{{ }}` are templates, as they always are in the terms of a lookup. */
  embeddedTemplates?: boolean;
  trimBlocks?: boolean;
  lstripBlocks?: boolean;
  /** Lines of the file that come before the text. */
  skippedLines?: number;
}

export interface Arguments {
  positional: Expression[];
  named: [string, Expression][];
  spread: Expression | null;
  spreadNamed: Expression | null;
}

/** A filter or test with its arguments, apart from the value that it is given. */
export interface Application {
  kind: 'filter' | 'test';
  name: string;
  args: Arguments;
}

export type Arithmetic = '+' | '-' | '*' | '/' | '//' | '%' | '**' | '~';
export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';
export type Call = { type: 'call'; callee: Expression; args: Arguments; isLookup?: true };

export type Expression =
  | { type: 'literal'; value: Scalar }
  | { type: 'template'; text: string }
  | { type: 'name'; name: string }
  | { type: 'list' | 'tuple'; items: Expression[] }
  | { type: 'dict'; entries: [Expression, Expression][] }
  | { type: 'attribute'; subject: Expression; name: string }
  | { type: 'item'; subject: Expression; key: Expression }
  | { type: 'slice'; subject: Expression; bounds: (Expression | null)[] }
  | { type: 'apply'; subject: Expression; application: Application }
  | { type: 'not' | 'negative' | 'positive'; operand: Expression }
  | { type: 'and' | 'or'; left: Expression; right: Expression }
  | { type: 'arithmetic'; operator: Arithmetic; left: Expression; right: Expression }
  | { type: 'compare'; first: Expression; rest: [Comparison, Expression][] }
  | { type: 'conditional'; test: Expression; yes: Expression; no: Expression | null }
  | Call;

/** What `set`, `for` and `with` assign to: a name, several to unpack into, or an attribute of a namespace. */
export type Target = string | Target[] | { namespace: string; attribute: string };

export interface MacroDefinition {
  name: string;
  parameters: [name: string, fallback: Expression | null][];
  takesVarargs: boolean;
  takesKwargs: boolean;
  body: Statement[];
}

export interface Loop {
  type: 'for';
  target: Target;
  items: Expression;
  test: Expression | null;
  body: Statement[];
  otherwise: Statement[];
}

export type Statement = { line: number; column: number } & (
  | { type: 'text'; text: string }
  | { type: 'output'; value: Expression }
  | { type: 'if'; test: Expression; body: Statement[]; otherwise: Statement[] }
  | Loop
  | { type: 'set'; target: Target; value: Expression }
  | { type: 'capture'; target: Target | null; filters: Application[]; body: Statement[] }
  | { type: 'with'; bindings: [Target, Expression][]; body: Statement[] }
  | { type: 'macro'; macro: MacroDefinition }
  | { type: 'callBlock'; call: Call; caller: MacroDefinition }
  | { type: 'unsupported'; tag: string }
);
