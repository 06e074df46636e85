import { type EditArgs, editingModule } from './edit.ts';
import { mistakeInAnchor } from './edits/anchor.ts';
import { editLines, type LineEdit } from './edits/lines.ts';
import { joinLines, splitLines } from './text.ts';

export const lineinfile = editingModule<EditArgs & LineEdit>({
  mistakeIn(args, { warn }) {
    const { state, line, regexp, search_string, backrefs } = args;
    if (regexp === '' || search_string === '') warn('An empty regexp or search_string matches every line.');
    if (regexp !== undefined && search_string !== undefined) return 'Give either regexp or search_string, not both.';
    if (backrefs && regexp === undefined) return 'backrefs needs regexp.';
    if (state === 'present' && line === undefined) return 'state: present needs line.';
    if ((line ?? regexp ?? search_string) === undefined) return 'state: absent needs line, regexp or search_string.';
    return mistakeInAnchor(args);
  },

  edit(args, { text }) {
    const { lines, ...result } = editLines(splitLines(text), args);
    return { text: result.msg ? joinLines(lines, text) : text, result };
  },

  fields: ({ backup_file = '', ...result }) => ({ ...result, backup: backup_file }),
});
