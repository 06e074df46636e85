import type { ActingModule, Outcome, ShellModule, ShellStep } from '../module.ts';
import { applyStep } from './programs.ts';

interface Reporter<Args, State> extends Pick<ShellModule<Args, State>, 'probe' | 'decide'> {
  /** What is registered of the host as it is. */
  report(args: Args, state: State): Outcome;
}

interface ReportedStep<Args> extends ShellStep {
  thenProbeWith?: Args;
}

/** A module that registers what only the host can tell, such as a new ID. It probes again with its last step. */
export function reporting<Args, State>(module: Reporter<Args, State>): ActingModule<Args, State, ReportedStep<Args>> {
  return {
    probe: module.probe,

    decide(args, state) {
      const { steps, ...outcome } = module.decide(args, state);
      const found = module.report(args, state);
      return {
        ...found,
        ...outcome,
        result: { ...outcome.result, ...found.result },
        steps: steps.map((step) => (step === steps.at(-1) ? { ...step, thenProbeWith: args } : step)),
      };
    },

    async apply(step, task) {
      const args = step.thenProbeWith;
      const [outcome, now] = await Promise.all([applyStep(step, task), args && module.probe(args, task)]);
      return args && now && outcome.failure === undefined ? module.report(args, now) : outcome;
    },
  };
}
