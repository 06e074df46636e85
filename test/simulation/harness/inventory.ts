import type { Inventory } from '../../../runner/inventory/inventory.ts';
import { matchPattern } from '../../../runner/inventory/patterns.ts';
import { fromJson, type JsonObject, type RawDict } from '../../../runner/source/value.ts';
import { hostNamed, type World } from '../model/world.ts';

/** What the user's inventory file says: one group, in this order. */
export interface Listing {
  hosts: { name: string; vars: JsonObject }[];
  vars: JsonObject;
}

export const KUBECONFIG = '/controller/kubeconfig';

export const BACKUP = '/controller/backup';

export const isListedIn = ({ hosts }: Listing, name: string) => hosts.some((host) => host.name === name);

export const variablesOf = ({ hosts, vars }: Listing, name: string): JsonObject => ({
  ...vars,
  ...hosts.find((host) => host.name === name)?.vars,
});

/** As the engine would get it from the file, without the cost of writing and parsing one. */
export function inventoryOf(listing: Listing, world: World): Inventory {
  const hosts = listing.hosts.map(({ name }) => name);
  const layerOf = (name: string) =>
    fromJson({ ansible_host: hostNamed(world, name).address, ...variablesOf(listing, name) });
  const layers = new Map(hosts.map((name) => [name, [layerOf(name) as RawDict]]));
  const groups = ['all', 'k3s_cluster'];
  const names = {
    hosts,
    listed: (host: string) => layers.has(host),
    group: (name: string) => (groups.includes(name) ? hosts : undefined),
    groupNames: () => groups,
  };
  return {
    ...names,
    has: names.listed,
    groupsOf: () => ['k3s_cluster'],
    layers: (host) => layers.get(host) ?? [],
    match: (pattern) => matchPattern(pattern, names),
  };
}
