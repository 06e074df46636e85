import { randomBytes } from 'node:crypto';
import { setupPaths } from '../../cluster/distributions/paths.ts';
import type { Distribution } from '../../cluster/distributions/table.ts';
import { withoutJoinSettings } from '../../cluster/files/foreign-unit.ts';
import { passwordOf, renderJoinFile } from '../../cluster/files/join.ts';
import { guardTokenKnown } from '../../cluster/guards/hosts.ts';
import { guardRepoint } from '../../cluster/guards/moment.ts';
import type { HostFacts, Pointer } from '../../cluster/model.ts';
import type { Pointers } from '../../cluster/plan/pointers.ts';
import { serviceOf } from '../../cluster/remote/init/table.ts';
import { isAddressOf, isServer } from '../../cluster/view.ts';
import { obstacleTo, waitFor } from '../../cluster/wait.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step, TaskContext } from '../module.ts';
import { type ClusterRun, factsOf, runOf, type Sight } from './context/run.ts';

interface State extends Tokens {
  distribution: Distribution;
  facts: HostFacts;
  pointer: Pointer;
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

interface Tokens {
  token: string | undefined;
  /** For a server that holds the agents' password too. */
  agentToken: string | undefined;
}

const newSecret = () => randomBytes(32).toString('hex');

function tokensFor({ view, host }: Sight, joining: boolean, run: ClusterRun, task: TaskContext): Tokens {
  const present = host.facts?.files.token;
  if (run.isIn('restore', host.name) && run.request.backup) return { agentToken: undefined, ...run.request.backup };
  if (run.isIn('found', host.name) && joining) {
    // A founder that was interrupted may have used its tokens already.
    const used = host.facts?.data.token ? { token: present, agentToken: host.facts.agentToken } : undefined;
    return { token: used?.token ?? run.settings.token ?? newSecret(), agentToken: used?.agentToken ?? newSecret() };
  }
  // The one server that had it may have left since.
  const clusterToken = view.token ?? run.plan.view.token;
  const agentToken = [...view.hosts, ...run.plan.view.hosts].find(
    ({ state, facts }) => state === 'member' && facts?.agentToken,
  )?.facts?.agentToken;
  if (task.check && !clusterToken) return { token: present, agentToken };
  const missing = guardTokenKnown({ ...view, token: clusterToken });
  if (missing) throw new TaskError(missing.cause, missing);
  // With the servers' token, whoever takes over an agent could make it a server.
  const forAgents =
    agentToken &&
    host.wantedRole === 'agent' &&
    clusterToken?.replace(/::.*/s, () => `::node:${passwordOf(agentToken)}`);
  const token = forAgents || clusterToken;
  // A member's token is never overwritten. It only gets its long form, with which it trusts no other CA.
  const isOwn =
    host.state === 'member' && !run.joins(host.name) && present && passwordOf(present) !== passwordOf(token ?? '');
  return { token: isOwn ? present : token, agentToken };
}

/** The drop-in with `server` and `cluster-init`, and the token. Neither needs a restart. */
export const k3sJoinAddress: ActingModule<{ stage: keyof Pointers }, State, PointStep> = {
  async probe({ stage }, task) {
    const run = runOf(task);
    const pointer = run.plan.pointers[stage].get(task.host);
    if (!pointer) throw new TaskError(`The plan gives ${task.host} no join address at this stage.`);
    const sight = await run.guarded(task, ({ view, host }) => guardRepoint(view, host, run.plan, stage === 'joining'));
    const facts = factsOf(sight.host);
    const { token, agentToken } = tokensFor(sight, stage === 'joining', run, task);
    for (const secret of [token, agentToken]) if (secret) task.keepSecret(passwordOf(secret));

    const target = run.plan.view.hosts.find((host) => isAddressOf(host, pointer.server));
    // A server may name a peer that is down or has yet to join: with its own data it starts all the same.
    const needed = pointer.fixed || (target && isServer(target) && target.healthy);
    const isNew = stage === 'joining' || pointer.server !== facts.pointer.server;
    const ca = sight.view.hosts.find(({ healthy }) => healthy)?.facts?.data.ca;
    const { distribution } = run.settings;
    // In check mode, what the first stage would have written is not there.
    const earlier = task.check && stage !== 'first' ? run.plan.pointers.first.get(task.host) : undefined;
    const settled = earlier && {
      files: { token, join: renderJoinFile(earlier, distribution, facts.userDropIns) },
      foreign: undefined,
    };
    return {
      distribution,
      facts: { ...facts, ...settled },
      pointer,
      token,
      agentToken,
      expectedCa: needed && isNew ? ca : undefined,
    };
  },

  decide(_, { distribution, facts, pointer, token, agentToken, expectedCa }) {
    const paths = setupPaths(distribution);
    const content = renderJoinFile(pointer, distribution, facts.userDropIns);
    const writes: PointStep['writes'] = [];
    // The token goes first: a server with an address and no token would start a cluster of its own.
    if (token !== facts.files.token) writes.push([paths.token, `${token}\n`]);
    if (pointer.agentToken && agentToken && agentToken !== facts.agentToken)
      writes.push([paths.agentToken, `${agentToken}\n`]);
    if (content !== facts.files.join) writes.push([paths.join, content]);
    writes.push(...withoutJoinSettings(distribution, facts));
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
    const { file: unit, mode } = serviceOf(run.settings.distribution, run.planned(task.host).host.facts);
    for (const [path, text] of writes) await machine.writeFile(path, text, path === unit ? mode : '0600');
  },
};
