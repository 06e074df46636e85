import { type Script, sh } from '../../../connection/script.ts';
import type { ActingModule } from '../../module.ts';
import { inspect } from '../programs.ts';
import {
  type InitName,
  type ScriptArgs,
  type ScriptState,
  scriptSections,
  scriptState,
  scriptSteps,
} from './init-scripts.ts';
import { serviceFields } from './job.ts';
import {
  RUNS_SYSTEMD,
  systemd,
  type UnitArgs,
  type UnitState,
  type UnitStep,
  unitSections,
  unitState,
} from './systemd.ts';

type Args = UnitArgs & ScriptArgs & { use: InitName | 'auto' | 'service' | 'systemd' | 'systemd_service' };

function sectionsOf(args: Args): Script {
  if (args.use === 'openrc' || args.use === 'sysvinit') return scriptSections(args.use, args);
  if (args.use.startsWith('systemd')) return unitSections(args);
  return sh`if ${RUNS_SYSTEMD}; then ${unitSections(args)}
elif [ -d /run/openrc ]; then ${scriptSections('openrc', args)}
else ${scriptSections('sysvinit', args)}
fi`;
}

export const service: ActingModule<Args, UnitState | (ScriptState & { check: boolean }), UnitStep> = {
  async probe(args, { shell, check }) {
    const sections = await inspect(shell, [sectionsOf(args)]);
    return sections.has('status') ? unitState(sections, check) : { ...scriptState(args, sections), check };
  },

  decide(args, state) {
    if ('status' in state) return systemd.decide(args, state);
    if (args.masked !== undefined || args.scope !== 'system')
      return { steps: [], failure: `masked and scope need systemd, and this service is managed by ${state.init}.` };
    const steps = scriptSteps(args, state);
    // As in Ansible, check mode registers nothing of a script that it would run.
    return state.check && steps.length > 0 ? { steps } : { steps, result: serviceFields(args) };
  },

  apply: systemd.apply,
};
