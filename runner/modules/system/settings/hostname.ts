import { fileSection, heading, section } from '../../../cluster/remote/sections.ts';
import { sh } from '../../../connection/script.ts';
import { type EditedFile, editSteps, probeEdit } from '../../files/edit.ts';
import type { ShellStep } from '../../module.ts';
import { withAssignment } from '../assignments.ts';
import { change, given, inspect, settingsDiff } from '../programs.ts';
import { reporting } from '../reporting.ts';
import { RUNS_SYSTEMD } from '../services/systemd.ts';

interface Args {
  name: string;
  use?: 'systemd' | 'debian' | 'alpine' | 'openrc' | 'redhat' | 'sles';
}

interface State {
  file: EditedFile;
  running: string;
  fqdn: string;
  runsSystemd: boolean;
}

const FILES: Record<string, string> = {
  openrc: '/etc/conf.d/hostname',
  redhat: '/etc/sysconfig/network',
  sles: '/etc/HOSTNAME',
};
const RESOLVE_SECONDS = 10;

function withName(text: string, { name, use }: Args): string {
  if (use === 'openrc') return withAssignment(text, 'hostname', name, '"');
  if (use === 'redhat') return withAssignment(text, 'HOSTNAME', name);
  return text.replace(/^#.*/gm, '').trim() === name ? text : `${name}\n`;
}

function stepsOf(args: Args, { file, running, runsSystemd }: State): ShellStep[] {
  const { name, use } = args;
  const text = withName(file.text, args);
  const summary = `set the host name to ${name}`;
  const diff = settingsDiff('the host name', { running }, { running: name });
  if (use ? use !== 'systemd' && use !== 'debian' : !runsSystemd)
    return given([running !== name && change(summary, sh`hostname ${name}`, diff), ...editSteps(file, text, {})]);
  if (text === file.text && running === name) return [];
  const script = sh`hostnamectl --pretty --static set-hostname ${name} && hostnamectl --transient set-hostname ${name}`;
  return [
    change(
      summary,
      script,
      settingsDiff('the host name', { running, saved: file.text.trim() }, { running: name, saved: name }),
    ),
  ];
}

export const hostname = reporting<Args, State>({
  async probe({ use = 'systemd' }, { shell }) {
    const [file, sections] = await Promise.all([
      probeEdit(shell, FILES[use] ?? '/etc/hostname'),
      inspect(shell, [
        fileSection('running', '/proc/sys/kernel/hostname'),
        section('fqdn', sh`timeout ${RESOLVE_SECONDS} hostname -f`),
        sh`! ${RUNS_SYSTEMD} || ${heading('systemd')}`,
      ]),
    ]);
    const running = sections.get('running')?.trim() ?? '';
    return { file, running, fqdn: sections.get('fqdn')?.trim() || running, runsSystemd: sections.has('systemd') };
  },

  decide: (args, state) => ({ steps: stepsOf(args, state) }),

  report({ name }, { fqdn }) {
    const facts = { hostname: name.split('.')[0], nodename: name, fqdn, domain: fqdn.split('.').slice(1).join('.') };
    const prefixed = Object.fromEntries(Object.entries(facts).map(([fact, value]) => [`ansible_${fact}`, value]));
    return { facts, result: { name, ansible_facts: prefixed } };
  },
});
