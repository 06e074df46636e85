import { heading, section } from '../../../cluster/remote/sections.ts';
import { lines, type Script, sh } from '../../../connection/script.ts';
import { splitWords } from '../../../connection/words.ts';
import type { ShellStep } from '../../module.ts';
import { given, type Sections, withAdminPath } from '../programs.ts';
import { JOB_SECONDS, jobOf, type ServiceArgs, unknownService, withDiff } from './job.ts';

export interface ScriptArgs extends ServiceArgs {
  name: string;
  runlevel: string;
  arguments: string;
  pattern?: string;
}

interface ScriptInit {
  /** The command before a verb such as `start`. */
  control(name: string): Script;
  /** A pattern for the links that have the service start at boot. */
  links(args: ScriptArgs): Script;
  enable(args: ScriptArgs): Script;
  disable(args: ScriptArgs): Script;
}

const onDebian = (script: Script, otherwise: Script) =>
  sh`if command -v update-rc.d >/dev/null; then ${script}; else ${otherwise}; fi`;

const INITS = {
  openrc: {
    control: (name) => sh`rc-service ${name}`,
    links: ({ name, runlevel }) => sh`${`/etc/runlevels/${runlevel}/${name}`}`,
    enable: ({ name, runlevel }) => sh`rc-update add ${name} ${runlevel}`,
    disable: ({ name, runlevel }) => sh`rc-update del ${name} ${runlevel}`,
  },
  sysvinit: {
    // `service` gives the daemon a clean environment, as it has at boot.
    control: (name) =>
      sh`if command -v service >/dev/null; then set -- service ${name}; else set -- /etc/init.d/${name}; fi; "$@"`,
    links: ({ name }) => sh`/etc/rc[2-5S].d/S[0-9][0-9]${name}`,
    enable: ({ name }) =>
      onDebian(
        sh`update-rc.d ${name} defaults && update-rc.d ${name} enable`,
        sh`chkconfig --add ${name} && chkconfig ${name} on`,
      ),
    disable: ({ name }) => onDebian(sh`update-rc.d ${name} disable`, sh`chkconfig ${name} off`),
  },
} satisfies Record<string, ScriptInit>;

export type InitName = keyof typeof INITS;

export interface ScriptState {
  init: InitName;
  exists: boolean;
  isEnabled: boolean;
  isRunning: boolean;
  /** OpenRC takes such a service for started, and will not start it again until it is told otherwise. */
  hasCrashed: boolean;
}

const OPENRC_CRASHED = 32;

export function scriptSections(init: InitName, args: ScriptArgs): Script {
  const { name, state, pattern } = args;
  return lines([
    heading(init),
    sh`[ ! -x /etc/init.d/${name} ] || ${heading('script')}`,
    sh`for link in ${INITS[init].links(args)}; do [ ! -L "$link" ] || ${heading('enabled')}; done`,
    state && section('exit code', sh`${INITS[init].control(name)} status >/dev/null 2>&1; echo $?`),
    !!pattern && section('processes', sh`cat /proc/[0-9]*/cmdline | tr '\0' ' '`),
  ]);
}

export function scriptState({ pattern }: ScriptArgs, sections: Sections): ScriptState {
  const init = sections.has('openrc') ? 'openrc' : 'sysvinit';
  const status = Number(sections.get('exit code'));
  return {
    init,
    exists: sections.has('script'),
    isEnabled: sections.has('enabled'),
    isRunning: pattern ? !!sections.get('processes')?.includes(pattern) : status === 0,
    hasCrashed: init === 'openrc' && status === OPENRC_CRASHED,
  };
}

function jobScript(job: string, args: ScriptArgs, { init, isRunning, hasCrashed }: ScriptState): Script {
  const run = (verb: string) => sh`{ ${INITS[init].control(args.name)} ${verb} ${splitWords(args.arguments)}; }`;
  if (hasCrashed) return sh`${run('zap')} && ${run('start')}`;
  if (job !== 'restart' || (init === 'openrc' && !args.sleep)) return run(job);
  // Not every SysV script knows `restart`, nor how to stop what does not run.
  return sh`${run('stop')} ${isRunning ? sh`&&` : sh`;`} sleep ${args.sleep ?? 0} && ${run('start')}`;
}

export function scriptSteps(args: ScriptArgs, state: ScriptState): ShellStep[] {
  const { name, enabled } = args;
  const step = (verb: string, script: Script) =>
    withDiff(verb, name, { script: withAdminPath(script), timeoutSeconds: JOB_SECONDS + (args.sleep ?? 0) });
  const switching = enabled ? 'enable' : 'disable';
  const job = jobOf(args, state.isRunning);
  const steps = given([
    enabled !== undefined && enabled !== state.isEnabled && step(switching, INITS[state.init][switching](args)),
    job !== undefined && step(job, jobScript(job, args, state)),
  ]);
  return state.exists ? steps : unknownService(name, args, steps);
}
