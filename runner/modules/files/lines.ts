import { expandReplacement, pythonRegExp } from '../../template/regex.ts';

export interface LineEdit {
  state: 'present' | 'absent';
  line?: string;
  regexp?: string;
  search_string?: string;
  backrefs: boolean;
  insertafter?: string;
  insertbefore?: string;
  firstmatch: boolean;
}

interface Edited {
  bytes: Buffer;
  /** Empty if nothing changed. */
  msg: string;
  found?: number;
}

/** Lines that are not edited keep their bytes, whatever their encoding. */
interface Line {
  bytes: Buffer;
  /** Without the line end. */
  text: string;
  end: string;
}

const BOM = Buffer.from('\uFEFF');

function splitLines(content: Buffer): Line[] {
  const lines: Line[] = [];
  for (let start = 0; start < content.length; ) {
    const bytes = content.subarray(start, content.indexOf('\n', start) + 1 || content.length);
    const whole = bytes.toString();
    const end = /\r?\n$/.exec(whole)?.[0] ?? '';
    lines.push({ bytes, text: whole.slice(0, whole.length - end.length), end });
    start += bytes.length;
  }
  return lines;
}

/** As in Ansible, a pattern sees the newline at the end of a line. */
function search(pattern: RegExp, { text, end }: Line): RegExpExecArray | null {
  return pattern.exec(end ? `${text}\n` : text);
}

function matcherOf({ regexp, search_string }: LineEdit): ((line: Line) => boolean) | undefined {
  if (search_string !== undefined) return ({ text }) => text.includes(search_string);
  const pattern = regexp === undefined ? undefined : pythonRegExp(regexp);
  return pattern && ((line) => search(pattern, line) !== null);
}

function find(lines: Line[], { firstmatch }: LineEdit, matches: (line: Line) => boolean): number {
  return firstmatch ? lines.findIndex(matches) : lines.findLastIndex(matches);
}

function insertionPoint(lines: Line[], edit: LineEdit): number {
  const anchor = edit.insertafter || edit.insertbefore || 'EOF';
  if (anchor === 'BOF') return 0;
  const pattern = pythonRegExp(anchor);
  const index = anchor === 'EOF' ? -1 : find(lines, edit, (line) => search(pattern, line) !== null);
  return index < 0 ? lines.length : index + (edit.insertafter ? 1 : 0);
}

/** Whether the text is there already, as a run of whole lines. */
function holds(lines: Line[], text: string): boolean {
  const wanted = text.split(/\r?\n/);
  return lines.some((_, start) => wanted.every((part, offset) => lines[start + offset]?.text === part));
}

function ensure(lines: Line[], edit: LineEdit): [parts: Buffer[], msg: string] {
  const parts = lines.map(({ bytes }) => bytes);
  const newline = lines[0]?.end || '\n';
  const text = (edit.line ?? '').replace(/\r?\n$/, '');
  const matches = matcherOf(edit);
  const index = matches ? find(lines, edit, matches) : -1;
  const old = lines[index];
  if (old) {
    const match = edit.backrefs && search(pythonRegExp(edit.regexp ?? ''), old);
    const wanted = match ? expandReplacement(text, match).replace(/\n$/, '') : text;
    if (wanted === old.text || (wanted.includes('\n') && holds(lines, wanted))) return [parts, ''];
    return [parts.with(index, Buffer.from(wanted + (old.end || newline))), 'line replaced'];
  }
  if (edit.backrefs || holds(lines, text)) return [parts, ''];
  const point = insertionPoint(lines, edit);
  const lead = lines[point - 1]?.end === '' ? newline : '';
  return [parts.toSpliced(point, 0, Buffer.from(lead + text + newline)), 'line added'];
}

export function editLines(content: Buffer, edit: LineEdit): Edited {
  const mark = content.subarray(0, content.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0);
  const lines = splitLines(content.subarray(mark.length));
  if (edit.state === 'present') {
    const [parts, msg] = ensure(lines, edit);
    return { bytes: Buffer.concat([mark, ...parts]), msg };
  }
  const matches = matcherOf(edit) ?? (({ text }: Line) => text === edit.line?.replace(/\r?\n$/, ''));
  const kept = lines.filter((line) => !matches(line)).map(({ bytes }) => bytes);
  const found = lines.length - kept.length;
  return { bytes: Buffer.concat([mark, ...kept]), msg: found ? `${found} line(s) removed` : '', found };
}
