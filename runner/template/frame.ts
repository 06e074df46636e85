import type { Value } from '../source/value.ts';
import type { Context } from './builtins/define.ts';
import { fail } from './errors.ts';
import type { Lineage } from './lineage.ts';
import { Namespace } from './python/markers.ts';
import { toList } from './python/values.ts';
import type { SyntaxOptions, Target } from './syntax/ast.ts';
import type { Locator } from './syntax/parse.ts';

/** The text that a statement was written in. */
export interface Source {
  locator: Locator;
  options: SyntaxOptions;
}

/** Where a name is looked for when no block has set it. */
type Outer = Pick<Context, 'lookup'>;

/** The names that a template has set for itself in one block, in front of the host's variables. */
export class Frame {
  locals: Map<string, Value> | undefined;

  constructor(
    readonly context: Context,
    readonly source: Source,
    private readonly outer: Outer = context,
    readonly lineage?: Lineage,
  ) {}

  child(source = this.source): Frame {
    return new Frame(this.context, source, this, this.lineage);
  }

  lookup(name: string): Value | undefined {
    const value = this.locals?.get(name);
    return value === undefined ? this.outer.lookup(name) : value;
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
      owner.values.set(target.attribute, value);
    }
  }
}
