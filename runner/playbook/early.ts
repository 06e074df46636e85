import { InputError } from '../source/errors.ts';
import type { Raw, Value } from '../source/value.ts';
import { resolve, UndefinedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { layered, watching } from './layers.ts';
import type { Site } from './site.ts';

/** Imports and tags are read before any host is known, so they see only the variables written around them. */
export function early<T>(site: Site, evaluate: (scope: Scope) => T): T {
  const { play, role } = site;
  const magic = new Map([['playbook_dir', play.folder]]);
  if (role) magic.set('role_path', role.path).set('role_name', role.name).set('ansible_role_name', role.name);
  const counter = watching(() => play.earlyReads++);
  try {
    return evaluate(layered([counter, magic, play.extraVars, ...site.vars, ...play.vars, ...site.defaults]));
  } catch (error) {
    if (!(error instanceof UndefinedError)) throw error;
    throw new InputError(error.message, {
      position: error.position,
      remedy: 'This name is needed before any host is known. Set it with -e, or use include_tasks or include_role.',
    });
  }
}

export const resolveEarly = (raw: Raw, site: Site): Value => early(site, (scope) => resolve(raw, scope));
