import { markOrigin } from '../source/positions.ts';
import type { Raw, RawDict } from '../source/value.ts';
import { at, dictAt, written } from './fields.ts';
import type { RoleFolder } from './tree.ts';

/** These only document an option, and often show templates that are not meant to be evaluated. */
const PROSE = ['description', 'default', 'version_added'];

function withoutProse(options: Raw): Raw {
  if (!(options instanceof Map)) return options;
  const rulesOf = (spec: RawDict): RawDict => {
    const rules = [...spec].filter(([key]) => !PROSE.includes(String(key)));
    return new Map(rules.map(([key, rule]) => [key, key === 'options' ? withoutProse(rule) : rule]));
  };
  return new Map(Array.from(options, ([name, spec]) => [name, spec instanceof Map ? rulesOf(spec) : spec]));
}

/** The task that checks a role's variables before its own tasks run, if this entry point has a specification. */
export function validationTask(
  role: RoleFolder,
  specs: RawDict,
  entry: string,
  parameters: RawDict,
): RawDict | undefined {
  const spec = dictAt(specs, entry);
  if (spec.size === 0) return undefined;
  const context = { type: 'role', name: role.name, argument_spec_name: entry, path: role.path };
  const summary = spec.get('short_description');
  const options = new Map<string, Raw>()
    .set('argument_spec', withoutProse(dictAt(spec, 'options')))
    .set('provided_arguments', parameters)
    .set('validate_args_context', new Map(Object.entries(context)));
  const task = new Map<string, Raw>()
    .set('name', `Validating arguments against arg spec '${entry}'${summary ? ` - ${written(summary)}` : ''}`)
    .set('ansible.builtin.validate_argument_spec', options)
    .set('tags', 'always');
  markOrigin(task, at(specs, entry));
  return task;
}
