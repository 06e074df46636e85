import { InputError, type Position } from '../source/errors.ts';
import { type Raw, Template, type Value } from '../source/value.ts';
import type { Context, Kind } from './builtins/define.ts';
import { findBuiltin, findGlobal } from './builtins/index.ts';
import { at, locate } from './errors.ts';
import { compute } from './expressions.ts';
import { Frame } from './frame.ts';
import { parseFile } from './jinja-file.ts';
import { checkLimit } from './limits.ts';
import { Undefined } from './python/markers.ts';
import type { Scope } from './scope.ts';
import { render, renderText } from './statements.ts';
import type { Expression } from './syntax/ast.ts';
import { parseInline } from './syntax/parse.ts';
import { finalize, view } from './views.ts';

// Evaluation is synchronous, so one counter also covers templates that reach other hosts' through `hostvars`.
let depth = 0;

/** One request to evaluate something in a scope. Each variable that it reads is worked out once. */
export class Evaluation implements Context {
  private readonly variables = new Map<string, Value>();
  private readonly running = new Set<Template>();
  private lastRead = '';
  private steps = 0;

  constructor(private readonly scope: Scope) {}

  view(raw: Raw): Value {
    return view(raw, (template) => this.render(template));
  }

  /** Each template is read to its depth by itself, so that an error is laid at the right one. */
  resolve(raw: Raw): Value {
    const settle = (template: Template) => at(template.position, () => finalize(this.render(template)));
    return raw instanceof Template ? settle(raw) : finalize(view(raw, settle));
  }

  compute(expression: Expression, position: Position | undefined): Value {
    return compute(expression, new Frame(this, () => position));
  }

  lookup(name: string): Value | undefined {
    this.lastRead = name;
    if (this.variables.has(name)) return this.variables.get(name);
    const raw = this.scope.lookup(name);
    if (raw === undefined) return findGlobal(name, this);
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

  renderFile(path: string, extra?: Map<string, Value>): string {
    const locator = ({ line, column }: { line: number; column: number }) => ({ file: path, line, column });
    const frame = new Frame(this, locator);
    for (const [name, value] of extra ?? []) frame.assign(name, value);
    return this.nested(() => renderText(parseFile(path, locator), frame));
  }

  step(): void {
    checkLimit('steps', ++this.steps);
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
      return Undefined.catching(() =>
        this.nested(() => render(parseInline(text, position), new Frame(this, () => position))),
      );
    } catch (error) {
      throw locate(error, position);
    } finally {
      this.running.delete(template);
    }
  }
}
