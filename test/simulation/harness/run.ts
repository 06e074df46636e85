import type { Problem, RunEvent } from '../../../runner/engine/events.ts';
import { runPlaybooks } from '../../../runner/engine/run.ts';
import { TaskError, UnreachableError } from '../../../runner/source/errors.ts';
import { isCalledDead } from '../checks/truth.ts';
import { watchWrite } from '../checks/writes.ts';
import { type Fault, strike } from '../history/faults.ts';
import type { Link, Write } from '../hosts/link.ts';
import { quorumOf } from '../model/etcd.ts';
import { isReady } from '../model/kubernetes.ts';
import { answersSsh, isReadable } from '../model/network.ts';
import { BEAT, type Cluster, type Host, has, hostNamed, type Node } from '../model/world.ts';
import { drive, setTimeout as sleep } from './clock.ts';
import { type Command, optionsOf, playbooksOf, spell } from './command.ts';
import { mount } from './controller-disk.ts';
import { inventoryOf, isListedIn, KUBECONFIG } from './inventory.ts';
import { counts, type Scene, takeBeat, Violation, violation } from './scene.ts';
import { linksOfRun } from './stand-ins.ts';

/** What befalls a run after one of its writes, counted from 1. A second run after write 0 starts together with it. */
export interface Upset {
  after: number;
  event: 'kill' | 'interrupt' | 'second run' | Fault;
}

export interface Course {
  upsets?: Upset[];
  /** Every so many writes, the hosts get a beat before Baton goes on. */
  pace?: number;
}

class Killed extends Error {}

/** Far more than the waits of any run here add up to. */
const LONGEST_RUN = 3_600_000;

/** One `baton run` on the model. */
export class Run {
  exit: number | 'killed' | undefined;
  readonly writes: Write[] = [];
  /** As the user is shown them. */
  readonly steps: string[] = [];
  readonly plans: string[] = [];
  readonly problems: Problem[] = [];
  readonly warnings: string[] = [];
  wroteKubeconfig = false;
  tookLock = false;
  /** Something has befallen it, or the hosts were still reacting to something when it began. */
  disturbed: boolean;
  /** A fault has struck since the task began, so Baton cannot know of it. */
  blind = false;
  /** A fault has freed every lock that it held, which it learns at its next heartbeat. */
  lostLocks = false;
  second: Run | undefined;
  readonly clustersAtStart: Cluster[];
  /** Those whose members Baton could list. */
  readonly answeringAtStart: Cluster[];
  private readonly waitingStrangers: Host[];
  /** Their kubelets run and have lost every server, but they still read Ready. */
  private readonly fadingNodes: Node[];
  private end: Error | undefined;
  private readonly cleanUps: (() => void)[] = [];
  private readonly interrupt = new AbortController();

  constructor(
    readonly scene: Scene,
    readonly command: Command,
    private readonly course: Course = {},
    /** The run that this one was started beside. */
    readonly first?: Run,
  ) {
    this.disturbed = !scene.settled || first !== undefined;
    this.clustersAtStart = [...scene.world.clusters];
    this.answeringAtStart = scene.world.clusters.filter((cluster) =>
      quorumOf(scene.world, cluster).some((host) => isReadable(host) && isListedIn(scene.listing, host.name)),
    );
    this.fadingNodes = scene.world.hosts
      .flatMap(({ process }) => (process?.role === 'agent' && process.cluster?.nodes[process.name]) || [])
      .filter((node) => isReady(scene.world, node) && scene.world.now - node.heardAt > BEAT);
    const strangers = scene.world.hosts.filter(
      (host) => !isListedIn(scene.listing, host.name) || (isCalledDead(command, host) && !answersSsh(host)),
    );
    this.waitingStrangers = strangers.filter(
      ({ supervised, process, data }) => supervised && !process?.learner && !data.wal,
    );
  }

  async perform(): Promise<void> {
    const { scene, command } = this;
    counts.runs++;
    this.note(`$ ${spell(command)}`);
    const options = optionsOf(command, this.interrupt.signal);
    linksOfRun.set(options.invocation, (name) => this.linkTo(hostNamed(scene.world, name)));
    const running = runPlaybooks(
      await playbooksOf(command),
      inventoryOf(scene.listing, scene.world),
      options,
      (event) => this.hear(event),
    );
    const [exit] = await Promise.all([
      running.catch((error) => (this.end ? undefined : Promise.reject(error))),
      this.befall(0),
    ]);
    if (this.end instanceof Violation) throw this.end;
    this.exit = this.end ? 'killed' : exit;
    for (const cleanUp of this.cleanUps) cleanUp();
    this.note(`  exit ${this.exit}`);
  }

  private note(text: string): void {
    this.scene.transcript.push(this.first ? text.replace(/^/gm, '      | ') : text);
  }

  private hear(event: RunEvent): void {
    // A host outside the inventory, or silent and called dead, that joins by itself is a new fault too.
    this.disturbed ||= this.waitingStrangers.some(({ process, data }) => process?.learner ?? data.wal);
    this.disturbed ||= this.fadingNodes.some((node) => !isReady(this.scene.world, node));
    if (event.type === 'task') this.blind = false;
    else if (event.type === 'warning') this.warnings.push(event.text);
    else if (event.type === 'refusal' || event.type === 'error') this.complain(event.problem);
    else if (event.type === 'result') {
      for (const { steps, show, problem } of event.reports) {
        for (const step of steps) this.steps.push(`${event.host}: ${step}`);
        if (problem) this.complain(problem);
        if (!show?.startsWith('Now:')) continue;
        this.plans.push(show);
        this.note(show.replace(/^/gm, '  '));
      }
    }
  }

  private complain(problem: Problem): void {
    this.problems.push(problem);
    this.note([problem.message, problem.remedy].filter(Boolean).join('\n').replace(/^/gm, '  ! '));
  }

  private linkTo(host: Host): Link {
    const admit = () => {
      if (this.end) throw this.end;
      if (!answersSsh(host)) throw new UnreachableError(`No answer from ${host.name}.`);
      if (has(host, 'no sudo'))
        throw new TaskError('sudo: a password is required', { remedy: 'Give the sudo password with -K.' });
    };
    return {
      world: this.scene.world,
      host,
      read: async (answer) => {
        admit();
        return answer();
      },
      write: async (write, effect) => {
        admit();
        await this.write({ ...write, host }, effect);
        admit();
      },
      onEnd: (cleanUp) => {
        this.tookLock = true;
        this.cleanUps.push(cleanUp);
      },
    };
  }

  private async write(write: Write, effect: () => void): Promise<void> {
    counts.steps++;
    this.note(`    ${write.host.name}: ${write.verb} ${write.subject ?? ''}`);
    try {
      watchWrite(this, write, effect);
    } catch (error) {
      this.end = error as Error;
      throw error;
    }
    const count = this.writes.push(write);
    if (this.course.upsets) await this.befall(count);
    if (this.course.pace && count % this.course.pace === 0 && !this.end) await sleep(BEAT);
  }

  private async befall(count: number): Promise<void> {
    for (const { after, event } of this.course.upsets ?? []) {
      if (after !== count || this.end) continue;
      this.disturbed = true;
      if (event === 'kill') {
        counts.kills++;
        this.end = new Killed();
      } else if (event === 'interrupt') {
        this.note('    * Ctrl-C');
        this.interrupt.abort();
      } else if (event === 'second run') {
        this.second = new Run(this.scene, this.command, {}, this);
        await this.second.perform().catch((error) => {
          this.end = error instanceof Violation ? error : new Violation(error.stack);
        });
      } else {
        strike(this.scene, event, '    ');
        this.blind = true;
        this.lostLocks ||= this.scene.world.hosts.every(({ lock }) => !lock);
      }
    }
  }
}

export async function perform(scene: Scene, command: Command, course?: Course): Promise<Run> {
  const run = new Run(scene, command, course);
  await playbooksOf(command);
  mount(scene.disk, (path) => {
    run.wroteKubeconfig ||= path === KUBECONFIG;
  });
  if (
    !(await drive(
      scene.world,
      () => takeBeat(scene),
      LONGEST_RUN,
      () => run.perform(),
    ))
  )
    violation('The run never ended.');
  if (run.exit !== 0 && run.writes.length > 0) scene.settled = false;
  return run;
}
