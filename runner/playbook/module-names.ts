import type { Position } from '../source/errors.ts';
import { moduleNamed } from '../source/schema.ts';
import { didYouMean } from '../source/suggest.ts';
import { UnsupportedError } from '../template/index.ts';
import { findForeignModule, findOwnModule } from './library.ts';
import { MissingError, type Site, type Surroundings } from './site.ts';
import type { Signature } from './tree.ts';

/** What the engine carries out itself. Each has a schema in schemas/actions. */
const ACTIONS = ['import_role', 'import_tasks', 'include_role', 'include_tasks', 'include_vars', 'meta'];

export const withoutCollection = (name: string) => name.replace(/^ansible\.(?:builtin|legacy)\./, '');

/** Of one of Baton's own modules or actions. */
export function mainName(name: string, { catalogue }: Surroundings): string | undefined {
  // community.general once had its modules in subfolders.
  const short = withoutCollection(name).replace(/^(?:ansible\.posix|community\.general(?:\.\w+)*)\./, '');
  if (ACTIONS.includes(short) || Object.hasOwn(catalogue, short)) return short;
  return moduleNamed(short) ?? moduleNamed(name);
}

export interface Identity extends Signature {
  /** The file of a user's own module. */
  file?: string;
  once?: boolean | undefined;
}

export async function identify(name: string, position: Position, site: Site): Promise<Identity> {
  const { play } = site;
  const main = mainName(name, play);
  if (main !== undefined && ACTIONS.includes(main)) return { action: main, schema: `actions/${main}`, unresolved: [] };
  const file = findOwnModule(name, site);
  if (file !== undefined) {
    await play.loadOwnModule(file);
    return { action: name.replace(/.*\./, ''), schema: file, unresolved: [], file };
  }
  const module = main === undefined ? undefined : await play.catalogue[main]?.();
  if (main === undefined || module === undefined) throw unknownModule(name, position, site);
  return { action: main, schema: `modules/${main}`, unresolved: module.unresolved ?? [], once: module.once };
}

function unknownModule(name: string, position: Position, site: Site): Error {
  if (/^win_|\.win_|^(?:ansible|community)\.windows\./.test(name)) {
    return new UnsupportedError(`"${name}" is a module for Windows, which Baton does not support.`, { position });
  }
  const foreign = findForeignModule(name, site);
  if (foreign !== undefined) {
    return new UnsupportedError(`Baton cannot run the module "${name}", which is in ${foreign}.`, {
      position,
      remedy: 'Use command or shell in its place, or write it as a JavaScript file in library/.',
    });
  }
  const known = [...Object.keys(site.play.catalogue), ...ACTIONS, 'block'];
  return new MissingError(`Baton has no module "${name}".`, {
    position,
    remedy: didYouMean(withoutCollection(name), known) ?? 'Use command or shell in its place.',
  });
}
