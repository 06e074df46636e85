import { lines, type Script, sh } from '../../connection/script.ts';
import { splitWords } from '../../connection/words.ts';
import { InputError } from '../../source/errors.ts';
import { expanded } from '../expand.ts';
import { giveUp } from '../steps.ts';
import { shown } from './download.ts';
import type { Database, Package } from './installed.ts';
import { plannedBy, query } from './manager.ts';
import { fits, flags } from './names.ts';
import { type Operation, outputOf } from './operation.ts';

interface Args {
  name?: string[];
  version?: string;
  requirements?: string;
  state: 'present' | 'absent' | 'latest' | 'forcereinstall';
  virtualenv?: string;
  virtualenv_command: string;
  virtualenv_python?: string;
  virtualenv_site_packages: boolean;
  executable?: string;
  extra_args?: string;
  editable: boolean;
  chdir?: string;
  umask?: string;
  break_system_packages: boolean;
}

const canonical = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');

function requirementsOf({ name = [], version }: Args): string[] {
  // "a>1,<2" was split at its comma, as any list is, and so was "a[b,c]".
  const names = name
    .join('\n')
    .replace(/\n(?=\s*[<>=!~]|[^[\n]*\])/g, ',')
    .split('\n')
    .filter((text) => text.trim());
  if (!version) return names;
  if (names.length !== 1)
    throw new InputError('version goes with one name.', { remedy: 'Write each as "NAME==VERSION".' });
  return [`${names[0]}${/^[<>=!~]/.test(version) ? '' : '=='}${version}`];
}

/** False too if only pip can tell: for `~=`, a pre-release, extras or a URL. */
function isMet(text: string, installed: Map<string, Package>): boolean {
  const [, name = '', clauses = ''] = /^([\w.-]+)([<>=!].*)?$/.exec(text.replaceAll(' ', '')) ?? [];
  const version = installed.get(canonical(name))?.version;
  if (version === undefined) return false;
  return clauses
    .split(',')
    .filter(Boolean)
    .every((clause) => {
      const [, operator = '', wanted = ''] = /^([<>=!]+)(.*)$/.exec(clause) ?? [];
      if (operator === '==' && fits(wanted, version)) return true;
      if (!/^[\d.]+$/.test(version + wanted) || !operator) return false;
      const [ours = '', theirs = ''] = [version, wanted].map((each) => each.replace(/(?:\.0+)+$/, ''));
      const relation = '<=>'.charAt(Math.sign(ours.localeCompare(theirs, 'en', { numeric: true })) + 1);
      return operator.includes(relation) !== operator.startsWith('!');
    });
}

function setting({ chdir, umask, break_system_packages }: Args): Script {
  return lines([
    !!chdir && sh`cd -- ${expanded(chdir)} || exit`,
    !!umask && sh`umask ${umask} || exit`,
    sh`export PIP_NO_INPUT=1 PIP_DISABLE_PIP_VERSION_CHECK=1 GIT_TERMINAL_PROMPT=0 ${break_system_packages ? ['PIP_BREAK_SYSTEM_PACKAGES=1'] : []}`,
  ]);
}

function pipOf({ virtualenv, executable }: Args): Script {
  return virtualenv
    ? sh`${expanded(virtualenv)}/bin/python -m pip`
    : executable
      ? expanded(executable)
      : sh`python3 -m pip`;
}

function databaseOf(args: Args): Database {
  return {
    program: 'pip',
    list: lines([setting(args), sh`${pipOf(args)} list --format=freeze`]),
    parse: (printed) =>
      Array.from(printed.matchAll(/^(\S+)==(\S+)$/gm), ([, name = '', version = '']) => ({ name, version })),
  };
}

function makeEnvironment(folder: string, args: Args): Operation {
  const python = args.virtualenv_python ? [`--python=${args.virtualenv_python}`] : [];
  const words = [
    ...splitWords(args.virtualenv_command),
    ...python,
    ...flags({ '--system-site-packages': args.virtualenv_site_packages }),
  ];
  const isThere = sh`command -v ${words[0] ?? ''} >/dev/null || ${giveUp(`The host has no ${words[0]}. Install it, or set virtualenv_command: python3 -m venv.`)}`;
  return {
    summary: `make the virtual environment ${folder}`,
    script: lines([setting(args), isThere, sh`${words} ${expanded(folder)}`]),
  };
}

export const pip = plannedBy<Args>(async (args, task) => {
  const { state, virtualenv, requirements, extra_args = '' } = args;
  if (!args.name === !requirements) throw new InputError('Give either name or requirements.');
  if (virtualenv && args.executable) throw new InputError('Give either virtualenv or executable, not both.');
  const names = requirementsOf(args);
  const database = databaseOf(args);
  const isMade = virtualenv ? sh`[ ! -e ${expanded(virtualenv)}/bin/activate ] || printf '\0made\0'` : false;
  const { head, printed } = await query(lines([database.list, isMade]), task);
  const installed = new Map(database.parse(head).map((each) => [canonical(each.name), each]));
  // Extra arguments can send packages elsewhere, or ask for an upgrade.
  const isDone = (text: string) =>
    state === 'absent'
      ? head !== '' && !installed.has(canonical(/^[\w.-]*/.exec(text)?.[0] ?? ''))
      : state === 'present' && isMet(text, installed);
  const isConverged = !requirements && (names.length === 0 || (!extra_args && names.every(isDone)));
  const words = [
    ...{
      present: ['install'],
      latest: ['install', '--upgrade'],
      forcereinstall: ['install', '--force-reinstall', '--upgrade'],
      absent: ['uninstall', '--yes'],
    }[state],
    ...splitWords(extra_args),
    ...(requirements
      ? ['--requirement', requirements]
      : names.flatMap((text) => (args.editable ? ['--editable', text] : text))),
  ];
  const run: Operation = {
    summary: `${words[0]} ${requirements ?? names.map((text) => shown(text.replace(/^\w+\+/, ''))).join(', ')}`,
    script: lines([setting(args), sh`${pipOf(args)} ${words}`]),
    database,
    report: (reply) => ({ ...(state === 'forcereinstall' && { unchanged: false }), result: outputOf(reply) }),
  };
  const steps = [
    ...(virtualenv && !('made' in printed) ? [makeEnvironment(virtualenv, args)] : []),
    ...(isConverged ? [] : [run]),
  ];
  const result = {
    name: args.name ?? null,
    version: args.version ?? null,
    state,
    requirements: requirements ?? null,
    virtualenv: virtualenv ?? null,
  };
  return { steps, result: { ...result, stdout: '', stderr: '' } };
});
