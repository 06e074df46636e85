import { readTextFile } from '../source/text-file.ts';
import { UnsupportedError } from './errors.ts';
import type { SyntaxOptions } from './syntax/ast.ts';
import { type Locator, type Parsed, parseTemplate } from './syntax/parse.ts';

const HEADER_OPTIONS = new Map<string, 'trimBlocks' | 'lstripBlocks'>([
  ['trim_blocks', 'trimBlocks'],
  ['lstrip_blocks', 'lstripBlocks'],
]);

// Keyed by content, as a task may rewrite a template in the middle of a run.
const files = new Map<string, Parsed>();

export function parseFile(path: string, locator: Locator): Parsed {
  const text = readTextFile(path);
  const parsed = files.get(text) ?? parseWithHeader(text, locator);
  files.set(text, parsed);
  return parsed;
}

function parseWithHeader(text: string, locator: Locator): Parsed {
  const options: SyntaxOptions = { trimBlocks: true };
  const header = /^#jinja2:(.*)\n?/.exec(text);
  if (!header) return parseTemplate(text, options, locator);
  for (const setting of header[1]?.split(',') ?? []) {
    const [, name = '', value = ''] = /^\s*(\w+)\s*:\s*["']?(true|false)["']?\s*$/i.exec(setting) ?? [];
    const option = HEADER_OPTIONS.get(name);
    if (!option) {
      throw new UnsupportedError(`Baton does not support '${setting.trim()}' in a #jinja2: header.`, {
        position: locator({ line: 1, column: 1 }),
        remedy: 'Only trim_blocks and lstrip_blocks can be set, to True or False.',
      });
    }
    options[option] = value.toLowerCase() === 'true';
  }
  return parseTemplate(text.slice(header[0].length), { ...options, skippedLines: 1 }, locator);
}
