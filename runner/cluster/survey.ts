import { orNothing } from './errors.ts';
import { portIn } from './files/config.ts';
import { type Path, pathsToTry } from './guards/fitness.ts';
import type { Reach } from './machine.ts';
import type { ClusterView, Fitness, PortState } from './model.ts';
import type { Intent } from './plan/request.ts';

/** What preflight needs beyond the cluster's state. It is read only for hosts that are to join. */
export interface Survey {
  fitness: Map<string, Fitness>;
  blocked: Path[];
}

/** A server with SQLite has nothing on etcd's ports yet. */
const listens = ({ to, port }: Path) => to.healthy && (to.voting || port === portIn(to.facts?.config ?? {}));

const isBlocked = (path: Path, state: PortState | undefined) =>
  state === 'blocked' || (state === 'closed' && listens(path));

export async function survey(reach: Reach, view: ClusterView, { joining, leaving }: Intent): Promise<Survey> {
  const paths = pathsToTry(view, joining, leaving).filter(({ from }) => !from.facts?.missingTools.includes('curl'));
  const result: Survey = { fitness: new Map(), blocked: [] };
  const fit = joining.map(async ({ name, facts }) => {
    const fitness = facts && (await orNothing(reach(name).fitness(facts.dataDir)));
    if (fitness) result.fitness.set(name, fitness);
  });
  const tried = [...new Set(paths.map(({ from }) => from))].map(async (host) => {
    const own = paths.filter(({ from }) => from === host);
    const states = await orNothing(
      reach(host.name).tryPorts(own.map(({ to, port }) => ({ address: to.address, port }))),
    );
    return own.filter((path, index) => isBlocked(path, states?.[index]));
  });
  const [blocked] = await Promise.all([Promise.all(tried), ...fit]);
  return { ...result, blocked: blocked.flat() };
}
