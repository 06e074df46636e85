import { lines, type Script, sh } from '../../connection/script.ts';
import { InputError } from '../../source/errors.ts';
import type { ActingModule, ShellStep } from '../module.ts';
import { giveUp, runStep } from '../steps.ts';

interface UnitArgs {
  name?: string;
  state?: 'started' | 'stopped' | 'restarted' | 'reloaded';
  enabled?: boolean;
  masked?: boolean;
  daemon_reload: boolean;
  daemon_reexec?: boolean;
  no_block: boolean;
  force?: boolean;
  scope?: 'system' | 'user';
  /** Seconds between the stop and the start of a restart. */
  sleep?: number;
}

interface UnitState {
  check: boolean;
  /** What `systemctl is-enabled` prints, if it was asked. */
  enablement: string;
  /** What `systemctl show` prints. */
  status: Record<string, string>;
}

interface UnitStep extends ShellStep {
  /** As in Ansible, having systemd read its files again is no change. */
  unchanged?: boolean;
}

/** A unit may have no time limit of its own. */
const JOB_SECONDS = 15 * 60;
const ENABLED = ['enabled', 'static', 'alias', 'generated', 'transient'];

function systemctl({ scope }: UnitArgs): Script {
  if (scope !== 'user') return sh`systemctl`;
  return sh`XDG_RUNTIME_DIR=\${XDG_RUNTIME_DIR:-/run/user/$(id -u)} systemctl --user`;
}

function checkArguments({ name, state, enabled, masked, daemon_reload, daemon_reexec }: UnitArgs): void {
  const asksOfUnit = (state ?? enabled ?? masked) !== undefined;
  if (asksOfUnit && !name) throw new InputError('state, enabled and masked need the name of a unit.');
  if (!asksOfUnit && !name && !daemon_reload && !daemon_reexec)
    throw new InputError('Name a unit, or set daemon_reload.');
  if (/[*?[]/.test(name ?? '')) {
    throw new InputError(`${name} is a pattern, not the name of a unit.`, { remedy: 'Loop over the names.' });
  }
}

function jobOf({ state }: UnitArgs, activity = 'inactive'): string | undefined {
  // A unit that keeps crashing is "activating", which is neither started nor stopped.
  const isRunning = activity === 'active' || activity === 'reloading';
  if (state === 'stopped') return activity === 'inactive' || activity === 'failed' ? undefined : 'stop';
  if (state === 'restarted') return 'restart';
  if (state === 'reloaded' && isRunning) return 'reload';
  return state && !isRunning ? 'start' : undefined;
}

function jobStep(job: string, name: string, args: UnitArgs): UnitStep {
  const run = (verb: string) => sh`${systemctl(args)} ${args.no_block ? ['--no-block'] : []} ${verb} -- ${name}`;
  const command =
    job === 'restart' && args.sleep ? sh`${run('stop')} && sleep ${args.sleep} && ${run('start')}` : run(job);
  const log = sh`journalctl -q --no-pager -o cat -n 10 ${`--${args.scope === 'user' ? 'user-' : ''}unit=${name}`}`;
  const script = sh`${command} || { s=$?; ${log} >&2; exit $s; }`;
  return { summary: `${job} ${name}`, script, timeoutSeconds: JOB_SECONDS + (args.sleep ?? 0) };
}

function unitSteps(name: string, args: UnitArgs, { enablement, status }: UnitState): UnitStep[] {
  const step = (verb: string, flags: string[] = [], unit = name) => ({
    summary: `${verb} ${name}`,
    script: sh`${systemctl(args)} ${args.force ? ['--force'] : []} ${flags} ${verb} -- ${unit}`,
  });
  const isMasked = enablement.startsWith('masked');
  const runtime = enablement.endsWith('-runtime') ? ['--runtime'] : [];
  const unmasks = args.masked === false && isMasked;
  // A mask hides whether the unit is enabled.
  const mayBeEnabled = unmasks || /^(?:enabled|alias)/.test(enablement);
  const job = jobOf(args, status.ActiveState);
  const steps = [
    unmasks && step('unmask', runtime),
    args.enabled === true && !ENABLED.includes(enablement) && step('enable'),
    args.enabled === false && mayBeEnabled && step('disable', runtime, status.Id),
    job !== undefined && jobStep(job, name, args),
  ].filter((planned) => planned !== false);
  if (args.masked) return isMasked ? steps : [...steps, step('mask')];
  const isMissing = status.LoadState === 'not-found' && status.ActiveState === 'inactive';
  if (!isMissing || (args.state ?? args.enabled) === undefined || (args.daemon_reload && steps.length > 0))
    return steps;
  // Playbooks match on these words of Ansible's. Check mode lists the steps, as an earlier task may bring the unit.
  const script = giveUp(`Could not find the requested service ${name}.`);
  const planned = steps.length > 0 ? steps : [step(args.state === 'stopped' ? 'stop' : 'disable')];
  return planned.map(({ summary }) => ({ summary, script }));
}

export const systemd: ActingModule<UnitArgs, UnitState, UnitStep> = {
  async probe(args, { shell, check }) {
    checkArguments(args);
    const { name } = args;
    const script = lines([
      sh`[ -d /run/systemd/system ] || ${giveUp('This host does not run systemd, the only init system that Baton manages.')}`,
      (args.enabled ?? args.masked) !== undefined && sh`${systemctl(args)} is-enabled -- ${name ?? ''} 2>/dev/null`,
      sh`printf '\0'`,
      // A template such as getty@.service has no state to show.
      !!name && !/@(?:\.\w+)?$/.test(name) && sh`${systemctl(args)} show -- ${name}`,
    ]);
    const printed = await runStep(shell, { summary: `read the state of ${name ?? 'systemd'}`, script });
    const [enablement = '', shown = ''] = printed.toString().split('\0');
    const status = Object.fromEntries(Array.from(shown.matchAll(/^(\w+)=(.*)$/gm), ([, key, value]) => [key, value]));
    return { check, enablement: enablement.trim(), status };
  },

  decide(args, state) {
    const { name, enabled, daemon_reload, daemon_reexec } = args;
    const refreshes = [daemon_reload && 'daemon-reload', daemon_reexec && 'daemon-reexec'].flatMap((verb) =>
      verb && !state.check ? [{ summary: `run ${verb}`, script: sh`${systemctl(args)} ${verb}`, unchanged: true }] : [],
    );
    const result = {
      name: name ?? null,
      status: state.status,
      ...(enabled !== undefined && { enabled }),
      ...(args.state && { state: args.state === 'stopped' ? 'stopped' : 'started' }),
    };
    return { steps: [...refreshes, ...(name ? unitSteps(name, args, state) : [])], result };
  },

  async apply(step, { shell }) {
    await runStep(shell, step);
    return { unchanged: step.unchanged };
  },
};
