import { InputError, type Position } from '../source/errors.ts';
import { type Dict, type Raw, Template, type Value } from '../source/value.ts';
import { VaultValue } from '../source/vault/value.ts';
import type { Context, Kind } from './builtins/define.ts';
import { findBuiltin, findGlobal } from './builtins/index.ts';
import { reveal } from './builtins/secrets.ts';
import { at, locate } from './errors.ts';
import { compute } from './expressions.ts';
import { fileScope } from './file-scope.ts';
import { Frame } from './frame.ts';
import { type FileOptions, loadFile } from './jinja-file.ts';
import { checkLimit } from './limits.ts';
import { Undefined } from './python/markers.ts';
import type { Scope } from './scope.ts';
import { render } from './statements.ts';
import { DEFAULT_SYNTAX, type Expression } from './syntax/ast.ts';
import { parseInline } from './syntax/parse.ts';
import { finalize, view } from './views.ts';

// Evaluation is synchronous, so one counter also covers templates that reach other hosts' through `hostvars`.
let depth = 0;

/** One request to evaluate something in a scope. Each variable that it reads is worked out once. */
export class Evaluation implements Context {
  private readonly variables = new Map<string, Value>();
  private readonly running = new Set<Template>();
  private lastRead = '';

  constructor(
    private readonly scope: Scope,
    private readonly work = { steps: 0 },
  ) {}

  view(raw: Raw): Value {
    return view(raw, (template) => this.render(template));
  }

  /** Each template is read to its depth by itself, so that an error is laid at the right one. */
  resolve(raw: Raw): Value {
    const settle = (template: Template) => at(template.position, () => finalize(this.render(template)));
    return raw instanceof Template ? settle(raw) : finalize(view(raw, settle));
  }

  compute(expression: Expression, position: Position | undefined): Value {
    return compute(expression, new Frame(this, { locator: () => position, options: DEFAULT_SYNTAX }));
  }

  lookup(name: string): Value | undefined {
    const value = this.variable(name);
    return value === undefined ? findGlobal(name, this) : value;
  }

  variable(name: string): Value | undefined {
    this.lastRead = name;
    if (this.variables.has(name)) return this.variables.get(name);
    const raw = this.scope.lookup(name);
    if (raw === undefined) return undefined;
    const value = this.view(raw);
    this.variables.set(name, value);
    return value;
  }

  names(): Iterable<string> {
    return this.scope.names();
  }

  apply(kind: Kind, name: string, positional: Value[], named: Map<string, Value>): Value {
    this.step();
    const builtin = findBuiltin(kind, name);
    return Undefined.catching(() => builtin(positional, named, this, `${kind} '${name}'`));
  }

  renderFile(path: string, options: FileOptions, extra?: Dict): Value {
    const evaluation = new Evaluation(fileScope(this.scope, path, options, extra), this.work);
    const { parsed, source } = loadFile(path, options);
    return this.nested(() => render(parsed, new Frame(evaluation, source), options.newline_sequence));
  }

  step(): void {
    checkLimit('steps', ++this.work.steps);
  }

  nested<T>(work: () => T): T {
    this.step();
    try {
      checkLimit('nested templates and macros', ++depth);
      return work();
    } finally {
      depth--;
    }
  }

  private render(template: Template): Value {
    if (template instanceof VaultValue) return reveal(template);
    const { text, position } = template;
    if (this.running.has(template)) {
      throw new InputError(`The variable '${this.lastRead}' is defined in terms of itself.`, {
        position,
        remedy: 'Give the new value another name: a variable cannot read the value that it overrides.',
      });
    }
    this.running.add(template);
    try {
      // A variable whose template is undefined is itself undefined, so `default` can stand in for it.
      const parsed = parseInline(text, position);
      const frame = new Frame(this, { locator: () => position, options: parsed.options });
      return Undefined.catching(() => this.nested(() => render(parsed, frame)));
    } catch (error) {
      throw locate(error, position);
    } finally {
      this.running.delete(template);
    }
  }
}
