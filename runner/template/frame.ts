import type { Value } from '../source/value.ts';
import type { Context } from './builtins/define.ts';
import { fail } from './errors.ts';
import { Namespace } from './python/markers.ts';
import { toList } from './python/values.ts';
import type { Target } from './syntax/ast.ts';
import type { Locator } from './syntax/parse.ts';

/** The names that a template has set for itself in one block, in front of the host's variables. */
export class Frame {
  private locals: Map<string, Value> | undefined;

  constructor(
    readonly context: Context,
    readonly locator: Locator,
    private readonly parent?: Frame,
  ) {}

  child(): Frame {
    return new Frame(this.context, this.locator, this);
  }

  lookup(name: string): Value | undefined {
    if (this.locals?.has(name)) return this.locals.get(name);
    return (this.parent ?? this.context).lookup(name);
  }

  assign(target: Target, value: Value): void {
    if (typeof target === 'string') {
      this.locals ??= new Map();
      this.locals.set(target, value);
    } else if (Array.isArray(target)) {
      const items = toList(value);
      if (items.length !== target.length) fail(`Cannot unpack ${items.length} value(s) into ${target.length} name(s).`);
      for (const [index, part] of target.entries()) this.assign(part, items[index] ?? null);
    } else {
      const owner = this.lookup(target.namespace);
      if (!(owner instanceof Namespace)) {
        fail(
          `'${target.namespace}' is not a namespace.`,
          `Create it with {% set ${target.namespace} = namespace() %}.`,
        );
      }
      owner.set(target.attribute, value);
    }
  }
}
