import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { attributesOf, Callable, Marker } from './markers.ts';
import { round, truncate } from './numbers.ts';
import { isNumeric } from './values.ts';

export const SECOND = 1_000_000n;
export const DAY = 86_400n * SECOND;

export const padded = (number: number | bigint, width = 2) => String(number).padStart(width, '0');
export const remainder = (micros: bigint, unit: bigint) => ((micros % unit) + unit) % unit;

/** Python's `timedelta`, which is what two dates differ by. */
export class Duration extends Marker {
  readonly typeName = 'timedelta';
  private readonly days: bigint;
  private readonly rest: bigint;

  constructor(readonly micros: bigint) {
    super();
    this.rest = remainder(micros, DAY);
    this.days = (micros - this.rest) / DAY;
  }

  override attribute = attributesOf({
    days: () => this.days,
    seconds: () => this.rest / SECOND,
    microseconds: () => this.rest % SECOND,
    total_seconds: () => new Callable(() => Number(this.micros) / 1e6),
  });

  override text(): string {
    const [seconds, fraction] = [this.rest / SECOND, this.rest % SECOND];
    const days = this.days === 0n ? '' : `${this.days} day${this.days ** 2n === 1n ? '' : 's'}, `;
    const clock = `${seconds / 3600n}:${padded((seconds / 60n) % 60n)}:${padded(seconds % 60n)}`;
    return days + clock + (fraction ? `.${padded(fraction, 6)}` : '');
  }

  override data = () => this.text();
  override compare = (other: Value) => (other instanceof Duration ? Number(this.micros - other.micros) : undefined);

  override calculate(operator: string, other: Value, reflected: boolean): Value | undefined {
    const scaled = (micros: number) => new Duration(truncate(round(micros, 0)));
    if (other instanceof Duration) {
      if (operator === '+') return new Duration(this.micros + other.micros);
      if (operator === '-') return new Duration(this.micros - other.micros);
      if (operator === '/') return Number(this.micros) / (Number(other.micros) || fail('Division by zero.'));
    }
    if (!isNumeric(other)) return undefined;
    if (operator === '*') return scaled(Number(this.micros) * Number(other));
    return operator === '/' && !reflected ? scaled(Number(this.micros) / Number(other)) : undefined;
  }
}
