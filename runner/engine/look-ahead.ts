import { watching } from '../playbook/layers.ts';
import { withVariables } from './scope.ts';
import type { Turn } from './turn.ts';
import { firstUnmet } from './values.ts';

const WIDEST = 256;
/** A lookup may run a command or make a password, which must happen once and in its turn. */
const LOOKUPS = ['lookup', 'query', 'q'];

/**
 * Probes a loop's coming items together, so that they share a round trip. A probe is used only while nothing has
 * changed since it was made. After a change the window starts narrow again, so a loop that changes every item does
 * not probe each many times.
 */
export class LookAhead<Probe> {
  private readonly probes = new Map<number, { probe: Promise<Probe>; valid: () => boolean }>();
  private width = WIDEST;

  constructor(
    private readonly loop: readonly Turn[],
    private readonly probe: (turn: Turn) => Promise<Probe>,
  ) {}

  async probeOf(index: number): Promise<Probe> {
    const turn = this.loop[index] as Turn;
    const early = this.probes.get(index);
    this.probes.delete(index);
    if (early) return early.valid() ? early.probe : this.probe(turn);

    const own = this.probe(turn);
    const coming = this.loop.slice(index + 1, index + this.width);
    for (const [offset, later] of coming.entries()) this.start(index + 1 + offset, later);
    this.width = Math.min(this.width * 4, WIDEST);
    // No probe may still be under way when a step starts.
    await Promise.allSettled([own, ...Array.from(this.probes.values(), ({ probe }) => probe)]);
    return own;
  }

  discard(): void {
    this.probes.clear();
    this.width = 1;
  }

  private start(index: number, turn: Turn): void {
    // The registered variable holds the item before, which has not run yet. `hostvars` and `vars` lead to it too.
    const { register } = turn.task;
    const untimely = register === undefined ? LOOKUPS : [...LOOKUPS, register, 'hostvars', 'vars'];
    let valid = true;
    const watch = watching((name) => {
      if (!untimely.includes(name)) return;
      valid = false;
      throw new Error(`"${name}" cannot be read ahead of its turn`);
    });
    const scope = withVariables(watch, turn.scope);
    try {
      if (firstUnmet(turn.place.frame.conditions, scope)) return;
    } catch {
      // The item meets the same error in its own turn.
      return;
    }
    this.probes.set(index, { probe: this.probe({ ...turn, scope }), valid: () => valid });
  }
}
