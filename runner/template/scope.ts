import type { Raw } from '../source/value.ts';

/** The variables that one host sees at one place in a playbook. A variable's own templates are evaluated in it too. */
export interface Scope {
  lookup(name: string): Raw | undefined;
  names(): Iterable<string>;
}
