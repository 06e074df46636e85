import type { Scalar } from '../../source/value.ts';

/** What a `#jinja2:` header or the template module may set, by Ansible's names. */
export const DEFAULT_SYNTAX = {
  block_start_string: '{%',
  block_end_string: '%}',
  variable_start_string: '{{',
  variable_end_string: '}}',
  comment_start_string: '{#',
  comment_end_string: '#}',
  trim_blocks: true,
  lstrip_blocks: false,
  keep_trailing_newline: false,
  newline_sequence: '\n',
};
export type Syntax = typeof DEFAULT_SYNTAX;

export interface SyntaxOptions extends Syntax {
  /** Backslashes in the strings of `{{ }}` are not escapes, because YAML has had its turn at them. */
  literalBackslashes?: boolean;
  /** Strings that hold `{{ }}` are templates, as they always are in the terms of a lookup. */
  embeddedTemplates?: boolean;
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
  recursive: boolean;
  body: Statement[];
  otherwise: Statement[];
}

export interface Block {
  type: 'block';
  name: string;
  /** Whether it sees the names of the loops and blocks around it. */
  scoped: boolean;
  required: boolean;
  body: Statement[];
}

export interface Include {
  type: 'include';
  file: Expression;
  optional: boolean;
  sharesVariables: boolean;
}

export interface Import {
  type: 'import';
  file: Expression;
  /** With no name, the whole template is meant. */
  names: [name: string | null, alias: string][];
  sharesVariables: boolean;
}

export interface Tree {
  body: Statement[];
  blocks: Map<string, Block>;
}

export type Statement = { line: number; column: number } & (
  | { type: 'text'; text: string }
  | { type: 'output' | 'do'; value: Expression }
  | { type: 'if'; test: Expression; body: Statement[]; otherwise: Statement[] }
  | Loop
  | { type: 'set'; target: Target; value: Expression }
  | { type: 'capture'; target: Target | null; filters: Application[]; body: Statement[] }
  | { type: 'with'; bindings: [Target, Expression][]; body: Statement[] }
  | { type: 'macro'; macro: MacroDefinition }
  | { type: 'callBlock'; call: Call; caller: MacroDefinition }
  | { type: 'break' | 'continue' }
  | { type: 'extends'; file: Expression }
  | Block
  | Include
  | Import
);
