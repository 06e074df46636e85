import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { build, type Plugin } from 'esbuild';
import { shippedPath } from '../../../runner/source/shipped.ts';

const here = (name: string) => shippedPath('test/simulation', name);

const REPLACED: Record<string, string> = {
  'node:timers/promises': here('harness/clock.ts'),
  'node:fs/promises': here('harness/controller-disk.ts'),
  [shippedPath('runner/modules/cluster/context/shell-machine.ts')]: here('harness/stand-ins.ts'),
  [shippedPath('runner/modules/commands/get-url.ts')]: here('harness/stand-ins.ts'),
  [shippedPath('runner/cluster/backup/archive.ts')]: here('harness/archive.ts'),
  [shippedPath('runner/modules/commands/command.ts')]: here('harness/stand-ins.ts'),
};

const GUARD = /^(export )?(async )?function (guard[A-Z]\w*)(\([\s\S]*?\{)$/gm;

/** Every function under runner/ that is named like a guard. */
export function guardNames(): string[] {
  const sources = readdirSync(shippedPath('runner'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(shippedPath('runner', file), 'utf8'));
  const declared = sources.flatMap((text) => [...text.matchAll(/\b(?:function|const) (guard[A-Z]\w*)/g)]);
  return declared.map(([, name]) => name).sort();
}

/** Opens each guard with a line that returns no finding while it is switched off. */
function switchable(source: string): string {
  const switched = source.replace(GUARD, (head, _export, _async, name) => {
    return `${head} if (guardSwitch.off === '${name}') return ${head.endsWith('[] {') ? '[]' : 'undefined'};`;
  });
  return switched === source ? source : `import { guardSwitch } from '${here('harness/guard-switch.ts')}'; ${switched}`;
}

const onTheModel: Plugin = {
  name: 'on-the-model',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^node:(timers|fs)\/promises$|\/(shell-machine|get-url|command|archive)\.ts$/ },
      ({ path, importer }) => {
        const replacement = REPLACED[path.startsWith('node:') ? path : join(dirname(importer), path)];
        return replacement && /\/runner\/(modules|cluster|engine)\//.test(importer) ? { path: replacement } : undefined;
      },
    );
    bundler.onLoad({ filter: /\/runner\/.*\.ts$/ }, ({ path }) => ({
      contents: switchable(readFileSync(path, 'utf8')),
      loader: 'ts',
    }));
  },
};

/** Baton's own source and the simulator in one module, with the hosts, the clock and the controller's disk replaced. */
export async function loadSimulator(): Promise<typeof import('../simulator.ts')> {
  const { outputFiles } = await build({
    entryPoints: [here('simulator.ts')],
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    external: ['ssh2'],
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(here('simulator.ts'))) },
    inject: [here('harness/virtual-globals.ts')],
    plugins: [onTheModel],
    write: false,
  });
  // Compiled here, so that neither the test runner nor tsx transforms it and slows it down.
  const module = { exports: {} as typeof import('../simulator.ts') };
  const load = compileFunction(outputFiles[0].text, ['module', 'require'], { filename: 'simulator.js' });
  load(module, createRequire(import.meta.url));
  return module.exports;
}
