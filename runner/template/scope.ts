import type { Position } from '../source/errors.ts';
import type { Raw } from '../source/value.ts';

/** The variables that one host sees at one place in a playbook. A variable's own templates are evaluated in it too. */
export interface Scope {
  lookup(name: string): Raw | undefined;
  names(): Iterable<string>;
  /** Where a variable is set, if that is in a file. */
  origin?(name: string): Position | undefined;
}
