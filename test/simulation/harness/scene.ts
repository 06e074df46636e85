import { checkWorld } from '../checks/world.ts';
import { beat } from '../model/beat.ts';
import { BEAT, type World } from '../model/world.ts';
import type { Listing } from './inventory.ts';
import type { Course } from './run.ts';

/** The hosts, the controller's files, and what has happened so far. */
export interface Scene {
  world: World;
  listing: Listing;
  /** Taken out of the inventory, though they may still be in the cluster. */
  unlisted: Listing['hosts'];
  disk: Record<string, string>;
  /** The hosts have had time to react to all that has happened to them. */
  settled: boolean;
  /** What is to befall the next run that gets as far as a write. */
  course?: Course;
  transcript: string[];
}

export class Violation extends Error {}

export function violation(message: string): never {
  throw new Violation(message);
}

export const counts = { runs: 0, steps: 0, kills: 0, faults: 0, refusals: new Map<string, number>() };

export function takeBeat(scene: Scene): void {
  scene.world.now += BEAT;
  beat(scene.world);
  checkWorld(scene);
}

/** Short enough that a dead host's Node still reads Ready, and that it still holds its locks. */
const SETTLING_BEATS = 8;

export function settle(scene: Scene): void {
  for (let beats = 0; beats < SETTLING_BEATS; beats++) takeBeat(scene);
  scene.settled = true;
}
