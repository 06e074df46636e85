import { expandReplacement, pythonRegExp, withDeadline } from '../../template/regex.ts';
import { type EditArgs, editingModule } from './edit.ts';
import { firstMatch } from './text.ts';

interface Args extends EditArgs {
  regexp: string;
  replace: string;
  after?: string;
  before?: string;
}

function lastStart(sticky: RegExp, text: string): number | undefined {
  for (let index = text.length; index >= 0; index--) {
    sticky.lastIndex = index;
    if (sticky.test(text)) return index;
  }
  return undefined;
}

/** From the first match of `after` to the next of `before`; with `before` alone, up to its last match. */
function partBetween(text: string, { after, before }: Args): [number, number] | undefined {
  const opening = firstMatch(pythonRegExp(after ?? '', 's'), text);
  if (!opening) return undefined;
  const start = opening.index + opening[0].length;
  if (!before) return [start, text.length];
  const closing = pythonRegExp(before, after ? 'sg' : 'sy');
  closing.lastIndex = start;
  const end = after
    ? firstMatch(closing, text)?.index
    : withDeadline(closing, text.length, () => lastStart(closing, text));
  closing.lastIndex = 0;
  return end === undefined ? undefined : [start, end];
}

function substitute(text: string, args: Args): { text: string; msg: string } {
  const pattern = pythonRegExp(args.regexp, 'gm');
  const part = partBetween(text, args);
  if (!part) return { text, msg: 'Pattern for before/after params did not match the given file' };
  let [edited, done] = ['', 0];
  const matches = withDeadline(pattern, text.length, () => [...text.slice(...part).matchAll(pattern)]);
  for (const match of matches) {
    edited += text.slice(done, part[0] + match.index) + expandReplacement(args.replace, match);
    done = part[0] + match.index + match[0].length;
  }
  edited += text.slice(done);
  return { text: edited, msg: edited === text ? '' : `${matches.length} replacements made` };
}

/** A file whose lines all end in CRLF is edited as if they ended in LF, unless the task is about carriage returns. */
function keepingCrlf(text: string, args: Args): { text: string; msg: string } {
  const namesReturn = /\r|\\(?:r|x0[dD]|015|u000[dD])/.test(
    [args.regexp, args.replace, args.after, args.before].join(),
  );
  if (namesReturn || !text.includes('\r\n') || /(?<!\r)\n/.test(text)) return substitute(text, args);
  const edited = substitute(text.replaceAll('\r\n', '\n'), args);
  return { ...edited, text: edited.text.replaceAll('\n', '\r\n') };
}

export const replace = editingModule<Args>({
  edit(args, file) {
    const { text, msg } = keepingCrlf(file.text, args);
    return { text, result: { msg, rc: 0 } };
  },
});
