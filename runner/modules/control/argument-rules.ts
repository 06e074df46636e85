import { type Dict, LazyDict, type Value } from '../../source/value.ts';
import { isTruthy, toText } from '../../template/index.ts';

const isMapping = (value: Value): value is Dict => value instanceof Map || value instanceof LazyDict;
const isNumber = (value: Value) => typeof value === 'bigint' || typeof value === 'number' || typeof value === 'boolean';
const reads = (pattern: RegExp) => (value: Value) => typeof value !== 'object' && pattern.test(toText(value).trim());
const listOf = (value: Value | undefined): Value[] => (Array.isArray(value) ? value : []);
const namesIn = (value: Value | undefined) => listOf(value).map(toText);

const TRUE = /^(?:y|yes|on|t|true|1|1\.0)$/i;
const SIZE = /^\d+(?:\.\d+)?\s*[A-Za-z]*$/;

/** Whether Ansible can convert a value to each type. */
const FITS = new Map<string, (value: Value) => boolean>(
  Object.entries({
    raw: () => true,
    str: () => true,
    path: () => true,
    bool: reads(/^(?:y|yes|on|t|true|n|no|off|f|false|[01](?:\.0)?)$/i),
    int: reads(/^(?:[-+]?\d+(?:\.0*)?|True|False)$/),
    float: (value: Value) => isNumber(value) || reads(/^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i)(value),
    list: (value: Value) => !isMapping(value),
    dict: (value: Value) => isMapping(value) || reads(/^\{.*\}$|=/s)(value),
    json: (value: Value) => !isNumber(value),
    jsonarg: (value: Value) => !isNumber(value),
    bytes: reads(SIZE),
    bits: reads(SIZE),
  }),
);

const rulesOf = (spec: Dict) =>
  Array.from(spec, ([name, rules]) => [String(name), rules instanceof Map ? rules : new Map()] as [string, Dict]);

export const namesOf = (spec: Dict) =>
  rulesOf(spec).flatMap(([name, rules]) => [name, ...namesIn(rules.get('aliases'))]);

/** What the rules of a mapping say about its keys taken together. */
function faultsAmong(given: Dict, rules: Dict, path: string): string[] {
  const has = (name: string) => given.get(name) !== undefined;
  const sets = (rule: string) => listOf(rules.get(rule)).map(namesIn);
  const all = (names: string[]) => names.map((name) => path + name).join(', ');
  const by = rules.get('required_by');
  return [
    ...sets('mutually_exclusive').flatMap((names) =>
      names.filter(has).length > 1 ? `Give only one of ${all(names)}.` : [],
    ),
    ...sets('required_one_of').flatMap((names) => (names.some(has) ? [] : `Give one of ${all(names)}.`)),
    ...sets('required_together').flatMap((names) =>
      names.some(has) && !names.every(has) ? `Give all of ${all(names)}, or none.` : [],
    ),
    ...listOf(rules.get('required_if')).flatMap((rule) => {
      const [key = '', value = '', needed, anyOne = false] = listOf(rule);
      if (!has(toText(key)) || toText(given.get(toText(key)) ?? '') !== toText(value)) return [];
      const met = isTruthy(anyOne) ? namesIn(needed).some(has) : namesIn(needed).every(has);
      return met ? [] : `${path}${toText(key)} is ${toText(value)}, which needs ${all(namesIn(needed))}.`;
    }),
    ...Array.from(by instanceof Map ? by : []).flatMap(([key, needed]) => {
      const names = namesIn([needed].flat());
      return has(String(key)) && !names.every(has) ? `${path}${key} needs ${all(names)}.` : [];
    }),
  ];
}

/** A message does not quote the value, as it may be a secret. */
function faultsOf(value: Value, type: string, rules: Dict, name: string): string[] {
  const fits = FITS.get(type);
  if (!fits) return [`${name} has the unknown type "${type}".`];
  if (!fits(value)) return [`${name} must be of type ${type}.`];
  if (type === 'list') {
    const items = Array.isArray(value) ? value : toText(value).split(',');
    const elements = toText(rules.get('elements') ?? 'raw');
    const kind = elements === 'list' ? 'raw' : elements;
    return items.flatMap((item, index) => faultsOf(item, kind, rules, `${name}[${index}]`));
  }
  const choices = rules.get('choices');
  const plain = (each: Value) => (type === 'bool' ? String(TRUE.test(toText(each))) : toText(each));
  if (Array.isArray(choices) && !choices.map(plain).includes(plain(value))) {
    return [`${name} must be one of: ${namesIn(choices).join(', ')}.`];
  }
  const options = rules.get('options');
  if (!(options instanceof Map && isMapping(value))) return [];
  return [...faultsAmong(value, rules, `${name}.`), ...faultsIn(value, options, `${name}.`)];
}

/** All that is wrong with these values by an argument spec. */
export function faultsIn(given: Dict, spec: Dict, path = ''): string[] {
  const known = new Set(namesOf(spec));
  const strangers = Array.from(given.keys(), String).filter((name) => !known.has(name));
  const faults = rulesOf(spec).flatMap(([name, rules]) => {
    const value = [name, ...namesIn(rules.get('aliases'))]
      .map((each) => given.get(each))
      .find((each) => each !== undefined);
    const required = isTruthy(rules.get('required') ?? false);
    if (value === undefined) return required ? `${path}${name} is required.` : [];
    const type = toText(rules.get('type') ?? 'str');
    if (value !== null) return faultsOf(value, type, rules, path + name);
    return required && !['raw', 'str'].includes(type) ? `${path}${name} must be of type ${type}.` : [];
  });
  return [...faults, ...strangers.map((name) => `${path}${name} is not among the options.`)];
}
