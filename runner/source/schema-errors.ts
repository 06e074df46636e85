import type { ErrorObject } from 'ajv';
import { InputError, type Position } from './errors.ts';
import { positionOf } from './positions.ts';
import type { Schema } from './schema.ts';
import { didYouMean } from './suggest.ts';
import type { Raw } from './value.ts';

/** How messages name the whole and its keys: `copy` has options, a playbook has keys. */
export interface Subject {
  name: string;
  noun: 'option' | 'key';
  fallback: Position | undefined;
}

const TYPES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  integer: 'a whole number',
  null: 'empty',
  number: 'a number',
  object: 'a mapping',
  string: 'text',
};

// Of several complaints about one value, these tell most; a wrong type often only means another branch of anyOf.
const TELLING = ['additionalProperties', 'propertyNames', 'enum', 'oneOf'];
const VAGUE = ['type', 'anyOf', 'oneOf', 'if'];

const either = (words: Iterable<string>) =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(new Set(words));
const quoted = (word: unknown) => JSON.stringify(word);
const depth = (error: ErrorObject) => error.instancePath.split('/').length;

function rank({ keyword, params }: ErrorObject): number {
  if (TELLING.includes(keyword) && params.passingSchemas !== null) return TELLING.indexOf(keyword);
  return TELLING.length + 1 + VAGUE.indexOf(keyword);
}

/** Words the most telling of ajv's errors. No value is repeated, except one that is not among the choices. */
export function explain(errors: readonly ErrorObject[], root: Raw, subject: Subject): InputError {
  const error = errors.reduce((best, next) =>
    (depth(best) - depth(next) || rank(next) - rank(best)) < 0 ? next : best,
  );
  const alike = errors.filter((other) => other.instancePath === error.instancePath && other.keyword === error.keyword);
  const path = error.instancePath.split('/').slice(1);
  const steps = path.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const key = error.params.additionalProperty ?? error.params.propertyName;

  const label = steps.map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`)).join('');
  const name = label ? `"${label.replace(/^\./, '')}" of ${subject.name}` : subject.name;
  const [complaint, remedy] = describe(error, alike, subject.noun);
  const position = locate(root, key === undefined ? steps : [...steps, key]) ?? subject.fallback;
  return new InputError(`${name} ${complaint}.`, { position, remedy });
}

function describe(error: ErrorObject, alike: ErrorObject[], noun: string): [string, (string | undefined)?] {
  const { keyword, params, data } = error;
  const schema = (error.parentSchema ?? {}) as Schema;
  switch (keyword) {
    case 'additionalProperties': {
      const known = Object.keys(schema.properties ?? {});
      const list = known.length > 0 && known.length <= 30 ? `Baton supports: ${known.join(', ')}.` : undefined;
      return [
        `has no ${noun} ${quoted(params.additionalProperty)}`,
        didYouMean(params.additionalProperty, known) ?? list,
      ];
    }
    case 'propertyNames':
      return [`cannot have the ${noun} ${quoted(params.propertyName)}`, (error.schema as Schema).description];
    case 'enum': {
      const choices: string[] = alike.flatMap((each) => each.params.allowedValues.map(String));
      if (typeof data === 'object') return [`must be ${either(choices)}`];
      return [`must be ${either(choices)}, not ${quoted(data)}`, didYouMean(String(data), choices)];
    }
    case 'const':
      return [`must be ${either(alike.map((each) => quoted(each.params.allowedValue)))}`, schema.description];
    case 'type': {
      const types: string[] = alike.flatMap((each) => each.params.type);
      const needsQuotes = types.includes('string') && typeof data !== 'object';
      return [
        `must be ${either(types.map((type) => TYPES[type] ?? type))}`,
        needsQuotes ? 'Quote it.' : schema.description,
      ];
    }
    case 'required': {
      const choice = /^(.*\/(?:any|one)Of\/)\d+\/required$/.exec(error.schemaPath)?.[1];
      const missing = choice ? alike.filter((each) => each.schemaPath.startsWith(choice)) : [error];
      return [`needs ${either(missing.map((each) => quoted(each.params.missingProperty)))}`];
    }
    case 'dependencies':
      return [`needs ${quoted(params.missingProperty)} with ${quoted(params.property)}`];
    case 'oneOf':
    case 'not': {
      const names = [error.schema as Schema | Schema[]].flat().flatMap((branch) => branch.required ?? []);
      if (names.length > 1) return [`takes only one of ${either(names.map(quoted))}`];
      return [names.length > 0 ? `cannot have ${quoted(names[0])} here` : 'is not valid', schema.description];
    }
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
    case 'exclusiveMaximum':
      return [`must be ${params.comparison} ${params.limit}`];
    case 'minLength':
    case 'minItems':
    case 'minProperties':
      return [params.limit === 1 ? 'must not be empty' : `must have a length of at least ${params.limit}`];
    case 'pattern':
      return ['does not have the right form', schema.description ?? `It must match ${params.pattern}`];
    case 'false schema':
      return ['is not allowed here'];
    default:
      return ['is not valid', schema.description];
  }
}

/** The position of the deepest entry on the path that has one. */
function locate(root: Raw, steps: readonly string[]): Position | undefined {
  let position = positionOf(root);
  let value: Raw | undefined = root;
  for (const step of steps) {
    const container: Raw | undefined = value;
    if (Array.isArray(container)) {
      position = positionOf(container, Number(step)) ?? position;
      value = container[Number(step)];
    } else if (container instanceof Map) {
      const key = [...container.keys()].find((each) => String(each) === step) ?? null;
      position = positionOf(container, key) ?? position;
      value = container.get(key);
    }
  }
  return position;
}
