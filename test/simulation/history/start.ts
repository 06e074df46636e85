import { checkOutcome } from '../checks/outcome.ts';
import { guardSwitch } from '../harness/guard-switch.ts';
import { BACKUP, KUBECONFIG } from '../harness/inventory.ts';
import { perform } from '../harness/run.ts';
import { type Scene, settle } from '../harness/scene.ts';
import { OLD_VERSION, VERSION } from '../model/releases.ts';
import { freshHost, VIP } from '../model/world.ts';
import { edit, list } from './edits.ts';

export const SERVERS = [...'abcdefghi'];
export const AGENTS = ['w1', 'w2', 'w3'];

export interface Shape {
  servers: number;
  agents?: number;
  /** Nothing is installed yet. */
  bare?: boolean;
  /** For a single server. */
  sqlite?: boolean;
  vip?: boolean;
  /** So many of the servers, the last ones, run the control plane only, and the others etcd only. */
  split?: number;
  external?: boolean;
  /** Of a release whose etcd is not fit for the step to 3.6. */
  old?: boolean;
}

/** Two more servers and one more agent exist than the inventory lists. */
function bareScene({ servers, agents = 0, sqlite, vip, split, external, old }: Shape): Scene {
  const hosts = [
    ...SERVERS.slice(0, Math.max(servers + 2, 5)).map((name, index) => freshHost(name, `10.0.0.${index + 1}`)),
    ...AGENTS.slice(0, agents + 1).map((name, index) => freshHost(name, `10.0.0.${index + 21}`)),
  ];
  const vars = {
    k3s_release_version: old ? OLD_VERSION : VERSION,
    k3s_etcd_datastore: !sqlite && !external,
    k3s_backup: BACKUP,
    ...(external && { k3s_server: { 'datastore-endpoint': 'postgres://database' }, k3s_control_token: 'first-token' }),
    k3s_timeout: 60,
    k3s_kubeconfig: KUBECONFIG,
    ...(vip && { k3s_registration_address: VIP }),
  };
  const world = { now: Date.UTC(2027, 0, 1), serial: 0, hosts, clusters: [] };
  const scene = { world, listing: { hosts: [], vars }, unlisted: [], disk: {}, settled: true, transcript: [] };
  for (const name of [...SERVERS.slice(0, servers), ...AGENTS.slice(0, agents)]) list(scene, name);
  for (const [index, name] of SERVERS.slice(0, split ? servers : 0).entries())
    edit(scene, `${name} is to have no ${index < servers - (split ?? 0) ? 'API' : 'etcd'}`);
  return scene;
}

const installed = new Map<string, Scene>();

/** Each shape is installed and backed up once, by Baton with all its guards, and copied from then on. `a` is the primary. */
export async function sceneOf(shape: Shape): Promise<Scene> {
  if (shape.bare) return bareScene(shape);
  const key = [
    shape.servers,
    shape.agents ?? 0,
    shape.split ?? 0,
    !shape.sqlite,
    !shape.vip,
    !shape.external,
    !shape.old,
  ].join();
  if (!installed.has(key)) {
    const { off } = guardSwitch;
    guardSwitch.off = undefined;
    const scene = bareScene(shape);
    checkOutcome(await perform(scene, { playbook: 'site', vars: {} }), undefined);
    settle(scene);
    if (!shape.external) checkOutcome(await perform(scene, { playbook: 'backup', vars: {} }), undefined);
    guardSwitch.off = off;
    installed.set(key, { ...scene, transcript: [] });
  }
  return structuredClone(installed.get(key) as Scene);
}
