import type { Value } from '../../source/value.ts';
import { shellWord } from '../builtins/text-filters.ts';
import { fail } from '../errors.ts';
import { equal } from '../python/compare.ts';
import { writeJson } from '../python/json.ts';
import { isScalar, typeName } from '../python/values.ts';
import { finalize } from '../views.ts';

function print(value: Value): string {
  if (isScalar(value)) return String(value ?? '');
  return fail(`A ${typeName(value)} cannot be inserted as text.`, 'Use {{#each}} or the json helper.');
}

const UNIT_ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '%': '%%', $: '$$', '\n': '\\n' };

/** One word of a unit's command line, in which systemd expands no specifier or variable. */
function unitWord(word: string): string {
  const hex = (char: string) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `"${word.replace(/[\\"%$]|[^ -~\u0080-\uffff]/g, (char) => UNIT_ESCAPES[char] ?? hex(char))}"`;
}

/** The helper that every plain `{{name}}` is passed through. No template can spell its name by accident. */
export const INSERT = 'insert value';

export const HELPERS: Record<string, (...values: Value[]) => string | boolean> = {
  [INSERT]: print,
  eq: equal,
  json: (value) => writeJson(finalize(value)),
  quote: (value) => shellWord(print(value)),
  systemd: (value) => unitWord(print(value)),
};
