import { createRequire } from 'node:module';
import type { ValidateFunction } from 'ajv';
import { InputError } from './errors.ts';
import { shippedPath } from './shipped.ts';

/** What scripts/generate-validators.ts writes for one schema. */
interface Compiled {
  check: ValidateFunction;
  /** The schema as JSON. */
  text: string;
}

export interface SchemaIndex {
  names: string[];
  /** Each module's main name, by its other names. */
  aliases: Record<string, string>;
}

export const INDEX = 'index.json';
export const compiledPath = (file: string) => shippedPath('dist', 'validators', file);

const load = createRequire(import.meta.url);
const loaded = new Map<string, Compiled>();
let index: SchemaIndex | undefined;

export function schemaIndex(): SchemaIndex {
  index ??= load(compiledPath(INDEX)) as SchemaIndex;
  return index;
}

export function compiled(name: string): Compiled {
  const found: Compiled = loaded.get(name) ?? load(compiledPath(`${name}.cjs`));
  loaded.set(name, found);
  return found;
}

/** Compiles a schema of the user's, which is then known by this name like one in schemas/. */
export async function addSchema(name: string, schema: Record<string, unknown>): Promise<void> {
  const { createCompiler, declareSchema } = await import('./compile.ts');
  const ajv = createCompiler();
  try {
    declareSchema(ajv, 'added', schema);
    loaded.set(name, { check: ajv.getSchema('added.json') as ValidateFunction, text: JSON.stringify(schema) });
  } catch (error) {
    throw new InputError(`The schema of ${name} is not valid: ${(error as Error).message}`);
  }
}
