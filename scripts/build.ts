import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { shippedPath } from '../runner/source/shipped.ts';
import { generateJinja } from './generate-jinja.ts';
import { generateValidators } from './generate-validators.ts';
import { writeAtomically } from './write-atomically.ts';

const STALE_AFTER_MS = 3 * 60 * 60 * 1000;
const dist = shippedPath('dist');
const command = join(dist, 'baton.js');

await generateJinja();
await generateValidators();

const { outputFiles } = await build({
  entryPoints: { baton: shippedPath('runner/cli/main.ts') },
  outdir: dist,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // ssh2 loads its optional native add-ons from its own folder.
  external: ['ssh2'],
  // Bundled CommonJS libraries still call `require` for Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  write: false,
});

writeAtomically(join(dist, 'module.d.ts'), readFileSync(shippedPath('runner/modules/library/types.d.ts')));

// The command comes last, so that it never names a chunk that is not there yet.
for (const file of outputFiles) if (file.path !== command) writeAtomically(file.path, file.contents);
for (const file of outputFiles) if (file.path === command) writeAtomically(file.path, file.contents, 0o755);

// A run that began before this build may still load its own chunks.
for (const name of readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
  const stats = statSync(join(dist, name), { throwIfNoEntry: false });
  if (stats?.isFile() && Date.now() - stats.mtimeMs > STALE_AFTER_MS) rmSync(join(dist, name), { force: true });
}
