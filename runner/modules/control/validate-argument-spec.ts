import { InputError } from '../../source/errors.ts';
import { type Dict, type Json, toJson } from '../../source/value.ts';
import { resolve, variable } from '../../template/index.ts';
import type { ShellModule } from '../module.ts';
import { faultsIn, namesOf } from './argument-rules.ts';

export const validateArgumentSpec: ShellModule<{ validate_args_context: Json }, { spec: Json; faults: string[] }> = {
  unresolved: ['argument_spec', 'provided_arguments'],

  async probe(_args, { rawArgs, vars, position }) {
    const mappingAt = (name: string): Dict => {
      const value = resolve(rawArgs.get(name) ?? new Map(), vars);
      if (value instanceof Map) return value;
      throw new InputError(`"${name}" of validate_argument_spec must be a mapping.`, { position });
    };
    const spec = mappingAt('argument_spec');
    const given = new Map(mappingAt('provided_arguments'));
    for (const name of namesOf(spec)) {
      const value = given.has(name) ? undefined : variable(name, vars);
      if (value !== undefined) given.set(name, value);
    }
    return { spec: toJson(spec), faults: faultsIn(given, spec) };
  },

  decide({ validate_args_context }, { spec, faults }) {
    if (faults.length === 0)
      return { steps: [], result: { msg: 'The arg spec validation passed', validate_args_context } };
    return {
      steps: [],
      result: { argument_errors: faults, argument_spec_data: spec, validate_args_context },
      failure: ['Validation of arguments failed:', ...faults].join('\n'),
    };
  },
};
