import { TaskError } from '../source/errors.ts';

/** POSIX shell text in which every value from outside has been quoted. Build one with `sh`. */
export class Script {
  constructor(readonly text: string) {}
}

type Word = string | number | Script;

export function quote(word: string): string {
  if (word.includes('\0')) throw new TaskError('A command, path or name cannot hold a NUL character.');
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function render(part: Word | readonly Word[]): string {
  if (part instanceof Script) return part.text;
  return typeof part === 'object' ? part.map(render).join(' ') : quote(String(part));
}

/**
 * sh`rm -f -- ${path}`: a string becomes one word, a list becomes several, and a Script goes in as it is.
 * Backslashes reach the shell as typed, except in `\${` and before a backtick, which JavaScript needs escaped.
 */
export function sh(literals: TemplateStringsArray, ...parts: (Word | readonly Word[])[]): Script {
  const typed = literals.raw.map((literal) => literal.replace(/\\(?=\$\{|`)/g, ''));
  return new Script(String.raw({ raw: typed }, ...parts.map(render)));
}

/** One script after another, a line each. */
export function lines(scripts: readonly (Script | false | undefined)[]): Script {
  return new Script(scripts.flatMap((script) => (script ? [script.text] : [])).join('\n'));
}
