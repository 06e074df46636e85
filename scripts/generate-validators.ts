import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { _, Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { shippedPath } from '../runner/source/shipped.ts';
import { writeAtomically } from './write-atomically.ts';

type Schema = Record<string, unknown>;

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;
const mapValues = (object: Schema, change: (value: unknown, key: string) => unknown): Schema =>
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
    if (['properties', 'patternProperties'].includes(keyword)) return mapValues(value as Schema, entry);
    if (['items', 'additionalProperties'].includes(keyword)) return entry(value);
    if (['definitions', '$defs'].includes(keyword)) return mapValues(value as Schema, acceptTemplates);
    return ['allOf', 'anyOf', 'oneOf', 'then', 'else'].includes(keyword) ? acceptTemplates(value) : value;
  });
}

function naming<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Error(`schemas/${name}.json: ${(error as Error).message}`);
  }
}

/** Compiles every schema ahead of time, since loading ajv and compiling would double the command's start-up. */
export async function generateValidators(
  folder = shippedPath('schemas'),
  target = shippedPath('runner/source/validators.generated.js'),
): Promise<void> {
  const ajv = new Ajv({
    code: { source: true, esm: true },
    allErrors: true,
    verbose: true,
    messages: false,
    inlineRefs: false,
    strictTypes: false,
    strictTuples: false,
    keywords: ['x-aliases', 'x-names', 'x-free-form', 'x-registers', 'x-needs', 'x-differences', 'x-tested'],
  });
  ajv.addKeyword({ keyword: 'template', code: (context) => context.pass(_`typeof ${context.data} === "symbol"`) });

  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.json'))
    .map((file) => file.slice(0, -'.json'.length))
    .sort();
  const entries = names.map((name, index) =>
    naming(name, () => {
      const schema = JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
      ajv.addSchema(acceptTemplates({ ...schema, $id: `${name}.json` }) as Schema);
      return `[${JSON.stringify(name)}, { check: check${index}, text: ${JSON.stringify(JSON.stringify(schema))} }]`;
    }),
  );
  for (const name of names) naming(name, () => ajv.getSchema(`${name}.json`));
  const checks = standaloneCode(ajv, Object.fromEntries(names.map((name, index) => [`check${index}`, `${name}.json`])));

  // The generated code calls `require` for two small helpers, which bundling turns into plain ESM.
  const { outputFiles } = await build({
    stdin: { contents: `${checks}\nexport const validators = new Map([${entries}]);`, resolveDir: shippedPath() },
    bundle: true,
    format: 'esm',
    minify: true,
    write: false,
  });
  for (const file of outputFiles) writeAtomically(target, file.contents);
}
