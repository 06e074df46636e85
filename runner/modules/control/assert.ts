import { InputError } from '../../source/errors.ts';
import { type Json, toJson } from '../../source/value.ts';
import { holds } from '../../template/index.ts';
import type { ShellModule } from '../module.ts';
import { messageText } from './message.ts';

interface Args {
  fail_msg?: Json;
  success_msg?: Json;
  quiet: boolean;
}

/** The state is the first condition that does not hold, if any. */
export const assert: ShellModule<Args, Json | undefined> = {
  unresolved: ['that'],

  async probe(_args, { rawArgs, vars, position }) {
    const that = rawArgs.get('that') ?? null;
    if (that === null) throw new InputError('assert needs conditions in "that".', { position });
    const broken = (Array.isArray(that) ? that : [that]).find((condition) => !holds(condition, vars, position));
    return broken === undefined ? undefined : toJson(broken);
  },

  decide({ fail_msg, success_msg, quiet }, assertion) {
    if (assertion === undefined) {
      const show = quiet || success_msg === undefined ? undefined : messageText(success_msg);
      return { steps: [], result: { msg: success_msg ?? 'All assertions passed' }, show };
    }
    return {
      steps: [],
      result: { assertion, evaluated_to: false, msg: fail_msg ?? 'Assertion failed' },
      failure: messageText(fail_msg ?? '') || `Assertion failed: ${messageText(assertion)}`,
    };
  },
};
