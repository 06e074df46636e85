import { stringify, type Tags } from 'yaml';
import { InputError } from './errors.ts';
import { readSource } from './text-file.ts';
import type { Raw, RawDict } from './value.ts';
import { keepSecrets } from './vault/secrets.ts';
import { sourceWarnings } from './warnings.ts';
import { parseSyntax } from './yaml-syntax.ts';
import { ValueBuilder } from './yaml-values.ts';

export { positionOf } from './positions.ts';

/** As indentation or after a key, where text pasted from a web page has it. */
const NO_BREAK_SPACE = /^ *(?:- +)?(?:[\w.-]+:|-)?\u00a0/m;

/** Reads YAML as Ansible does. Pass `templates: false` for text that the user did not write. */
export function parseYaml(text: string, file: string, options: { templates?: boolean } = {}): Raw {
  const templates = options.templates ?? true;
  const pasted = templates ? NO_BREAK_SPACE.exec(text) : null;
  if (pasted) {
    const position = { file, line: text.slice(0, pasted.index).split('\n').length, column: pasted[0].length };
    sourceWarnings.emit('warning', 'YAML reads this no-break space as a letter. Type a plain space.', position);
  }
  const { root, locate } = parseSyntax(text.replace(/\r\n?/g, '\n'), file);
  return new ValueBuilder(locate).build(root, templates);
}

/** An empty file is null. */
export function loadYaml(path: string, kind: 'variables' | 'tasks' = 'tasks'): Raw {
  const { text, encrypted } = readSource(path);
  const raw = parseYaml(text, path);
  if (encrypted) keepSecrets(raw, kind);
  return raw;
}

/** A file of variables; an empty one holds none. */
export function loadVariables(file: string): RawDict {
  const vars = loadYaml(file, 'variables') ?? new Map();
  if (vars instanceof Map) return vars;
  throw new InputError('A file of variables must be a mapping.', {
    position: { file, line: 1, column: 1 },
    remedy: 'Write each variable as "name: value".',
  });
}

/** Quotes whatever a YAML 1.1 or 1.2 reader could take for something other than text. */
export function toYaml(data: unknown): string {
  // Without this tag, a Map is written as a plain mapping.
  const customTags = (tags: Tags) => tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':omap'));
  return stringify(data, { customTags, version: '1.1', compat: 'core', lineWidth: 0, aliasDuplicateObjects: false });
}
