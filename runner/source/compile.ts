import { _, Ajv, type Options } from 'ajv';

export type JsonSchema = Record<string, unknown>;

const isSchema = (value: unknown): value is JsonSchema => typeof value === 'object' && value !== null;
const mapValues = (object: JsonSchema, change: (value: unknown, key: string) => unknown): JsonSchema =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** Lets a template stand for any entry. Conditions are left alone: a template must not count as meeting them. */
function acceptTemplates(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(acceptTemplates);
  if (!isSchema(schema)) return schema;
  const entry = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(entry);
    return isSchema(value) ? { if: { template: true }, else: acceptTemplates(value) } : value;
  };
  return mapValues(schema, (value, keyword) => {
    if (['properties', 'patternProperties'].includes(keyword)) return mapValues(value as JsonSchema, entry);
    if (['items', 'additionalProperties'].includes(keyword)) return entry(value);
    if (['definitions', '$defs'].includes(keyword)) return mapValues(value as JsonSchema, acceptTemplates);
    return ['allOf', 'anyOf', 'oneOf', 'then', 'else'].includes(keyword) ? acceptTemplates(value) : value;
  });
}

/** Ajv as `validate` and `normalise` expect it. Loading it is slow, so Baton's own schemas are compiled by the build. */
export function createCompiler(options: Options = {}): Ajv {
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    messages: false,
    inlineRefs: false,
    strictTypes: false,
    strictTuples: false,
    ...options,
  });
  ajv.addKeyword({ keyword: 'template', code: (context) => context.pass(_`typeof ${context.data} === "symbol"`) });
  return ajv;
}

/** Makes it known as NAME.json. Keys that start with "x-" are annotations. */
export function declareSchema(ajv: Ajv, name: string, schema: JsonSchema): void {
  for (const [keyword] of JSON.stringify(schema).matchAll(/(?<=")x-[\w-]+(?=":)/g)) {
    if (!ajv.RULES.keywords[keyword]) ajv.addKeyword(keyword);
  }
  ajv.addSchema(acceptTemplates({ ...schema, $id: `${name}.json` }) as JsonSchema);
}
