import { resolveArguments } from '../playbook/arguments.ts';
import type { IncludeVars } from '../playbook/tree.ts';
import { loadVariables } from '../source/yaml.ts';
import { findTaskFile } from './context.ts';
import { entryOf } from './state.ts';
import { type Act, audienceOf } from './turn.ts';

/** The variables stay unevaluated, like those of any other file. */
export function includeVarsAct(task: IncludeVars): Act {
  const files = new Map<string, ReturnType<typeof loadVariables>>();
  return async (turn) => {
    const { file, name } = resolveArguments(task.args, task.action, turn.scope) as { file: string; name?: string };
    const path = findTaskFile(turn, 'vars', file);
    const loaded = entryOf(files, path, () => loadVariables(path));
    const variables = name === undefined ? loaded : new Map([[name, loaded]]);
    for (const host of audienceOf(turn)) {
      for (const [key, value] of variables) turn.place.run.host(host).included.set(key, value);
    }
    return { steps: [], result: { ansible_included_var_files: [path] } };
  };
}
