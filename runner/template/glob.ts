import { readdirSync } from 'node:fs';
import type Picomatch from 'picomatch';
import { kindOf } from './controller.ts';
import { library } from './library.ts';

const picomatch = library<typeof Picomatch>('picomatch');

/** The names in a folder that a pattern of `*`, `?` and `[...]` matches, in order. */
export function namesMatching(folder: string, pattern: string): string[] {
  if (!/[*?[]/.test(pattern)) return [pattern];
  const plain = pattern.replace(/\[!/g, '[^').replace(/[(){}|"\\]/g, '\\$&');
  const matches = picomatch()(plain, { nonegate: true, noglobstar: true });
  try {
    return readdirSync(folder || '.')
      .filter((name) => matches(name))
      .sort();
  } catch {
    return [];
  }
}

/** The files that a pattern matches, with wildcards in any of its parts. */
export function glob(pattern: string): string[] {
  const paths = pattern
    .split('/')
    .reduce(
      (folders, part) => folders.flatMap((folder) => namesMatching(folder, part).map((name) => `${folder}${name}/`)),
      [''],
    );
  return paths.map((path) => path.slice(0, -1)).filter((path) => kindOf(path)?.isFile());
}
