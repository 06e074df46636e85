import { join } from 'node:path';
import { BatonError } from '../../../runner/source/errors.ts';
import { loadVariables } from '../../../runner/source/yaml.ts';
import { evaluate, holds } from '../../../runner/template/index.ts';

/** Evaluates cases in this process, with the folder's vars.yml. A crash is never the `error` that Ansible gives. */
export function batonEvaluator(folder: string) {
  const variables = new Map([
    ['inventory_hostname', 'tick'],
    ['playbook_dir', folder],
    ['ansible_search_path', [folder]],
    ...loadVariables(join(folder, 'vars.yml')),
  ]);
  const scope = { lookup: (name) => variables.get(name), names: () => variables.keys() };
  return ({ condition }, id: number) => {
    try {
      return { answer: String(condition ? holds(condition, scope) : evaluate(`case_${id} | to_json`, scope)) };
    } catch (error) {
      return error instanceof BatonError
        ? { answer: 'error', note: error.message }
        : { answer: 'crash', note: error.stack };
    }
  };
}
