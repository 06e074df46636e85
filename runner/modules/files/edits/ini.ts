import type { Line } from '../text.ts';

/** An option that a section must have, with one of these values if any are given. */
export interface Condition {
  option: string;
  values: string[];
}

export interface IniEdit {
  state: 'present' | 'absent';
  /** Empty for the lines above the first section. */
  section: string;
  conditions: Condition[];
  option?: string | undefined;
  /** Empty for an option that stands alone. */
  values: string[];
  exclusive: boolean;
  no_extra_spaces: boolean;
  ignore_spaces: boolean;
  modify_inactive_option: boolean;
}

interface Edited {
  lines: Line[];
  msg: string;
}

interface Setting {
  isActive: boolean;
  /** Undefined if it has no equals sign. */
  value: string | undefined;
}

/** What a line says of this option, also if it is commented out. */
function settingIn({ text }: Line, option: string): Setting | undefined {
  const [lead = '', comment] = /^[ \t]*([#;]?)[ \t]*/.exec(text) ?? [];
  const isActive = !comment || text.trimStart().startsWith(option);
  const rest = isActive ? text.trimStart() : text.slice(lead.length);
  const match = rest.startsWith(option) && /^[ \t]*(?:=[ \t]*(.*))?$/s.exec(rest.slice(option.length));
  return match ? { isActive, value: match[1] } : undefined;
}

function optionLine(option: string, value: string | undefined, { no_extra_spaces }: IniEdit): Line {
  return { text: value === undefined ? option : `${option}${no_extra_spaces ? '=' : ' = '}${value}` };
}

function meets(body: Line[], { option, values }: Condition): boolean {
  return body.some((line) => {
    const setting = settingIn(line, option);
    return setting && (values.length === 0 || values.includes(setting.value ?? ''));
  });
}

/** The lines under the first heading of that name that meets the conditions. */
function findSection(lines: Line[], { section, conditions }: IniEdit): [start: number, end: number] | undefined {
  const headings = lines.flatMap(({ text }, index) => (text.startsWith('[') ? [index] : []));
  if (!section) return [0, headings[0] ?? lines.length];
  for (const [order, heading] of headings.entries()) {
    const name = lines[heading]?.text.slice(1).trimStart() ?? '';
    if (!name.startsWith(section) || !/^\s*\]/.test(name.slice(section.length))) continue;
    const range: [number, number] = [heading + 1, headings[order + 1] ?? lines.length];
    if (conditions.every((condition) => meets(lines.slice(...range), condition))) return range;
  }
  return undefined;
}

function setOption(body: Line[], option: string, edit: IniEdit): Edited {
  const missing = new Set<string | undefined>(edit.values.length > 0 ? edit.values : [undefined]);
  const lines: (Line | undefined)[] = [...body];
  const others: number[] = [];
  let msg = 'OK';
  const rewrite = (index: number, line: Line | undefined) => {
    if (line?.text === body[index]?.text) return;
    lines[index] = line && { ...line, end: body[index]?.end || undefined };
    msg = 'option changed';
  };
  for (const [index, line] of body.entries()) {
    const setting = settingIn(line, option);
    if (!setting || !(setting.isActive || edit.modify_inactive_option)) continue;
    const value = edit.values.length > 0 ? (setting.value ?? '') : setting.value || undefined;
    if (!missing.delete(value)) others.push(index);
    else if (!(edit.ignore_spaces && setting.isActive)) rewrite(index, optionLine(option, value, edit));
  }
  const spare = [...missing].map((value) => optionLine(option, value, edit));
  if (edit.exclusive) for (const index of others) rewrite(index, spare.shift());
  const kept = lines.filter((line) => line !== undefined);
  // Comments and blank lines at the end of a section may belong to the next one.
  const point = kept.findLastIndex(({ text }) => !/^[ \t]*(?:[#;]|$)/.test(text)) + 1;
  return { lines: kept.toSpliced(point, 0, ...spare), msg: spare.length > 0 ? 'option added' : msg };
}

function removeOption(body: Line[], option: string, { exclusive, values }: IniEdit): Edited {
  const lines = body.filter((line) => {
    const setting = settingIn(line, option);
    return !(setting?.isActive && (exclusive || values.includes(setting.value ?? '')));
  });
  return { lines, msg: lines.length < body.length ? 'option changed' : 'OK' };
}

function addSection(lines: Line[], edit: IniEdit): Edited {
  const { section, conditions, option } = edit;
  const given = conditions.flatMap(({ option, values }) =>
    (values.length > 0 ? values : [undefined]).map((value) => optionLine(option, value, edit)),
  );
  const body = option ? setOption(given, option, { ...edit, exclusive: false }).lines : given;
  return {
    lines: [...lines, { text: `[${section}]` }, ...body],
    msg: option ? 'section and option added' : 'only section added',
  };
}

export function editIni(found: Line[], edit: IniEdit): Edited {
  const { state, section, option } = edit;
  // Ansible starts a new file from one blank line.
  const lines = found.length === 0 && state === 'present' ? [{ text: '' }] : found;
  const range = findSection(lines, edit);
  if (!range) return state === 'present' ? addSection(lines, edit) : { lines, msg: 'OK' };
  const [start, end] = range;
  if (!option) {
    if (state === 'present' || !section) return { lines, msg: 'OK' };
    return { lines: lines.toSpliced(start - 1, end - start + 1), msg: 'section removed' };
  }
  const edited = (state === 'present' ? setOption : removeOption)(lines.slice(start, end), option, edit);
  return { lines: [...lines.slice(0, start), ...edited.lines, ...lines.slice(end)], msg: edited.msg };
}
