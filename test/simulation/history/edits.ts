import type { JsonObject } from '../../../runner/source/value.ts';
import { isListedIn, KUBECONFIG } from '../harness/inventory.ts';
import type { Scene } from '../harness/scene.ts';
import { BROKEN_VERSION, STEPPING_STONE, VERSION } from '../model/releases.ts';
import { FREE_ADDRESS, hostNamed } from '../model/world.ts';

/* What the user does to the inventory, and to the controller. */

export function list(scene: Scene, name: string): void {
  if (isListedIn(scene.listing, name)) return;
  const vars = { k3s_control_node: !name.startsWith('w') };
  scene.listing.hosts.push(scene.unlisted.find((host) => host.name === name) ?? { name, vars });
  scene.unlisted = scene.unlisted.filter((host) => host.name !== name);
}

export function unlist(scene: Scene, name: string): void {
  const { listing } = scene;
  if (listing.hosts.length < 2) return;
  scene.unlisted.push(...listing.hosts.filter((host) => host.name === name));
  listing.hosts = listing.hosts.filter((host) => host.name !== name);
}

const set = (key: string, value: JsonObject[string]) => (vars: JsonObject) => {
  vars[key] = value;
};

const setKey =
  (name: string, key: string, value: string | boolean) =>
  (vars: JsonObject, { listing }: Scene) => {
    vars[name] = { ...((vars[name] ?? listing.vars[name]) as JsonObject), [key]: value };
  };

const EDITS: Record<string, (vars: JsonObject, scene: Scene, name: string) => void> = {
  'is listed': (_, scene, name) => list(scene, name),
  'is unlisted': (_, scene, name) => unlist(scene, name),
  'is listed first': (_, { listing }, name) =>
    void listing.hosts.sort((a, b) => Number(b.name === name) - Number(a.name === name)),
  'is unwanted': set('k3s_state', 'uninstalled'),
  'is wanted': set('k3s_state', 'installed'),
  'changes role': (vars) => {
    vars.k3s_control_node = !vars.k3s_control_node;
  },
  'gets a label': setKey('k3s_agent', 'node-label', 'disk=ssd'),
  'gets a misspelt key': setKey('k3s_agent', 'node-lable', 'disk=ssd'),
  'gets a foreign node-ip': setKey('k3s_agent', 'node-ip', '10.9.9.9'),
  'gets another cluster-domain': setKey('k3s_server', 'cluster-domain', 'other.local'),
  'gets another version': set('k3s_release_version', 'v1.35.0+k3s1'),
  'gets an older version': set('k3s_release_version', STEPPING_STONE),
  'gets the usual version': set('k3s_release_version', VERSION),
  'gets a broken version': set('k3s_release_version', BROKEN_VERSION),
  'gets a far newer version': set('k3s_release_version', 'v1.36.0+k3s1'),
  'is to have no etcd': setKey('k3s_server', 'disable-etcd', true),
  'is to have no API': setKey('k3s_server', 'disable-apiserver', true),
  'gets kube-vip': (vars) => {
    vars.k3s_kube_vip = true;
    vars.k3s_registration_address ??= FREE_ADDRESS;
  },
  'gets no token': (vars) => {
    delete vars.k3s_control_token;
  },
  'gets another token': set('k3s_control_token', 'another-token'),
  'is the registration address': (_, scene, name) => {
    scene.listing.vars.k3s_registration_address = hostNamed(scene.world, name).address;
  },
  'gets a kubeconfig of the user': (_, { disk }) => {
    disk[KUBECONFIG] = 'apiVersion: v1\n';
  },
};

/** A host's name, or `all`, and what changes, such as `c is unwanted`. False if that is no edit. */
export function edit(scene: Scene, change: string): boolean {
  const [, name, what] = /^(\S+) (.*)$/.exec(change) ?? [];
  if (!(what in EDITS)) return false;
  scene.transcript.push(`~ ${change}`);
  const vars = name === 'all' ? scene.listing.vars : scene.listing.hosts.find((host) => host.name === name)?.vars;
  EDITS[what](vars ?? {}, scene, name);
  return true;
}
