import { InputError } from '../source/errors.ts';
import { type Dict, type JsonObject, toJson, trusted } from '../source/value.ts';
import { resolve, toText } from '../template/index.ts';
import type { ShellModule } from './module.ts';

interface State {
  variables: Dict;
  cacheable: boolean;
}

export const setFact: ShellModule<unknown, State> = {
  unresolved: 'all',

  async probe(_args, { rawArgs, vars, position }) {
    const variables: Dict = new Map();
    for (const [key, raw] of rawArgs) {
      const name = toText(resolve(trusted(String(key), position), vars));
      if (!/^[A-Za-z_]\w*$/.test(name)) {
        const remedy = 'Use letters, digits and underscores, and do not start with a digit.';
        throw new InputError(`"${name}" is not a valid variable name.`, { position, remedy });
      }
      variables.set(name, resolve(raw, vars));
    }
    const cacheable = /^(?:true|yes|on|1)$/i.test(toText(variables.get('cacheable') ?? false));
    variables.delete('cacheable');
    if (variables.size === 0) throw new InputError('set_fact needs at least one variable to set.', { position });
    return { variables, cacheable };
  },

  decide(_args, { variables, cacheable }) {
    const facts = toJson(variables) as JsonObject;
    return { steps: [], variables, result: { ansible_facts: facts }, ...(cacheable && { facts }) };
  },
};
