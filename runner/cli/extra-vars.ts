import { InputError } from '../source/errors.ts';
import { parseKeyValues } from '../source/key-value.ts';
import type { RawDict } from '../source/value.ts';
import { loadVariables, parseYaml } from '../source/yaml.ts';

const position = { file: '--extra-vars', line: 1, column: 1 };

export function formOfExtraVars(text: string): 'file' | 'yaml' | 'pairs' {
  if (text.startsWith('@')) return 'file';
  return /^\s*(?:[[{]|---|[\w.-]+:\s)/.test(text) ? 'yaml' : 'pairs';
}

/** The variables of one `-e`. */
export function parseExtraVars(text: string): RawDict {
  const form = formOfExtraVars(text);
  if (form === 'file') return loadVariables(text.slice(1));
  if (form === 'yaml') {
    const vars = parseYaml(text, position.file);
    if (vars instanceof Map) return vars;
  } else {
    const { pairs, rest } = parseKeyValues(text, position);
    if (rest.length === 0) return pairs;
  }
  // The stray word may be the second half of a password, so it is not repeated.
  throw new InputError('-e takes name=value pairs, a YAML or JSON mapping, or @FILE.', {
    remedy: `Put @ before the name of a file, and inner quotes around a value with spaces: -e 'name="two words"'`,
  });
}
