import { section, wordsOf } from '../../../cluster/remote/sections.ts';
import { type Script, sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import { type EditedFile, editSteps, probeEdit } from '../../files/edit.ts';
import { joinLines, splitLines } from '../../files/text.ts';
import type { ShellModule } from '../../module.ts';
import { change, flags, given, inspect, settingsDiff } from '../programs.ts';

interface Args {
  name: string;
  value?: string;
  state: 'present' | 'absent';
  sysctl_file: string;
  sysctl_set: boolean;
  reload: boolean;
  ignoreerrors: boolean;
}

interface State {
  file: EditedFile;
  /** The kernel's value, if it was asked. Empty if it has no such setting. */
  running: string | undefined;
}

function wantedValue({ value = '' }: Args): string {
  if (/^(?:y|yes|on|t|true)$/i.test(value)) return '1';
  return /^(?:n|no|off|f|false)$/i.test(value) ? '0' : value.trim();
}

function settingIn(line: string): [name: string, value: string] | undefined {
  const at = line.indexOf('=');
  return at < 0 || /^\s*[#;]/.test(line) ? undefined : [line.slice(0, at).trim(), line.slice(at + 1).trim()];
}

/** As in Ansible, a file that changes has all of its settings written without spaces. */
function edit(text: string, name: string, value: string | undefined): string {
  const lines = splitLines(text).map((line) => ({ ...line, setting: settingIn(line.text) }));
  const own = lines.filter(({ setting }) => setting?.[0] === name);
  if (own.at(-1)?.setting?.[1] === value) return text;
  const wanted = value === undefined ? [] : [{ text: `${name}=${value}` }];
  const kept = lines.flatMap((line) => {
    if (line.setting?.[0] === name) return line === own[0] ? wanted : [];
    return [{ text: line.setting?.join('=') ?? line.text.trim(), end: line.end || undefined }];
  });
  return joinLines(own.length > 0 ? kept : [...kept, ...wanted], text);
}

/** Some releases of sysctl exit with 0 although the kernel refused a value. */
function sysctl({ ignoreerrors }: Args, words: string[]): Script {
  return sh`said=$(LC_ALL=C sysctl ${flags({ '-e': ignoreerrors })} ${words} 2>&1 >/dev/null); status=$?
printf %s "$said" >&2
case $said in *'setting key'*': Invalid argument'* | *'setting key'*': Read-only file system'*) exit 1; esac
exit $status`;
}

export const sysctlModule: ShellModule<Args, State> = {
  async probe(args, { shell }) {
    const { name, state, reload, sysctl_set } = args;
    if (state === 'present' && !wantedValue(args)) throw new InputError('state: present needs a value.');
    const asksKernel = state === 'present' && (reload || sysctl_set);
    const [file, sections] = await Promise.all([
      probeEdit(shell, args.sysctl_file),
      asksKernel ? inspect(shell, [section('value', sh`sysctl -e -n ${name}`)]) : undefined,
    ]);
    return { file, running: sections && wordsOf(sections.get('value')).join(' ') };
  },

  decide(args, { file, running }) {
    const { name } = args;
    const value = args.state === 'present' ? wantedValue(args) : undefined;
    const text = edit(file.text, name, value);
    const differs = running !== undefined && running !== wordsOf(value).join(' ');
    const diff = differs ? settingsDiff('the running kernel', { [name]: running }, { [name]: value }) : undefined;
    const sets = differs && args.sysctl_set;
    const reloads = args.reload && (differs || text !== file.text);
    const steps = given([
      sets && change(`set ${name}`, sysctl(args, ['-w', `${name}=${value}`]), diff),
      ...(text === file.text ? [] : editSteps(file, text, {})),
      reloads && change(`load ${file.path}`, sysctl(args, ['-p', file.path]), sets ? undefined : diff),
    ]);
    return { steps };
  },
};
