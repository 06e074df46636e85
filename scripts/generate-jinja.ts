import { readFile, writeFile } from 'node:fs/promises';
import peggy from 'peggy';

const folder = new URL('../runner/template/syntax/', import.meta.url);

/** Compiles the Jinja grammar, so that Peggy is not needed at run time. */
export async function generateJinja(): Promise<void> {
  const parser = peggy.generate(await readFile(new URL('jinja.peggy', folder), 'utf8'), {
    output: 'source',
    format: 'es',
    grammarSource: 'jinja.peggy',
    allowedStartRules: ['Template', 'BareExpression'],
  });
  await writeFile(new URL('jinja.generated.js', folder), parser);
}
