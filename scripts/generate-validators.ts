import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { _, Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { compiledPath, INDEX, type SchemaIndex } from '../runner/source/compiled.ts';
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

/**
 * Compiles every schema ahead of time, since loading ajv and compiling would double the command's start-up. Each has
 * a file of its own, so that a run loads only those that it uses.
 */
export async function generateValidators(): Promise<void> {
  const folder = shippedPath('schemas');
  const schemas = new Map<string, Schema>();
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (!file.endsWith('.json')) continue;
    const name = file.slice(0, -'.json'.length);
    schemas.set(
      name,
      naming(name, () => JSON.parse(readFileSync(join(folder, file), 'utf8'))),
    );
  }

  const ajv = new Ajv({
    code: { source: true, esm: true },
    allErrors: true,
    verbose: true,
    messages: false,
    inlineRefs: false,
    strictTypes: false,
    strictTuples: false,
    keywords: [...new Set(JSON.stringify([...schemas.values()]).match(/(?<=")x-[\w-]+(?=":)/g))],
  });
  ajv.addKeyword({ keyword: 'template', code: (context) => context.pass(_`typeof ${context.data} === "symbol"`) });
  for (const [name, schema] of schemas) {
    naming(name, () => ajv.addSchema(acceptTemplates({ ...schema, $id: `${name}.json` }) as Schema));
  }

  const index: SchemaIndex = { names: [...schemas.keys()], aliases: {} };
  for (const [name, schema] of schemas) {
    const aliases = name.startsWith('modules/') ? ((schema['x-names'] ?? []) as string[]) : [];
    for (const alias of aliases) index.aliases[alias] = basename(name);
  }
  await Promise.all(
    Array.from(schemas, ([name, schema]) => {
      const check = naming(name, () => standaloneCode(ajv, { check: `${name}.json` }));
      return write(name, `${check}\nexport const text = ${JSON.stringify(JSON.stringify(schema))};`);
    }),
  );
  writeAtomically(compiledPath(INDEX), JSON.stringify(index));
}

/** The generated code calls `require` for two small helpers, which are bundled so as not to be searched for. */
async function write(name: string, contents: string): Promise<void> {
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'cjs', minify: true, write: false });
  for (const file of outputFiles) writeAtomically(compiledPath(`${name}.cjs`), file.contents);
}
