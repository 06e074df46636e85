import { didYouMean } from '../../source/suggest.ts';
import { LazyDict, type Value } from '../../source/value.ts';
import { UndefinedError } from '../errors.ts';

/**
 * Something that only a running template holds. It is a `Value` so that it can sit in lists and mappings, but it is
 * no mapping: `isMapping` says so, and `finalize` lets none out.
 */
export abstract class Marker extends LazyDict {
  abstract readonly typeName: string;

  constructor() {
    super(
      () => [],
      () => undefined,
    );
  }

  /** What `value.name` gives. Each class lists what it offers, so no JavaScript property is ever read. */
  attribute(_name: string): Value | undefined {
    return undefined;
  }

  /** Python's `str`, for those that can be printed. */
  text?(): string;
  /** What stands for it in a task's arguments and in facts. */
  data?(): Value;
  /** Undefined if it cannot be ordered against `other`. */
  compare?(other: Value): number | undefined;
  /** `this OPERATOR other`, or with `reflected` the other way round. Undefined if there is no such operation. */
  calculate?(operator: string, other: Value, reflected: boolean): Value | undefined;
  format?(spec: string): string;
}

type Attributes = (name: string) => Value | undefined;

/** An object that is nothing but its attributes, such as an imported template. */
export class Instance extends Marker {
  constructor(
    readonly typeName: string,
    private readonly attributes: Attributes = () => undefined,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return this.attributes(name);
  }
}

/** The attributes of a table, each worked out when it is read. */
export function attributesOf(table: Record<string, () => Value | undefined>): Attributes {
  return (name) => (Object.hasOwn(table, name) ? table[name]?.() : undefined);
}

/** The result of reading what does not exist. It passes through keys and filters, and fails once it is used. */
export class Undefined extends Marker {
  readonly typeName = 'undefined';

  /** The error is made only on use, as most undefined values end in `default` or `is defined`. */
  constructor(readonly error: () => UndefinedError) {
    super();
  }

  static named(subject: string, name = '', candidates: () => Iterable<string> = () => []): Undefined {
    return new Undefined(() => {
      const remedy = (name && didYouMean(name, candidates())) || 'Set it, or give a fallback with the default filter.';
      return new UndefinedError(`${subject} is undefined.`, { remedy });
    });
  }

  /** Runs `compute`; if it trips over an undefined value, the result is undefined for the same reason. */
  static catching(compute: () => Value): Value {
    try {
      return compute();
    } catch (error) {
      if (error instanceof UndefinedError) return new Undefined(() => error);
      throw error;
    }
  }

  override readonly keys = (): never => this.fail();

  fail(): never {
    throw this.error();
  }
}

export function defined(value: Value): Value {
  return value instanceof Undefined ? value.fail() : value;
}

class Omit extends Marker {
  readonly typeName = 'omit';
}
export const OMIT: Value = new Omit();

export class Callable extends Instance {
  constructor(
    readonly call: (positional: Value[], named: Map<string, Value>) => Value,
    attributes?: Attributes,
  ) {
    super('function', attributes);
  }
}

/** The one object whose attributes `set` may assign, which is how a value leaves a loop. */
export class Namespace extends Instance {
  constructor(readonly values: Map<string, Value>) {
    super('Namespace', (name) => values.get(name));
  }
}
