import { expect } from 'vitest';
import { loadSimulator } from './harness/bundle.ts';
import type { Course } from './harness/run.ts';
import type { Shape } from './history/start.ts';
import { configOf, joinAddress } from './model/config.ts';
import { type Cluster, hostNamed } from './model/world.ts';

export const simulator = await loadSimulator();

/** A cluster to script a history on. Every run is checked as in a random history, so a test adds only its own point. */
export async function stage(shape: Shape = { servers: 3 }) {
  const { attempt, checkSecondRun, finish, ownCluster, parseCommand, settle } = simulator;
  const scene = await simulator.sceneOf(shape);
  const cluster = () => ownCluster(scene) as Cluster;
  const identity = () => ({ ca: cluster()?.ca, canary: cluster()?.canary });
  const original = identity();
  const host = (name: string) => hostNamed(scene.world, name);

  function happen(...events: string[]) {
    simulator.happen(scene, ...events);
    settle(scene);
  }

  async function run(line: string, course?: Course) {
    const made = await attempt(scene, parseCommand(line), course).catch((error) => {
      throw new Error(`${scene.transcript.join('\n')}\n${error.message}`);
    });
    const said = made.problems.flatMap(({ message, remedy }) => [message, remedy]).join('\n');
    return Object.assign(made, { said, did: made.writes.map(({ host, verb }) => `${host.name} ${verb}`) });
  }

  /** The same cluster as at the start, whose etcd members are its server Nodes. */
  function expectServers(...names: string[]) {
    if (original.ca) expect(identity()).toEqual(original);
    const { members, nodes } = cluster();
    expect(members.map(({ name }) => name.slice(0, -9)).sort()).toEqual(names);
    expect(
      Object.keys(nodes)
        .filter((name) => nodes[name].annotated)
        .sort(),
    ).toEqual(names);
  }

  return {
    scene,
    cluster,
    host,
    happen,
    run,
    expectServers,
    joinsThrough: (name: string) => joinAddress(configOf(host(name))),
    /** It succeeds, and changes nothing when it is run again. */
    async succeeds(line: string, course?: Course) {
      if (!scene.settled) settle(scene);
      const made = await run(line, course);
      expect({ exit: made.exit, said: made.said }).toEqual({ exit: 0, said: '' });
      await checkSecondRun(scene, made);
      return made;
    },
    async isRefused(line: string, words: RegExp) {
      const made = await run(line);
      expect(made.exit).toBe(3);
      expect(made.said).toMatch(words);
    },
    /** Runs it until it is done, doing what each refusal says. */
    finish: (line: string) => finish(scene, parseCommand(line)),
  };
}

/** The number of each write that a command makes, for killing it after each in turn. */
export async function writesOf(line: string, shape?: Shape, ...before: string[]): Promise<number[]> {
  const { happen, run } = await stage(shape);
  happen(...before);
  return (await run(line)).writes.map((_, index) => index + 1);
}

export const killedAfter = (after: number): Course => ({ upsets: [{ after, event: 'kill' }] });

/** The number of the write, in an undisturbed run, that does this. */
export async function writeThat(does: string, line: string, shape?: Shape, ...before: string[]): Promise<number> {
  const { happen, run } = await stage(shape);
  happen(...before);
  const { did } = await run(line);
  expect(did).toContain(does);
  return did.indexOf(does) + 1;
}
