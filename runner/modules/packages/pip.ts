import { lines, type Script, sh } from '../../connection/script.ts';
import { splitWords } from '../../connection/words.ts';
import { InputError } from '../../source/errors.ts';
import { expanded } from '../expand.ts';
import { giveUp } from '../steps.ts';
import { shown } from './download.ts';
import type { Database } from './installed.ts';
import { plannedBy, query } from './manager.ts';
import { flags } from './names.ts';
import { type Operation, outputOf } from './operation.ts';
import { keepPasswords } from './passwords.ts';
import { pipArguments } from './pip-arguments.ts';
import { isMet, projectOf, requirementsOf } from './pip-requirements.ts';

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

const VERBS = {
  present: ['install'],
  latest: ['install', '--upgrade'],
  forcereinstall: ['install', '--force-reinstall', '--upgrade'],
  absent: ['uninstall', '--yes'],
};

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

function runPip(args: Args, names: string[]): Operation {
  const { state, requirements } = args;
  const { words, environment, listed } = pipArguments(args, names);
  const command = sh`${pipOf(args)} ${VERBS[state]} ${words}`;
  // "git+https://..." may hold a password, as any URL may.
  const subject = requirements ?? names.map((text) => shown(text.replace(/^\w+\+/, ''))).join(', ');
  return {
    summary: `${VERBS[state][0]} ${subject}`,
    script: lines([
      setting(args),
      environment.length > 0 && sh`export ${environment}`,
      // printf is part of the shell.
      listed ? sh`printf %s ${listed} | ${command}` : command,
    ]),
    database: databaseOf(args),
    report: (reply) => ({ ...(state === 'forcereinstall' && { unchanged: false }), result: outputOf(reply) }),
  };
}

/** `listing` is empty if there is no pip to ask. */
function isConverged(args: Args, names: string[], listing: string): boolean {
  if (args.requirements) return false;
  if (names.length === 0) return true;
  // Extra arguments can send packages elsewhere, or ask for an upgrade.
  if (args.extra_args || !listing) return false;
  const versions = new Map(
    databaseOf(args)
      .parse(listing)
      .map(({ name, version }) => [projectOf(name), version]),
  );
  if (args.state === 'absent') return names.every((text) => !versions.has(projectOf(text)));
  return args.state === 'present' && names.every((text) => isMet(text, versions.get(projectOf(text))));
}

export const pip = plannedBy<Args>(async (args, task) => {
  const { name = null, version = null, state, virtualenv = null, requirements = null } = args;
  if (!name === !requirements) throw new InputError('Give either name or requirements.');
  if (virtualenv && args.executable) throw new InputError('Give either virtualenv or executable, not both.');
  const names = requirementsOf(args);
  keepPasswords(`${names.join(' ')} ${args.extra_args}`, task);
  const isMade = !!virtualenv && sh`[ ! -e ${expanded(virtualenv)}/bin/activate ] || printf '\0made\0'`;
  const { head, printed } = await query(lines([databaseOf(args).list, isMade]), task);
  const steps = [
    ...(virtualenv && !('made' in printed) ? [makeEnvironment(virtualenv, args)] : []),
    ...(isConverged(args, names, head) ? [] : [runPip(args, names)]),
  ];
  return { steps, result: { name, version, state, requirements, virtualenv, stdout: '', stderr: '' } };
});
