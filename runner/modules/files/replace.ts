import { expandReplacement, pythonRegExp } from '../../template/regex.ts';
import { type EditArgs, editingModule } from './edit.ts';

interface Args extends EditArgs {
  regexp: string;
  replace: string;
  after?: string;
  before?: string;
}

/** From the first match of `after` to the next of `before`; with `before` alone, up to its last match. */
function partBetween(text: string, { after, before }: Args): [number, number] | undefined {
  const opening = after ? pythonRegExp(after, 's').exec(text) : undefined;
  if (opening === null) return undefined;
  const start = opening ? opening.index + opening[0].length : 0;
  if (!before) return [start, text.length];
  const closing = pythonRegExp(before, after ? 'sg' : 'sy');
  if (after) {
    closing.lastIndex = start;
    const match = closing.exec(text);
    return match ? [start, match.index] : undefined;
  }
  for (let end = text.length; end >= 0; end--) {
    closing.lastIndex = end;
    if (closing.test(text)) return [0, end];
  }
  return undefined;
}

function substitute(text: string, args: Args): { text: string; msg: string } {
  const pattern = pythonRegExp(args.regexp, 'gm');
  const part = partBetween(text, args);
  if (!part) return { text, msg: 'Pattern for before/after params did not match the given file' };
  let [edited, done, count] = ['', 0, 0];
  for (const match of text.slice(...part).matchAll(pattern)) {
    edited += text.slice(done, part[0] + match.index) + expandReplacement(args.replace, match);
    done = part[0] + match.index + match[0].length;
    count++;
  }
  edited += text.slice(done);
  return { text: edited, msg: edited === text ? '' : `${count} replacements made` };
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
