import { randomBytes } from 'node:crypto';
import { setupPaths } from '../../cluster/distributions/paths.ts';
import { passwordOf, renderJoinFile } from '../../cluster/files/join.ts';
import { guardTokenKnown } from '../../cluster/guards/hosts.ts';
import { guardRepoint } from '../../cluster/guards/moment.ts';
import type { HostFacts, Pointer } from '../../cluster/model.ts';
import type { Pointers } from '../../cluster/plan/pointers.ts';
import { isAddressOf, isServer } from '../../cluster/view.ts';
import { obstacleTo, waitFor } from '../../cluster/wait.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step, TaskContext } from '../module.ts';
import { type ClusterRun, factsOf, runOf, type Sight } from './context/run.ts';

interface State {
  paths: { join: string; token: string };
  facts: HostFacts;
  pointer: Pointer;
  token: string | undefined;
  /** The CA that the address has to offer before the host is pointed at it. */
  expectedCa: string | undefined;
}

interface PointStep extends Step {
  proof: { url: string; ca: string } | undefined;
  writes: [path: string, text: string][];
}

function describe({ server, primary }: Pointer): string {
  if (!server) return primary ? 'be the primary, with no server to join' : 'be the only server';
  return primary ? `be the primary, and name ${server} as its peer` : `join through ${server}`;
}

function tokenFor({ view, host }: Sight, run: ClusterRun, task: TaskContext): string | undefined {
  const present = host.facts?.files.token;
  if (run.isIn('found', host.name) && host.state !== 'member') {
    // A founder that was interrupted may have used its token already.
    return (host.facts?.data.token && present) || (run.settings.token ?? randomBytes(32).toString('hex'));
  }
  // The one server that had it may have left since.
  const token = view.token ?? run.plan.view.token;
  if (task.check && !token) return present;
  const missing = guardTokenKnown({ ...view, token });
  if (missing) throw new TaskError(missing.cause, missing);
  // A member's token is never overwritten. It only gets its long form, with which it trusts no other CA.
  const isOwn =
    host.state === 'member' && !run.joins(host.name) && present && passwordOf(present) !== passwordOf(token ?? '');
  return isOwn ? present : token;
}

/** The drop-in with `server` and `cluster-init`, and the token. Neither needs a restart. */
export const k3sJoinAddress: ActingModule<{ stage: keyof Pointers }, State, PointStep> = {
  async probe({ stage }, task) {
    const run = runOf(task);
    const pointer = run.plan.pointers[stage].get(task.host);
    if (!pointer) throw new TaskError(`The plan gives ${task.host} no join address at this stage.`);
    const sight = await run.guarded(task, ({ host }) => guardRepoint(host, stage === 'joining'));
    const facts = factsOf(sight.host);
    const token = tokenFor(sight, run, task);
    if (token) task.keepSecret(passwordOf(token));

    const target = run.plan.view.hosts.find((host) => isAddressOf(host, pointer.server));
    // A server may name a peer that is down or has yet to join: with its own data it starts all the same.
    const needed = pointer.fixed || (target && isServer(target) && target.healthy);
    const isNew = stage === 'joining' || pointer.server !== facts.pointer.server;
    const ca = sight.view.hosts.find(({ healthy }) => healthy)?.facts?.data.ca;
    const paths = setupPaths(run.settings.distribution);
    // In check mode, what the first stage would have written is not there.
    const earlier = task.check && stage !== 'first' ? run.plan.pointers.first.get(task.host) : undefined;
    const files = earlier ? { token, join: renderJoinFile(earlier, paths.token, facts.userDropIns) } : facts.files;
    return { paths, facts: { ...facts, files }, pointer, token, expectedCa: needed && isNew ? ca : undefined };
  },

  decide(_, { paths, facts, pointer, token, expectedCa }) {
    const content = renderJoinFile(pointer, paths.token, facts.userDropIns);
    const writes: PointStep['writes'] = [];
    // The token goes first: a server with an address and no token would start a cluster of its own.
    if (token !== facts.files.token) writes.push([paths.token, `${token}\n`]);
    if (content !== facts.files.join) writes.push([paths.join, content]);
    if (writes.length === 0) return { steps: [] };
    const diff = { path: paths.join, before: facts.files.join ?? '', after: content };
    const proof = pointer.server && expectedCa ? { url: pointer.server, ca: expectedCa } : undefined;
    return { steps: [{ summary: `set it to ${describe(pointer)}`, diff, proof, writes }] };
  },

  async apply({ proof, writes }, task) {
    const run = runOf(task);
    const machine = run.reach(task.host);
    if (proof) {
      const offered = async () => {
        if ((await machine.caAt(proof.url)) !== proof.ca) throw new TaskError('another cluster answers there');
      };
      await waitFor(`${proof.url} to answer ${task.host}`, run.patience(task), () => obstacleTo(offered()));
    }
    for (const [path, text] of writes) await machine.writeFile(path, text, '0600');
  },
};
