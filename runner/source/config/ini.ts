import { InputError, type Position } from '../errors.ts';

export interface Entry {
  text: string;
  position: Position;
}

const COMMENT = /^\s*#.*|(?:^|\s);.*/s;

/** The entries of an ansible.cfg by `section.key`. A line that is indented further continues the value above it. */
export function parseConfig(text: string, file: string): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  let section: string | undefined;
  let last: Entry | undefined;
  for (const [index, whole] of text.split('\n').entries()) {
    const line = whole.replace(COMMENT, '').trim();
    if (line === '') continue;
    const position = { file, line: index + 1, column: whole.search(/\S/) + 1 };
    const refuse = (message: string, remedy: string) => new InputError(message, { position, remedy });
    const heading = /^\[(.+)\]/.exec(line)?.[1];
    const equals = line.search(/[=:]/);

    if (last && position.column > last.position.column) last.text = `${last.text}\n${line}`.trimStart();
    else if (heading !== undefined) [section, last] = [heading, undefined];
    else if (section === undefined) throw refuse('This line is in no section.', 'Put [defaults] above it.');
    else if (equals < 1)
      throw refuse('This line is not a setting.', 'Write "name = value", or start a comment with #.');
    else {
      const key = line.slice(0, equals).trim().toLowerCase();
      if (entries.has(`${section}.${key}`)) throw refuse(`"${key}" is set twice in [${section}].`, 'Keep one.');
      last = { text: line.slice(equals + 1).trim(), position };
      entries.set(`${section}.${key}`, last);
    }
  }
  return entries;
}
