import { InputError } from '../../source/errors.ts';
import { type Dict, type JsonObject, toJson, trusted } from '../../source/value.ts';
import { resolve, resolveOptional, toBoolean, toText } from '../../template/index.ts';
import type { ShellModule } from '../module.ts';

interface State {
  variables: Dict;
  cacheable: boolean;
}

export const setFact: ShellModule<unknown, State> = {
  unresolved: 'all',

  async probe(_args, { rawArgs, vars, position }) {
    if (rawArgs.size === 0) throw new InputError('set_fact needs at least one variable to set.', { position });
    const variables: Dict = new Map();
    for (const [key, raw] of rawArgs) {
      const name = toText(resolve(trusted(String(key), position), vars));
      if (!/^[A-Za-z_]\w*$/.test(name)) {
        const remedy = 'Use letters, digits and underscores, and do not start with a digit.';
        throw new InputError(`"${name}" is not a valid variable name.`, { position, remedy });
      }
      const value = resolveOptional(raw, vars);
      if (value !== undefined) variables.set(name, value);
    }
    const cacheable = toBoolean(variables.get('cacheable') ?? false) === true;
    variables.delete('cacheable');
    return { variables, cacheable };
  },

  decide(_args, { variables, cacheable }) {
    const facts = toJson(variables) as JsonObject;
    return { steps: [], variables, result: { ansible_facts: facts }, ...(cacheable && { facts }) };
  },
};
