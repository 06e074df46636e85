import { expandReplacement, pythonRegExp } from '../../../template/regex.ts';
import { type Line, matchLines, newLines, search } from '../text.ts';
import { type Anchor, chosenMatch, insertionPoint } from './anchor.ts';

export interface LineEdit extends Anchor {
  state: 'present' | 'absent';
  line?: string;
  regexp?: string;
  search_string?: string;
  backrefs: boolean;
}

interface Edited {
  lines: Line[];
  /** Empty if nothing changed. */
  msg: string;
  found?: number;
}

function matchesIn(lines: Line[], { regexp, search_string }: LineEdit): boolean[] | undefined {
  if (search_string !== undefined) return lines.map(({ text }) => text.includes(search_string));
  return regexp === undefined ? undefined : matchLines(pythonRegExp(regexp), lines);
}

/** An empty text is one empty line. */
const linesIn = (text: string) => newLines(text || '\n');

/** Whether they are there already, one after another. */
function holds(lines: Line[], wanted: Line[]): boolean {
  return lines.some((_, start) => wanted.every(({ text }, offset) => lines[start + offset]?.text === text));
}

function ensure(lines: Line[], edit: LineEdit): Edited {
  const { line = '', regexp = '', backrefs } = edit;
  const index = chosenMatch(matchesIn(lines, edit) ?? [], edit);
  const old = lines[index];
  const match = old && backrefs && search(pythonRegExp(regexp), old);
  const wanted = linesIn(match ? expandReplacement(line, match) : line);
  if (old) {
    if (holds(wanted.length === 1 ? [old] : lines, wanted)) return { lines, msg: '' };
    const replacement = wanted.map(({ text }) => ({ text, end: old.end || undefined }));
    return { lines: lines.toSpliced(index, 1, ...replacement), msg: 'line replaced' };
  }
  if (backrefs || holds(lines, wanted)) return { lines, msg: '' };
  return { lines: lines.toSpliced(insertionPoint(lines, edit), 0, ...wanted), msg: 'line added' };
}

export function editLines(lines: Line[], edit: LineEdit): Edited {
  if (edit.state === 'present') return ensure(lines, edit);
  const unwanted = edit.line?.replace(/\r?\n$/, '');
  const matches = matchesIn(lines, edit) ?? lines.map(({ text }) => text === unwanted);
  const kept = lines.filter((_, index) => !matches[index]);
  const found = lines.length - kept.length;
  return { lines: kept, msg: found ? `${found} line(s) removed` : '', found };
}
