import { diagnose } from '../../cluster/diagnosis.ts';
import { EtcdRefusal, orNothing } from '../../cluster/errors.ts';
import { hostOf, isAbandoned } from '../../cluster/guards/quorum.ts';
import type { Etcd } from '../../cluster/machine.ts';
import type { HostView, Member } from '../../cluster/model.ts';
import { hasDatastore } from '../../cluster/split-roles.ts';
import { isRunning, isServer } from '../../cluster/view.ts';
import { obstacleTo, waitFor } from '../../cluster/wait.ts';
import { TaskError } from '../../source/errors.ts';
import type { ActingModule, Step, TaskContext } from '../module.ts';
import { moveLeader } from './context/leadership.ts';
import { guardedLeaver } from './context/leaver.ts';
import { runOf, type Sight } from './context/run.ts';

interface Args {
  state: 'absent' | 'pruned';
}

interface State {
  program: string;
  host: HostView;
  survivor: HostView;
  sight: Sight;
  leads: boolean;
  abandoned: Member[];
}

type Action =
  | { kind: 'stop' | 'move leader' | 'release locks' }
  | { kind: 'remove' | 'remove and stop' | 'confirm'; member: Member };

type MemberStep = Step & Action & { state: State };

function leavingSteps({ program, host, survivor, leads }: State): (Step & Action)[] {
  const { member, facts, voting, name } = host;
  const steps: (Step & Action)[] = [];
  if (member && voting) {
    if (leads) steps.push({ kind: 'move leader', summary: `move etcd leadership to ${survivor.name}` });
    // Stopped first, one of two servers could never be removed. Left running, it would answer with a dead API.
    steps.push({ kind: 'remove and stop', member, summary: `remove ${name} from etcd, and stop ${program} at once` });
  } else {
    // It has no vote to lose, and must not join again between this step and the deletion of its old Node.
    if (facts && isRunning(facts.service)) steps.push({ kind: 'stop', summary: `stop ${program}` });
    if (member) steps.push({ kind: 'remove', member, summary: `remove ${name} from etcd` });
  }
  if (member) steps.push({ kind: 'confirm', member, summary: `confirm by a write on ${survivor.name}` });
  // A host that cannot be read is not proved gone, so its locks are left to run out.
  if (facts && (member || host.node))
    steps.push({ kind: 'release locks', summary: `release the controller locks of ${name}` });
  return steps;
}

export const etcdMember: ActingModule<Args, State, MemberStep> = {
  async probe({ state }, task) {
    const run = runOf(task);
    const sight = state === 'absent' ? await guardedLeaver(task) : await run.lookWithGateway(task, hasDatastore);
    const { view, host } = sight;
    // In check mode they are all still there, though the evictions and the first join would have taken them.
    const dealtWith = (member: Member) =>
      task.check &&
      (run.plan.joinServers[0]?.name !== host.name || run.isIn('evict', hostOf(view, member)?.name ?? ''));
    return {
      program: run.settings.distribution.program,
      host,
      survivor: run.gateway(sight, hasDatastore),
      sight,
      leads: view.leaderId !== undefined && view.leaderId === host.member?.id,
      abandoned: view.members.filter((member) => isAbandoned(member) && !dealtWith(member)),
    };
  },

  decide(args, state) {
    const pruning = state.abandoned.map((member): Step & Action => {
      return {
        kind: 'remove',
        member,
        summary: `remove the etcd learner that a failed join left at ${member.address}`,
      };
    });
    return { steps: (args.state === 'absent' ? leavingSteps(state) : pruning).map((step) => ({ ...step, state })) };
  },

  async apply(step, task) {
    try {
      await takeStep(step, task);
    } catch (error) {
      if (!(error instanceof TaskError)) throw error;
      throw new TaskError(`${error.message}\n${await describeEtcd(step.state.survivor, task)}`, {
        remedy: 'Nothing was wiped. Mend the cause and run the same command again.',
      });
    }
  },
};

function takeStep(step: MemberStep, task: TaskContext): Promise<void> {
  const run = runOf(task);
  const { host, survivor, sight } = step.state;
  switch (step.kind) {
    case 'stop':
      return run.reach(host.name).systemctl('stop');
    case 'move leader':
      return moveLeader(host, survivor, task);
    case 'remove':
      return remove(run.etcd(survivor), step.member, false, task);
    case 'remove and stop':
      // Asked of a survivor, since the leaver's own etcd may stop before it answers.
      return remove(run.etcd(host, survivor.member?.clientUrl), step.member, true, task);
    case 'confirm':
      return confirm(run.etcd(survivor), step.member, task);
    case 'release locks':
      return run.kubernetes(run.gateway(sight)).releaseLocks([host.nodeName, host.facts?.hostname.toLowerCase() ?? '']);
  }
}

const RECENT_SECONDS = 60;

async function describeEtcd(survivor: HostView, task: TaskContext): Promise<string> {
  const run = runOf(task);
  const { view } = await run.look(task);
  const down = view.hosts.filter((host) => isServer(host) && host.member && !host.voting).map(({ name }) => name);
  const since = Math.floor(Date.now() / 1000 + (survivor.facts?.clockAhead ?? 0)) - RECENT_SECONDS;
  const log = (await orNothing(run.reach(survivor.name).log(since))) ?? '';
  const votes = down.length > 0 ? `These members do not vote: ${down.join(', ')}.` : 'Every member votes.';
  return `${votes} On ${survivor.name}: ${diagnose(log).text}`;
}

/** etcd says no for a few seconds after any member has connected. Only such a plain no is tried again. */
function remove(etcd: Etcd, member: Member, thenStop: boolean, task: TaskContext): Promise<void> {
  return waitFor('etcd to accept the removal', runOf(task).patience(task), async () => {
    try {
      return void (await etcd.removeMember(member.id, thenStop));
    } catch (error) {
      if (error instanceof EtcdRefusal && /unhealthy cluster|no leader/.test(error.message)) return error.message;
      throw error;
    }
  });
}

function confirm(etcd: Etcd, gone: Member, task: TaskContext): Promise<void> {
  const write = async () => {
    await etcd.proveWritable();
    if ((await etcd.members()).some(({ id }) => id === gone.id)) throw new TaskError('it is still listed');
  };
  return waitFor('the removal to be committed', runOf(task).patience(task), () => obstacleTo(write()));
}
