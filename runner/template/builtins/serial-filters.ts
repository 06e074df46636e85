import { InputError } from '../../source/errors.ts';
import type { Value } from '../../source/value.ts';
import { parseYaml } from '../../source/yaml.ts';
import { fail } from '../errors.ts';
import { readJson, writeJson } from '../python/json.ts';
import { repeatText } from '../python/text.ts';
import { writeYaml } from '../python/yaml.ts';
import { finalize, view } from '../views.ts';
import {
  any,
  define,
  flag,
  float,
  integer,
  list,
  nullable,
  off,
  on,
  optional,
  string,
  type Table,
  unary,
} from './define.ts';

const data = { read: finalize };
const indent = nullable({
  read: (width: Value) => (typeof width === 'string' ? width : repeatText(' ', integer.read(width))),
});

function jsonFilter(defaultIndent: string | undefined) {
  return define(
    {
      value: data,
      indent,
      sort_keys: optional(flag, defaultIndent !== undefined),
      ensure_ascii: on,
      separators: nullable(list),
      allow_nan: on,
      // These change nothing in data that holds only text and plain keys.
      skipkeys: off,
      vault_to_text: on,
      preprocess_unsafe: off,
    },
    (args) =>
      writeJson(args.value, {
        indent: args.indent ?? defaultIndent,
        sortKeys: args.sort_keys,
        asciiOnly: args.ensure_ascii,
        separators: args.separators?.map(string.read),
        refuseNaN: !args.allow_nan,
      }),
  );
}

function yamlFilter(defaultIndent: number, defaultFlow: boolean | undefined) {
  return define(
    {
      value: data,
      indent: optional(integer, defaultIndent),
      width: nullable(float),
      sort_keys: on,
      default_flow_style: nullable(flag),
      default_style: nullable(string),
      explicit_start: off,
      explicit_end: off,
    },
    ({ value, indent, width = 80, default_flow_style: flow = defaultFlow, default_style: style = '', ...args }) => {
      if (!/^["'|]?$/.test(style)) fail(`Baton does not support the default_style '${style}'.`, 'Use a quote or |.');
      return writeYaml(value, {
        indent,
        width,
        flow,
        style,
        sortKeys: args.sort_keys,
        start: args.explicit_start,
        end: args.explicit_end,
      });
    },
  );
}

function readYaml(value: Value): Value {
  if (typeof value !== 'string') return value;
  try {
    // The text may be a host's, which must not get a vault opened for it.
    const refuse = () => fail('It holds a !vault value.', 'Read the file with include_vars.');
    return finalize(view(parseYaml(value, 'from_yaml', { templates: false }), refuse));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return fail(
      `The text given to from_yaml is not valid at its line ${error.position?.line ?? 1}: ${error.message}`,
      error.remedy,
    );
  }
}

/** A line that starts with three dashes starts a document, even inside a block of text. */
function readDocuments(value: Value): Value {
  if (typeof value !== 'string') return value ?? [];
  const documents = value.split(/^(?=---(?:\s|$))/m);
  return documents.filter((document) => /^ *[^\s#%]/m.test(document)).map(readYaml);
}

export const serialFilters: Table = {
  to_json: jsonFilter(undefined),
  to_nice_json: jsonFilter('    '),
  from_json: unary(string, readJson),
  to_yaml: yamlFilter(2, undefined),
  to_nice_yaml: yamlFilter(4, false),
  from_yaml: unary(any, readYaml),
  from_yaml_all: unary(any, readDocuments),
  // Jinja's own, whose output is safe inside HTML.
  tojson: define({ value: data, indent }, ({ value, indent }) =>
    writeJson(value, { indent, sortKeys: true, asciiOnly: true }).replace(
      /[<>&']/g,
      (char) => `\\u00${char.charCodeAt(0).toString(16)}`,
    ),
  ),
};
