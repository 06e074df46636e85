import { createRequire } from 'node:module';

/** Loads a package when a template first needs it. Evaluation is synchronous, so `import()` cannot serve. */
export function library<T>(name: string): () => T {
  let loaded: T | undefined;
  return () => (loaded ??= createRequire(import.meta.url)(name) as T);
}
