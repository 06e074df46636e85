import { InputError, type Position } from '../source/errors.ts';
import type { RawDict } from '../source/value.ts';
import { UnsupportedError } from '../template/index.ts';
import type { Node, Role, RoleFolder } from './tree.ts';

export const MAX_INCLUDE_DEPTH = 100;

/** Absolute folders. Each that is left out is Ansible's default. */
export interface SearchPaths {
  rolesPath?: readonly string[] | undefined;
  collectionsPath?: readonly string[] | undefined;
  libraryPath?: readonly string[] | undefined;
}

/** What the loader needs from the layers above it. */
export interface Surroundings extends SearchPaths {
  catalogue: Record<string, () => Promise<{ unresolved?: readonly string[] | 'all' }>>;
  extraVars: RawDict;
  say(type: 'notice' | 'warning', text: string, position: Position): void;
}

/** What is gathered while one play loads. */
export interface PlayLoading extends Surroundings {
  folder: string;
  /** The play's variables, highest precedence first. */
  vars: RawDict[];
  includedFiles: Map<string, Promise<Node[]>>;
  includedRoles: Map<string, Promise<Role>>;
  /** Includes with literal names, which load after their parent so that a file may include itself. */
  pending: (() => Promise<unknown>)[];
  notifications: { name: string; position: Position; site: Site }[];
  handlerNames: Set<string>;
  /** False once a template hides a handler's name, or a file that may bring handlers. */
  handlersKnown: boolean;
}

/** The place in a play at which something is being loaded. */
export interface Site {
  play: PlayLoading;
  role: RoleFolder | undefined;
  /** Variables of the enclosing role and imports, which the name of an import may read. */
  vars: RawDict[];
  defaults: RawDict[];
  inHandlers: boolean;
  /** Behind a `when`, so that it may never be reached. */
  conditional: boolean;
  /** The files and roles being imported, outermost first. */
  imports: string[];
}

/** A file, role, handler or module that is not there. */
export class MissingError extends InputError {}

/** Behind a condition, what Baton lacks is only a warning until it is reached. Any other error is thrown again. */
export function excuse(error: unknown, site: Site, position: Position): InputError {
  if (!site.conditional || !(error instanceof UnsupportedError || error instanceof MissingError)) throw error;
  const text = [error.message, error.remedy, 'The task fails unless its condition skips it.'].filter(Boolean).join(' ');
  site.play.say('warning', text, error.position ?? position);
  return error;
}

export function importing(site: Site, path: string, position: Position): Site {
  return { ...site, imports: extendImports(site.imports, path, position) };
}

export function extendImports(imports: readonly string[], path: string, position: Position | undefined): string[] {
  if (imports.includes(path)) {
    throw new InputError(`${path} imports itself.`, {
      position,
      remedy: 'Break the circle. To repeat tasks, use include_tasks with a condition.',
    });
  }
  if (imports.length >= MAX_INCLUDE_DEPTH) {
    throw new InputError(`Imports are nested more than ${MAX_INCLUDE_DEPTH} deep.`, { position });
  }
  return [...imports, path];
}
