import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, parse } from 'node:path';
import { run } from '../system/children.ts';
import { log } from '../system/log.ts';
import { tool } from '../system/paths.ts';
import { repeat } from '../system/wait.ts';

function manifestsIn(folder, disabled) {
  const files = readdirSync(folder, { recursive: true }).sort();
  const names = files.map((file) => basename(file));
  return files.filter((file) => {
    const { base, dir, name } = parse(file);
    const masked = names.includes(`${base}.skip`) || disabled.includes(name) || disabled.includes(dir);
    return /^[^.].*\.(ya?ml|json)$/i.test(base) && !masked;
  });
}

/** Applies each file in `manifests/` at start and when it changes. Deleting a file deletes nothing. */
export function deployManifests({ dir, settings }) {
  const folder = `${dir}/manifests`;
  const applied = new Map();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  repeat(15_000, async () => {
    for (const path of manifestsIn(folder, settings.disable).map((file) => `${folder}/${file}`)) {
      try {
        const { mtimeMs } = statSync(path);
        if (applied.get(path) === mtimeMs) continue;
        const access = [`--kubeconfig=${dir}/cred/admin.kubeconfig`, '--cache-dir=', '--request-timeout=30s'];
        await run(tool('kubectl'), [...access, 'apply', '--validate=false', '--filename', path]);
        applied.set(path, mtimeMs);
      } catch ({ message }) {
        log.error(`Failed to process config: failed to process ${path}: ${message}`);
      }
    }
  });
}
