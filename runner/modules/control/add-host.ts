import type { Addition } from '../../inventory/inventory.ts';
import { InputError } from '../../source/errors.ts';
import { type Dict, toJson, type Value } from '../../source/value.ts';
import { resolve, toText } from '../../template/index.ts';
import type { ShellModule } from '../module.ts';

const WITH_PORT = /^(?:\[(.+)\]|([^:]+)):(\d+)$/;

/** Takes an option out, under whichever of its names it is given. The rest are the host's variables. */
function take(options: Dict, names: string[]): Value | undefined {
  const value = names.map((name) => options.get(name)).find((each) => each !== undefined && each !== null);
  for (const name of names) options.delete(name);
  return value;
}

export const addHost: ShellModule<unknown, Addition> = {
  unresolved: 'all',
  once: true,

  async probe(_args, { rawArgs, vars: scope, position }) {
    const vars = new Map(resolve(rawArgs, scope) as Dict);
    const name = toText(take(vars, ['name', 'hostname', 'host']) ?? '').trim();
    if (name === '') throw new InputError('add_host needs a "name".', { position });
    const [, bracketed, plain, port] = WITH_PORT.exec(name) ?? [];
    if (port) vars.set('ansible_ssh_port', BigInt(port));
    const given = take(vars, ['groupname', 'groups', 'group']) ?? [];
    const groups = (Array.isArray(given) ? given.map(toText) : toText(given).split(',')).map((group) => group.trim());
    return { host: bracketed ?? plain ?? name, groups: [...new Set(groups.filter(Boolean))], vars };
  },

  decide(_args, addition) {
    const { host, groups, vars } = addition;
    const add_host = { host_name: host, groups: [...groups], host_vars: toJson(vars ?? new Map()) };
    return { steps: [], addition, result: { add_host } };
  },
};
