import { InputError, type Position } from '../source/errors.ts';
import type { Raw, RawDict } from '../source/value.ts';
import { UnsupportedError } from '../template/index.ts';
import type { Selection } from './tags.ts';
import type { Node, RoleFolder, Signature } from './tree.ts';

export const MAX_INCLUDE_DEPTH = 100;

/** Absolute folders. Each that is left out is Ansible's default. */
export interface SearchPaths {
  rolesPath?: readonly string[] | undefined;
  collectionsPath?: readonly string[] | undefined;
  libraryPath?: readonly string[] | undefined;
}

type Loaded = Promise<{ unresolved?: Signature['unresolved']; once?: boolean }>;

/** What the loader needs from the layers above it. */
export interface Surroundings extends SearchPaths, Selection {
  catalogue: Record<string, () => Loaded>;
  /** Loads a user's own module, and makes its schema known under the file's path. */
  loadOwnModule(file: string): Loaded;
  extraVars: RawDict;
  strategy?: string | undefined;
  gathering?: 'implicit' | 'explicit' | 'smart' | undefined;
  gatherSubset?: string[] | undefined;
  gatherTimeout?: number | undefined;
  errorOnMissingHandler?: boolean | undefined;
  /** False if a play over this pattern is known to have no host in this run. */
  mayHaveHosts(pattern: string): boolean;
  notice(text: string, position: Position): void;
  /** Adds to the report of what Baton cannot run. Without an `outlook`, it keeps the run from starting. */
  report(error: InputError, outlook?: string): void;
}

/** What is gathered while one play loads. */
export interface PlayLoading extends Surroundings {
  folder: string;
  /** The play's variables, highest precedence first. */
  vars: RawDict[];
  /** Whether its hosts go through the tasks in step. */
  inStep: boolean;
  /** Where users' own modules are. Every play of a playbook shares it, and each role adds its own folder. */
  libraries: Set<string>;
  ownModules: Map<string, string | undefined>;
  included: Map<string, Promise<Node[]>>;
  /** How often a variable has been read while loading. */
  earlyReads: number;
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
  tags: readonly string[];
  /** Each module's options from `module_defaults`, by its main name. */
  moduleDefaults: ReadonlyMap<string, Raw>;
  /** Where a role's short name is looked up. */
  collections: readonly string[];
  inHandlers: boolean;
  /** Inside an include, whose tags may read its item. */
  included: boolean;
  /** It may never be reached: it is behind a `when`, in a rescue or a handler, or left out by tags. */
  conditional: boolean;
  /** The files and roles being imported, outermost first. */
  imports: string[];
}

/** A file, role, handler or module that is not there. */
export class MissingError extends InputError {}

/** Reports what Baton lacks, so that loading can go on and find the rest. Any other error is thrown again. */
export function excuse(error: unknown, site: Site, position: Position): InputError {
  if (!(error instanceof UnsupportedError || error instanceof MissingError)) throw error;
  error.position ??= position;
  site.play.report(error, site.conditional ? 'The task fails if it is reached.' : undefined);
  return error;
}

/** Runs a check whose complaint does not keep the rest from being checked. */
export function excusing(site: Site, position: Position, check: () => void): void {
  try {
    check();
  } catch (error) {
    excuse(error, site, position);
  }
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
