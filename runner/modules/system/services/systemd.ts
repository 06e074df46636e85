import { propertiesOf, section } from '../../../cluster/remote/sections.ts';
import { lines, type Script, sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import type { JsonObject } from '../../../source/value.ts';
import type { ActingModule, ShellStep } from '../../module.ts';
import { giveUp, runStep } from '../../steps.ts';
import { flags, given, inspect, type Sections } from '../programs.ts';
import { JOB_SECONDS, jobOf, type ServiceArgs, serviceFields, unknownService, withDiff } from './job.ts';

export interface UnitArgs extends ServiceArgs {
  masked?: boolean;
  daemon_reload: boolean;
  daemon_reexec: boolean;
  no_block: boolean;
  force: boolean;
  scope: 'system' | 'user' | 'global';
}

export interface UnitState {
  check: boolean;
  /** What `systemctl is-enabled` prints, if it was asked. */
  enablement: string;
  /** What `systemctl show` prints. */
  status: Record<string, string | undefined>;
}

export interface UnitStep extends ShellStep {
  /** As in Ansible, having systemd read its files again is no change. */
  unchanged?: boolean;
}

export const RUNS_SYSTEMD = sh`[ -d /run/systemd/system ]`;
const ENABLED = ['enabled', 'static', 'alias', 'generated', 'transient'];

function systemctl({ scope }: UnitArgs): Script {
  if (scope !== 'user') return sh`systemctl ${flags({ '--global': scope === 'global' })}`;
  return sh`XDG_RUNTIME_DIR=\${XDG_RUNTIME_DIR:-/run/user/$(id -u)} systemctl --user`;
}

function checkArguments({ name, state, enabled, masked, daemon_reload, daemon_reexec, scope }: UnitArgs): void {
  const asksOfUnit = (state ?? enabled ?? masked) !== undefined;
  if (asksOfUnit && !name) throw new InputError('state, enabled and masked need the name of a unit.');
  if (!asksOfUnit && !name && !daemon_reload && !daemon_reexec)
    throw new InputError('Name a unit, or set daemon_reload.');
  if (scope === 'global' && (state || daemon_reload || daemon_reexec)) {
    throw new InputError('scope: global has no manager that runs, so it takes only enabled and masked.');
  }
  if (/[*?[]/.test(name ?? '')) {
    throw new InputError(`${name} is a pattern, not the name of a unit.`, { remedy: 'Loop over the names.' });
  }
}

export function unitSections(args: UnitArgs): Script {
  checkArguments(args);
  const { name = '', scope } = args;
  // Neither a template such as getty@.service nor a unit of all users has a state to show.
  const hasState = !!name && !/@(?:\.\w+)?$/.test(name) && scope !== 'global';
  return lines([
    (args.enabled ?? args.masked) !== undefined && section('enablement', sh`${systemctl(args)} is-enabled -- ${name}`),
    section('status', hasState ? sh`${systemctl(args)} show -- ${name} || exit` : sh``),
  ]);
}

export function unitState(sections: Sections, check: boolean): UnitState {
  return { check, enablement: sections.get('enablement')?.trim() ?? '', status: propertiesOf(sections.get('status')) };
}

function jobStep(name: string, args: UnitArgs, activity = 'inactive'): UnitStep | undefined {
  // A unit that keeps crashing is "activating", which is neither started nor stopped.
  const job = jobOf(args, ['active', 'reloading'].includes(activity), ['inactive', 'failed'].includes(activity));
  if (!job) return undefined;
  const run = (verb: string) => sh`${systemctl(args)} ${flags({ '--no-block': args.no_block })} ${verb} -- ${name}`;
  const command =
    job === 'restart' && args.sleep ? sh`${run('stop')} && sleep ${args.sleep} && ${run('start')}` : run(job);
  const log = sh`journalctl -q --no-pager -o cat -n 10 ${`--${args.scope === 'user' ? 'user-' : ''}unit=${name}`}`;
  const script = sh`${command} || { s=$?; ${log} >&2; exit $s; }`;
  return withDiff(job, name, { script, timeoutSeconds: JOB_SECONDS + (args.sleep ?? 0) });
}

function unitSteps(name: string, args: UnitArgs, { enablement, status }: UnitState): UnitStep[] {
  const step = (verb: string, runtime = false, unit = name) =>
    withDiff(verb, name, {
      script: sh`${systemctl(args)} ${flags({ '--force': args.force, '--runtime': runtime })} ${verb} -- ${unit}`,
      timeoutSeconds: JOB_SECONDS,
    });
  const isMasked = enablement.startsWith('masked');
  const runtime = enablement.endsWith('-runtime');
  const unmasks = args.masked === false && isMasked;
  // A mask hides whether the unit is enabled.
  const mayBeEnabled = unmasks || /^(?:enabled|alias)/.test(enablement);
  const steps = given([
    unmasks && step('unmask', runtime),
    args.enabled === true && !ENABLED.includes(enablement) && step('enable'),
    args.enabled === false && mayBeEnabled && step('disable', runtime, status.Id),
    jobStep(name, args, status.ActiveState),
  ]);
  if (args.masked) return isMasked ? steps : [...steps, step('mask')];
  const isMissing = status.LoadState === 'not-found' && status.ActiveState === 'inactive';
  if (!isMissing || (args.state ?? args.enabled) === undefined || (args.daemon_reload && steps.length > 0))
    return steps;
  return unknownService(name, args, steps);
}

export const systemd: ActingModule<UnitArgs, UnitState, UnitStep> = {
  async probe(args, { shell, check }) {
    const refusal = giveUp('This host does not run systemd. The service module also manages OpenRC and SysV scripts.');
    return unitState(await inspect(shell, [sh`${RUNS_SYSTEMD} || ${refusal}`, unitSections(args)]), check);
  },

  decide(args, state) {
    const { name, daemon_reload, daemon_reexec } = args;
    const refreshes = given([daemon_reload && 'daemon-reload', daemon_reexec && 'daemon-reexec']).map((verb) => ({
      ...{ summary: `run ${verb}`, script: sh`${systemctl(args)} ${verb}` },
      ...{ timeoutSeconds: JOB_SECONDS, unchanged: true },
    }));
    const steps = [...(state.check ? [] : refreshes), ...(name ? unitSteps(name, args, state) : [])];
    return { steps, result: { ...serviceFields(args), status: state.status as JsonObject } };
  },

  async apply(step, { shell }) {
    await runStep(shell, step);
    return { unchanged: step.unchanged };
  },
};
