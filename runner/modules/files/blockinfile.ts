import { type EditArgs, editingModule } from './edit.ts';
import { type Anchor, blockInsertionPoint, mistakeInAnchor } from './edits/anchor.ts';
import { joinLines, type Line, newLines, splitLines } from './text.ts';

interface Args extends EditArgs, Anchor {
  block: string;
  marker: string;
  marker_begin: string;
  marker_end: string;
  append_newline: boolean;
  prepend_newline: boolean;
}

const isBlank = (line: Line | undefined) => !line?.text;

function markersOf({ marker, marker_begin, marker_end }: Args): [string, string] {
  return [marker.split('{mark}').join(marker_begin), marker.split('{mark}').join(marker_end)];
}

/** The first and last line of the last whole block. A marker that has lost its partner is left alone. */
function findBlock(lines: Line[], [begin, end]: [string, string]): [number, number] | undefined {
  const lastEnd = lines.findLastIndex(({ text }) => text === end);
  const first = lines.findLastIndex(({ text }, index) => index < lastEnd && text === begin);
  return first < 0 ? undefined : [first, lines.findIndex(({ text }, index) => index > first && text === end)];
}

function withBlock(lines: Line[], args: Args): Line[] {
  const [begin, end] = markersOf(args);
  const found = findBlock(lines, [begin, end]);
  const start = found?.[0] ?? blockInsertionPoint(lines, args);
  const [above, below] = [lines.slice(0, start), lines.slice(found ? found[1] + 1 : start)];
  if (args.state === 'absent' || !args.block) return [...above, ...below];
  return [
    ...above,
    ...(args.prepend_newline && !isBlank(above.at(-1)) ? [{ text: '' }] : []),
    (found && lines[found[0]]) ?? { text: begin },
    ...newLines(args.block),
    (found && lines[found[1]]) ?? { text: end },
    ...(args.append_newline && !isBlank(below[0]) ? [{ text: '' }] : []),
    ...below,
  ];
}

export const blockinfile = editingModule<Args>({
  mistakeIn(args) {
    const markers = markersOf(args);
    if (markers.some((marker) => /[\r\n]/.test(marker))) return 'A marker must be one line, or it is not found again.';
    if (newLines(args.block).some(({ text }) => markers.includes(text))) return 'The block cannot hold its own marker.';
    return mistakeInAnchor(args);
  },

  edit(args, file) {
    const text = joinLines(withBlock(splitLines(file.text), args), file.text);
    if (!file.inode) return { text, result: { msg: 'File created' } };
    const change = args.state === 'absent' || !args.block ? 'Block removed' : 'Block inserted';
    return { text, result: { msg: text === file.text ? '' : change } };
  },
});
