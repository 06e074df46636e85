import { InputError } from '../source/errors.ts';
import type { Problem, RunEvent } from './events.ts';

/** A playbook cannot run, for all these reasons. */
class Unfit extends InputError {
  constructor(
    readonly findings: Problem[],
    obstacles: number,
  ) {
    const count = obstacles === 1 ? 'One thing keeps' : `${obstacles} things keep`;
    super(`${count} the run from starting. No host has been touched.`);
  }
}

/** The one report of all that Baton lacks or cannot find. */
export class Findings {
  private readonly seen = new Set<string>();
  private readonly obstacles: InputError[] = [];
  private readonly warnings: Problem[] = [];
  private delivered = false;

  constructor(private readonly emit: (event: RunEvent) => void) {}

  /** Without an `outlook`, the run cannot start. What an include brings up later is told at once. */
  add(error: InputError, outlook?: string): void {
    if (this.delivered && outlook === undefined) throw error;
    const { message, remedy, position } = error;
    // A file is read once for each play or role that uses it.
    const key = JSON.stringify([message, position, outlook]);
    if (this.seen.has(key)) return;
    this.seen.add(key);
    if (outlook === undefined) this.obstacles.push(error);
    else this.warnings.push({ message: `${message} ${outlook}`, remedy, position });
    if (this.delivered) this.deliver();
  }

  /** Throws if the run cannot start. */
  deliver(): void {
    this.delivered = true;
    const { obstacles } = this;
    const warnings = this.warnings.splice(0);
    const [obstacle] = obstacles;
    if (obstacle && obstacles.length + warnings.length === 1) throw obstacle;
    if (obstacle) {
      const lesser = warnings.map((warning) => ({ ...warning, message: `warning: ${warning.message}` }));
      throw new Unfit([...obstacles, ...lesser], obstacles.length);
    }
    const [first, second] = warnings;
    if (second)
      this.emit({ type: 'warning', text: `Baton cannot run ${warnings.length} things here.`, findings: warnings });
    else if (first) {
      const text = [first.message, first.remedy].filter(Boolean).join('\n');
      this.emit({ type: 'warning', text, position: first.position });
    }
  }
}
