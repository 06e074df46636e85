import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// A package can name itself, which finds its root from the source and from the bundle alike.
const root = dirname(createRequire(import.meta.url).resolve('baton-runner/package.json'));

/** The path of a file or folder that comes with Baton, such as `roles/k3s`. */
export function shippedPath(...parts: string[]): string {
  return join(root, ...parts);
}
