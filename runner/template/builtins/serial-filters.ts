import { InputError } from '../../source/errors.ts';
import type { Value } from '../../source/value.ts';
import { parseYaml } from '../../source/yaml.ts';
import { fail } from '../errors.ts';
import { readJson, writeJson } from '../python/json.ts';
import { repeatText } from '../python/text.ts';
import { writeYaml } from '../python/yaml.ts';
import { finalize } from '../views.ts';
import { any, define, flag, integer, list, nullable, optional, string, type Table, unary } from './define.ts';

const data = { read: finalize };

function jsonFilter(defaultIndent: number | undefined) {
  const sort_keys = optional(flag, defaultIndent !== undefined);
  return define(
    {
      value: data,
      indent: nullable(integer),
      sort_keys,
      ensure_ascii: optional(flag, true),
      separators: nullable(list),
    },
    (args) => {
      const { indent = defaultIndent } = args;
      return writeJson(args.value, {
        indent: indent === undefined ? undefined : repeatText(' ', indent),
        sortKeys: args.sort_keys,
        asciiOnly: args.ensure_ascii,
        separators: args.separators?.map(string.read),
      });
    },
  );
}

/** `width` is accepted, but no line is folded: the data is the same at any width. */
function yamlFilter(indent: number, defaultFlow: boolean | undefined) {
  return define(
    {
      value: data,
      indent: optional(integer, indent),
      width: optional(integer, 80),
      sort_keys: optional(flag, true),
      default_flow_style: nullable(flag),
      explicit_start: optional(flag, false),
    },
    ({ value, indent, sort_keys, default_flow_style: flow = defaultFlow, explicit_start }) => {
      if (indent < 2 || indent > 9) fail('The indent of YAML must be from 2 to 9.');
      return (explicit_start ? '---\n' : '') + writeYaml(value, { indent, sortKeys: sort_keys, flow });
    },
  );
}

function readYaml(value: Value): Value {
  if (typeof value !== 'string') return value;
  try {
    // Read without templates, a document holds values alone.
    return parseYaml(value, 'from_yaml', { templates: false }) as Value;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return fail(
      `The text given to from_yaml is not valid at its line ${error.position?.line ?? 1}: ${error.message}`,
      error.remedy,
    );
  }
}

export const serialFilters: Table = {
  to_json: jsonFilter(undefined),
  to_nice_json: jsonFilter(4),
  from_json: unary(string, readJson),
  to_yaml: yamlFilter(2, undefined),
  to_nice_yaml: yamlFilter(4, false),
  from_yaml: unary(any, readYaml),
};
