import type { Inventory } from '../inventory/inventory.ts';
import { fullNameOf } from '../playbook/find-role.ts';
import type { Layer } from '../playbook/layers.ts';
import { searchPath } from '../playbook/search.ts';
import type { Play, RoleUse } from '../playbook/tree.ts';
import type { Position } from '../source/errors.ts';
import { fromJson, LazyDict, type Raw, trusted } from '../source/value.ts';
import type { Scope } from '../template/scope.ts';
import type { Frame } from './frame.ts';
import { defaultForks } from './options.ts';
import { entryOf, type Place, type Run } from './state.ts';

type Table<Subject> = Map<string, (subject: Subject) => Raw | undefined>;
const table = <Subject>(entries: Record<string, (subject: Subject) => Raw | undefined>): Table<Subject> =>
  new Map(Object.entries(entries));

function layerOf<Subject>(variables: Table<Subject>, subject: Subject): Layer {
  const get = (name: string) => variables.get(name)?.(subject);
  return { get, keys: () => [...variables.keys()].filter((name) => get(name) !== undefined) };
}

// Templates never change a list that they read.
const list = (names: readonly string[] | undefined) => names as string[] | undefined;

const VERSION = fromJson({ full: '2.19.0', string: '2.19.0', major: 2, minor: 19, revision: 0 });

const OF_RUN = table<Pick<Run, 'inventory' | 'options'> & { play: Play }>({
  groups: ({ inventory }) =>
    new LazyDict(
      () => inventory.groupNames(),
      (name) => list(inventory.group(String(name))),
    ),
  playbook_dir: ({ play }) => play.folder,
  ansible_version: () => VERSION,
  ansible_check_mode: ({ options }) => options.check,
  ansible_config_file: ({ options }) => options.configFile ?? null,
  ansible_inventory_sources: ({ options }) => list(options.inventorySources ?? []),
  // Inventories give it to ansible_python_interpreter, which Baton has no use for.
  ansible_playbook_python: () => 'python3',
  ansible_diff_mode: ({ options }) => options.diff,
  ansible_forks: ({ options }) => BigInt(options.forks ?? defaultForks),
  ansible_limit: ({ options }) => options.limit,
  ansible_run_tags: ({ options }) => (options.tags.length > 0 ? options.tags : ['all']),
  ansible_skip_tags: ({ options }) => options.skipTags,
  ansible_verbosity: ({ options }) => BigInt(options.verbosity),
});

export const runVariables = ({ inventory, options }: Run, play: Play) => layerOf(OF_RUN, { inventory, options, play });

const OF_HOST = table<{ inventory: Inventory; host: string }>({
  inventory_hostname: ({ host }) => host,
  inventory_hostname_short: ({ host }) => (/^[\d.]+$/.test(host) ? host : host.split('.')[0]),
  group_names: ({ inventory, host }) => list(inventory.groupsOf(host)),
});

export const hostMagic = (inventory: Inventory, host: string) => layerOf(OF_HOST, { inventory, host });

const snapshots = new WeakMap<Frame, { play: string[]; batch: string[] }>();

/** Worked out once for a task, so that all its hosts see the same lists. */
function survivors({ batch, frame }: Place) {
  const { roster, target } = batch;
  const alive = (hosts: readonly string[]) =>
    hosts.filter((host) => roster.isInPlay(host) && !roster.lingering.has(host));
  return entryOf(snapshots, frame, () => ({ play: alive(target.hosts), batch: alive(roster.hosts) }));
}

function roleNames({ batch }: Place, wanted: (origin: RoleUse['origin']) => boolean): string[] {
  return [...new Set([...batch.exposed.roles].flatMap(([role, origin]) => (wanted(origin) ? fullNameOf(role) : [])))];
}

const parents = ({ parentRoles }: Frame) => (parentRoles.length > 0 ? parentRoles : undefined);

const OF_TASK = table<{ place: Place; position: Position }>({
  ansible_play_name: ({ place }) => place.batch.target.name,
  ansible_play_hosts_all: ({ place }) => place.batch.target.hosts,
  ansible_play_hosts: ({ place }) => survivors(place).play,
  ansible_play_batch: ({ place }) => survivors(place).batch,
  play_hosts: ({ place }) => survivors(place).batch,
  ansible_role_names: ({ place }) => roleNames(place, () => true),
  ansible_play_role_names: ({ place }) => roleNames(place, (origin) => origin !== 'dependency'),
  role_names: ({ place }) => roleNames(place, (origin) => origin !== 'dependency'),
  ansible_dependent_role_names: ({ place }) => roleNames(place, (origin) => origin === 'dependency'),
  ansible_role_name: ({ place }) => place.frame.roles.map(fullNameOf)[0],
  ansible_collection_name: ({ place }) => place.frame.roles.map(({ collection }) => collection ?? null)[0],
  role_name: ({ place }) => place.frame.roles[0]?.name,
  role_path: ({ place }) => place.frame.roles[0]?.path,
  ansible_parent_role_names: ({ place }) => parents(place.frame)?.map(fullNameOf),
  ansible_parent_role_paths: ({ place }) => parents(place.frame)?.map((role) => role.path),
  ansible_search_path: ({ place, position }) => searchPath(place.frame.roles, position, place.batch.target.play.folder),
});

export const taskMagic = (place: Place, position: Position) => layerOf(OF_TASK, { place, position });

interface Fallback {
  place: Place;
  host: string;
  /** The variables that are set. */
  set: Scope;
}

const literal = (raw: Raw | undefined) => (typeof raw === 'string' ? raw : undefined);

const addressOf = ({ host, set }: Fallback) => set.lookup('ansible_ssh_host') ?? set.lookup('ansible_host') ?? host;

const userOf = ({ place, set }: Fallback) =>
  set.lookup('ansible_ssh_user') ??
  set.lookup('ansible_user') ??
  literal(place.frame.settings.remote_user ?? place.run.options.user);

const FALLBACKS = table<Fallback>({
  ansible_host: addressOf,
  ansible_ssh_host: addressOf,
  ansible_user: userOf,
  ansible_ssh_user: userOf,
  ansible_connection: ({ place }) => literal(place.frame.settings.connection ?? place.run.options.connection ?? 'ssh'),
  ansible_managed: ({ place }) => place.run.options.ansibleManaged && trusted(place.run.options.ansibleManaged),
});

/** What keywords, flags and ansible.cfg say, for tasks that read it where no variable sets it. */
export const fallbacks = (place: Place, host: string, set: Scope) => layerOf(FALLBACKS, { place, host, set });
