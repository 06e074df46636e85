import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { createCompiler, declareSchema, type JsonSchema } from '../runner/source/compile.ts';
import { compiledPath, INDEX, type SchemaIndex } from '../runner/source/compiled.ts';
import { shippedPath } from '../runner/source/shipped.ts';
import { writeAtomically } from './write-atomically.ts';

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
  const schemas = new Map<string, JsonSchema>();
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (!file.endsWith('.json')) continue;
    const name = file.slice(0, -'.json'.length);
    schemas.set(
      name,
      naming(name, () => JSON.parse(readFileSync(join(folder, file), 'utf8'))),
    );
  }

  const ajv = createCompiler({ code: { source: true, esm: true } });
  for (const [name, schema] of schemas) naming(name, () => declareSchema(ajv, name, schema));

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
