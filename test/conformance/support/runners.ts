// The two runners behind one interface.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { baton } from '../../lab/support/baton.ts';
import type { Lab } from '../../lab/support/hosts.ts';
import { outputOf, type RunOptions, run } from '../../lab/support/run.ts';
import { inAnsibleRoot, PYTHON } from './ansible-root.ts';

const echo = process.env.BATON_LAB_ECHO === '1';

/** Lets both runners reach the lab's hosts by name, as root. */
async function writeSshConfig(lab: Lab) {
  const path = join(lab.home, '.ssh/config');
  const hosts = Object.values(lab.hosts).map(({ name, address }) => `Host ${name}\nHostName ${address}\n`);
  const all = `Host *\nUser root\nIdentityFile ${lab.keyFile}\nUserKnownHostsFile ${lab.knownHostsFile}\n`;
  await writeFile(path, hosts.join('') + all, { mode: 0o600 });
  return path;
}

export const ANSIBLE = {
  name: 'Ansible',
  needs: PYTHON,
  /** The cheapest module that runs a script. */
  script: 'raw',
  async play(lab: Lab, args: string[], options: RunOptions = {}) {
    await writeSshConfig(lab);
    const env = {
      PATH: process.env.PATH,
      TMPDIR: process.env.TMPDIR,
      ANSIBLE_PIPELINING: '1',
      ANSIBLE_PYTHON_INTERPRETER: '/usr/bin/python3',
      ...options.env,
    };
    const command = inAnsibleRoot(['ansible-playbook', ...args], join(lab.home, '.ssh'));
    return run(command, { cwd: lab.dir, echo, ...options, env });
  },
};

export const BATON = {
  name: 'Baton',
  needs: [],
  script: 'command',
  async play(lab: Lab, args: string[], options: RunOptions = {}) {
    const login = ['--ssh-common-args', `-F ${await writeSshConfig(lab)}`];
    return baton(lab, ['run', ...login, ...args], { echo, ...options, env: { NO_COLOR: '1', ...options.env } });
  },
};

/** Fills a folder on the controller, and then runs the `local` scripts in it. */
export async function fillFolder(folder: string, parts: { files?: Record<string, string>; local?: string }[]) {
  await mkdir(folder, { recursive: true });
  for (const [name, text] of parts.flatMap(({ files = {} }) => Object.entries(files))) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  for (const { local } of parts) if (local) outputOf(await run(['sh', '-ec', local], { cwd: folder }), 'local');
}

/** A task that prints a value so that `reportsIn` finds it, whatever the runner makes of quotes and line ends. */
export const report = (label: string, expression: string) => ({
  debug: { msg: `@@${label}:{{ ${expression} | to_json | b64encode }}@@` },
  ignore_errors: 'true',
});

/** The JSON text of each report, by label. */
export function reportsIn(output: string): Map<string, string> {
  const found = output.matchAll(/@@([\w.]+):([\w+/=]+)@@/g);
  return new Map([...found].map(([, label, encoded]) => [label, Buffer.from(encoded, 'base64').toString()]));
}
