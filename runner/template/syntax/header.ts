import { decodeEscapes } from '../../source/key-value.ts';
import { fail, UnsupportedError } from '../errors.ts';
import { DEFAULT_SYNTAX, type Syntax } from './ast.ts';

/** The settings after `#jinja2:`. */
export function readHeader(settings: string): Partial<Syntax> {
  return Object.fromEntries(settings.split(',').map(readSetting));
}

function readSetting(setting: string): [string, string | boolean] {
  const [, name = '', value = ''] = /^(\w+)\s*:\s*(.*)$/.exec(setting.trim()) ?? [];
  if (!Object.hasOwn(DEFAULT_SYNTAX, name)) {
    throw new UnsupportedError(`Baton does not support '${setting.trim()}' in a #jinja2: header.`, {
      remedy: `Write name:value, with one of: ${Object.keys(DEFAULT_SYNTAX).join(', ')}.`,
    });
  }
  const quoted = /^(["'])(.*)\1$/.exec(value)?.[2];
  if (typeof DEFAULT_SYNTAX[name as keyof Syntax] === 'string') {
    return [name, decodeEscapes(quoted ?? fail(`The header's ${name} must be text.`, 'Put quotes around it.'))];
  }
  if (!/^(?:true|false)$/i.test(quoted ?? value)) fail(`The header's ${name} must be True or False.`, 'Correct it.');
  return [name, /true/i.test(value)];
}

export function checkOptions(syntax: Syntax): void {
  const starts = new Set([syntax.block_start_string, syntax.variable_start_string, syntax.comment_start_string]);
  if (starts.size < 3 || Object.values(syntax).includes('')) {
    fail('The delimiters of blocks, variables and comments must differ, and none may be empty.', 'Choose others.');
  }
  if (!/^(?:\n|\r\n?)$/.test(syntax.newline_sequence))
    fail('newline_sequence is not an end of line.', 'Use \\n, \\r or \\r\\n.');
}
