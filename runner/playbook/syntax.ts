import { InputError } from '../source/errors.ts';
import type { Raw } from '../source/value.ts';
import { checkCondition, checkSyntax, UnsupportedError } from '../template/index.ts';
import type { Condition } from './tree.ts';

/** Ansible parses a template only when it needs it, so roles in wide use have broken ones in tasks that never run. */
export class FaultyTemplate extends UnsupportedError {}

function parsing(check: () => void): void {
  try {
    check();
  } catch (error) {
    throw error instanceof InputError && !(error instanceof UnsupportedError)
      ? new FaultyTemplate(error.message, error)
      : error;
  }
}

export const checkTemplates = (raw: Raw) => parsing(() => checkSyntax(raw));

export function checkConditions(conditions: readonly Condition[]): void {
  for (const { test, position } of conditions) parsing(() => checkCondition(test, position));
}
