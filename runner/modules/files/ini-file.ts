import { type EditArgs, editingModule } from './edit.ts';
import { editIni, type IniEdit } from './edits/ini.ts';
import { pathFields } from './outcome.ts';
import { joinLines, splitLines } from './text.ts';

interface Values {
  value?: string | number;
  values?: (string | number)[];
}

interface Args extends Omit<EditArgs, 'state'>, Values, Omit<IniEdit, 'conditions' | 'values'> {
  section_has_values?: ({ option: string } & Values)[];
  allow_no_value: boolean;
}

const valuesOf = ({ value, values }: Values) => (value === undefined ? (values ?? []) : [value]).map(String);

export const iniFile = editingModule<Args>({
  mistakeIn(args) {
    const { state, section, option, value, values, allow_no_value } = args;
    if (value !== undefined && values) return 'Give either value or values, not both.';
    if (/[\r\n]/.test(section + (option ?? ''))) return 'The name of a section or option cannot hold a line break.';
    const needsValue = state === 'present' && option && !allow_no_value;
    return needsValue && valuesOf(args).length === 0 ? 'An option needs value, or allow_no_value: true.' : undefined;
  },

  edit(args, { text }) {
    const conditions = (args.section_has_values ?? []).map((each) => ({ ...each, values: valuesOf(each) }));
    const { lines, msg } = editIni(splitLines(text), {
      ...args,
      conditions,
      section: args.section.trim(),
      values: valuesOf(args),
      exclusive: args.exclusive && !(args.allow_no_value && args.state === 'present'),
    });
    return { text: msg === 'OK' ? text : joinLines(lines, text), result: { msg } };
  },

  fields: (result, { path, inode }) => ({ ...result, path, ...pathFields(inode) }),
});
