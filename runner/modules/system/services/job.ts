import type { Request } from '../../../connection/shell.ts';
import type { JsonObject } from '../../../source/value.ts';
import type { ShellStep } from '../../module.ts';
import { blocked } from '../../steps.ts';
import { settingsDiff } from '../programs.ts';

/** What is asked of a service under any init system. */
export interface ServiceArgs {
  name?: string;
  state?: 'started' | 'stopped' | 'restarted' | 'reloaded';
  enabled?: boolean;
  /** Seconds between the stop and the start of a restart. */
  sleep?: number;
}

/** A service may have no time limit of its own. */
export const JOB_SECONDS = 15 * 60;

const EFFECTS: Record<string, [setting: string, after: boolean]> = {
  start: ['running', true],
  stop: ['running', false],
  enable: ['enabled', true],
  disable: ['enabled', false],
  mask: ['masked', true],
  unmask: ['masked', false],
};

export function jobOf({ state }: ServiceArgs, isRunning: boolean, isStopped = !isRunning): string | undefined {
  if (state === 'stopped') return isStopped ? undefined : 'stop';
  if (state === 'restarted') return 'restart';
  if (state === 'reloaded' && isRunning) return 'reload';
  return state && !isRunning ? 'start' : undefined;
}

export function withDiff(verb: string, name: string, request: Request): ShellStep {
  const [setting, after] = EFFECTS[verb] ?? [];
  const diff = setting ? settingsDiff(name, { [setting]: !after }, { [setting]: after }) : undefined;
  return { ...request, summary: `${verb} ${name}`, diff };
}

/** Playbooks match on these words of Ansible's. Check mode lists the steps, as an earlier task may bring the service. */
export function unknownService(name: string, { state }: ServiceArgs, steps: ShellStep[]): ShellStep[] {
  const planned = steps.length > 0 ? steps : [{ summary: `${state === 'stopped' ? 'stop' : 'disable'} ${name}` }];
  return planned.map(({ summary }) => blocked(summary, `Could not find the requested service ${name}.`));
}

export function serviceFields({ name, enabled, state }: ServiceArgs): JsonObject {
  return {
    name: name ?? null,
    ...(enabled !== undefined && { enabled }),
    ...(state && { state: state === 'stopped' ? 'stopped' : 'started' }),
  };
}
