import { randomBytes } from 'node:crypto';
import { setupPaths } from '../../cluster/distributions/paths.ts';
import { passwordOf, renderJoinFile } from '../../cluster/files/join.ts';
import type { HostFacts, Pointer } from '../../cluster/model.ts';
import type { Pointers } from '../../cluster/plan/pointers.ts';
import { caAt } from '../../cluster/remote/endpoints.ts';
import { isAddressOf } from '../../cluster/view.ts';
import { obstacleTo, waitFor } from '../../cluster/wait.ts';
import { TaskError } from '../../source/errors.ts';
import { type FileState, probeFile } from '../files/write.ts';
import type { ActingModule, ShellStep, Step, TaskContext } from '../module.ts';
import { type ClusterRun, factsOf, runOf, type Sight } from './context/run.ts';
import { runAsRoot, writeText } from './context/steps.ts';

interface State {
  joinFile: FileState;
  tokenFile: FileState;
  facts: HostFacts;
  pointer: Pointer;
  token: string | undefined;
  /** The CA that the address has to offer before the host is pointed at it. */
  expectedCa: string | undefined;
}

interface PointStep extends Step {
  proof: { url: string; ca: string } | undefined;
  writes: ShellStep[];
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
  if (task.check && !view.token) return present;
  if (!view.token || passwordOf(view.token) === view.token) throw new TaskError("No server gave the cluster's token.");
  // A member's token is never overwritten. It only gets its long form, with which it trusts no other CA.
  const isOwn =
    host.state === 'member' && !run.joins(host.name) && present && passwordOf(present) !== passwordOf(view.token);
  return isOwn ? present : view.token;
}

/** The drop-in with `server` and `cluster-init`, and the token. Neither needs a restart. */
export const k3sJoinAddress: ActingModule<{ stage: keyof Pointers }, State, PointStep> = {
  async probe({ stage }, task) {
    const run = runOf(task);
    const pointer = run.plan.pointers[stage].get(task.host);
    if (!pointer) throw new TaskError(`The plan gives ${task.host} no join address at this stage.`);
    const sight = await run.look(task);
    const facts = factsOf(sight.host);
    const token = tokenFor(sight, run, task);
    if (token) task.keepSecret(passwordOf(token));

    const target = run.plan.view.hosts.find((host) => isAddressOf(host, pointer.server));
    // A server may name a peer that is down or has yet to join: with its own data it starts all the same.
    const needed = pointer.fixed || target?.healthy;
    const isNew = stage === 'joining' || pointer.server !== facts.pointer.server;
    const ca = sight.view.hosts.find(({ healthy }) => healthy)?.facts?.data.ca;
    const paths = setupPaths(run.settings.distribution);
    const probe = (path: string) => probeFile(run.shell(task.host), path, { diff: false });
    const [joinFile, tokenFile] = await Promise.all([probe(paths.join), probe(paths.token)]);
    return { joinFile, tokenFile, facts, pointer, token, expectedCa: needed && isNew ? ca : undefined };
  },

  decide(_, { joinFile, tokenFile, facts, pointer, token, expectedCa }) {
    const content = renderJoinFile(pointer, tokenFile.path, facts.userDropIns);
    // The token goes first: a server with an address and no token would start a cluster of its own.
    const writes = [...writeText(tokenFile, `${token}\n`, '0600'), ...writeText(joinFile, content, '0600')];
    if (writes.length === 0) return { steps: [] };
    const diff = { path: joinFile.path, before: facts.files.join ?? '', after: content };
    const proof = pointer.server && expectedCa ? { url: pointer.server, ca: expectedCa } : undefined;
    return { steps: [{ summary: `set it to ${describe(pointer)}`, diff, proof, writes }] };
  },

  async apply({ proof, writes }, task) {
    const run = runOf(task);
    if (proof) {
      const offered = async () => {
        if ((await caAt(run.shell(task.host), proof.url)) !== proof.ca)
          throw new TaskError('another cluster answers there');
      };
      await waitFor(`${proof.url} to answer ${task.host}`, run.patience(task), () => obstacleTo(offered()));
    }
    for (const write of writes) await runAsRoot(write, task);
  },
};
