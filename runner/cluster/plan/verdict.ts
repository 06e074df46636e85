import type { ClusterView, HostView, Refusal } from '../model.ts';
import type { Pointers } from './pointers.ts';
import type { Intent } from './request.ts';

/** The hosts of each phase, in the order in which roles/k3s/tasks/apply.yml takes them. */
export interface Phases {
  /** To get a new binary, which waits beside the old one. */
  stage: HostView[];
  setAside: HostView[];
  reset: HostView[];
  restore: HostView[];
  migrate: HostView[];
  start: HostView[];
  /** The control plane that has to run before the rest, where no server with etcd has one. */
  firstApi: HostView[];
  /** Needs no cluster: leftovers on a host that is in none, or every host when the cluster ends. */
  wipe: HostView[];
  found: HostView[];
  /** Dead, reimaged or to be replaced. */
  evict: HostView[];
  joinServers: HostView[];
  joinAgents: HostView[];
  updateServers: HostView[];
  updateAgents: HostView[];
  leave: HostView[];
  stop: HostView[];
  unreachable: HostView[];
}

export interface Plan extends Phases {
  /** The cluster that the plan was made for, after `start`. */
  view: ClusterView;
  pointers: Pointers;
  primary?: HostView | undefined;
  formerPrimary?: HostView | undefined;
  /** Of the members that are started or updated, those that get new files, a drain and a restart. */
  rewrite: HostView[];
  drain: HostView[];
  restart: HostView[];
  /** Data of a cluster is to be discarded, which the user has to confirm. */
  destroys: boolean;
  ends: boolean;
}

export type Verdict = { plan: Plan } | { refusals: Refusal[] };

export type Findings = (Refusal | undefined)[];

export function judge(plan: Plan, findings: Findings): Verdict {
  const refusals = new Map(findings.flatMap((refusal) => (refusal ? [[refusal.cause, refusal]] : [])));
  return refusals.size > 0 ? { refusals: [...refusals.values()] } : { plan };
}

export function idle(view: ClusterView, { unreachable, leaving }: Intent): Plan {
  const wipe = leaving.filter(({ state }) => state === 'empty');
  const pointers = { joining: new Map(), first: new Map(), last: new Map() };
  const none = {
    start: [],
    firstApi: [],
    found: [],
    evict: [],
    joinServers: [],
    joinAgents: [],
    updateServers: [],
    updateAgents: [],
  };
  return {
    ...none,
    setAside: [],
    reset: [],
    restore: [],
    migrate: [],
    view,
    wipe,
    leave: [],
    unreachable,
    pointers,
    stage: [],
    stop: [],
    rewrite: [],
    drain: [],
    restart: [],
    destroys: false,
    ends: false,
  };
}

/** Until these servers run, the rest of the plan is a forecast. A real run plans again then. */
export const isForecast = ({ start, firstApi, found, view }: Plan) =>
  // An external datastore may hold a cluster already.
  start.length + firstApi.length > 0 || (found.length > 0 && view.datastore === 'external');

/** Whether the host gets all its files anew. A first API server that is a member only gets a join address. */
export const joinsIn = ({ pointers, firstApi }: Plan, name: string) =>
  pointers.joining.has(name) && !firstApi.some((host) => host.name === name && host.state === 'member');

/** Whether a real run would write anything on a host. */
export function hasWork({ pointers, unreachable: _, view: __, ...rest }: Plan): boolean {
  return (
    pointers.first.size + pointers.last.size > 0 ||
    Object.values(rest).some((hosts) => Array.isArray(hosts) && hosts.length > 0)
  );
}
