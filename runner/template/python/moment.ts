import type Strftime from 'strftime';
import type { Value } from '../../source/value.ts';
import { choose, fail } from '../errors.ts';
import { library } from '../library.ts';
import { DAY, Duration, padded, remainder, SECOND } from './duration.ts';
import { attributesOf, Callable, Marker } from './markers.ts';
import { toText } from './text.ts';
import { wrongType } from './values.ts';

const strftime = library<typeof Strftime>('strftime');

const FIELDS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond'];
const MINUTE = 60n * SECOND;
const [FIRST, LAST] = [-719_162n * DAY, 2_932_897n * DAY];
const CLOCK_LENGTHS = { auto: 8, hours: 2, minutes: 5, seconds: 8, milliseconds: 12, microseconds: 15 };
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d):(\d\d)(?:\.(\d{1,6}))?(Z|[-+]\d\d:\d\d)?)?$/;

/** Minutes east of UTC, from `Z`, `+01:30` or `+0130`. */
export function parseOffset(zone: string): number {
  const digits = zone.replace(':', '');
  return (zone.startsWith('-') ? -1 : 1) * (Number(digits.slice(1, 3)) * 60 + Number(digits.slice(3)));
}

/** Python's `datetime`, `date` or `time`. */
export class Moment extends Marker {
  /** What its clock shows, as if that were UTC. */
  private readonly clock: Date;

  constructor(
    private readonly micros: bigint,
    /** Minutes east of UTC, if it has a zone. */
    private readonly offset?: number,
    readonly typeName: 'datetime' | 'date' | 'time' = 'datetime',
  ) {
    super();
    if (micros < FIRST || micros >= LAST) fail('The date is outside the years 1 to 9999.');
    this.clock = new Date(Number((micros - remainder(micros, 1000n)) / 1000n));
  }

  /** From the year down to the microsecond. */
  static of(fields: number[], offset?: number): Moment {
    const [year = 1900, month = 1, day = 1, hour = 0, minute = 0, second = 0, micro = 0] = fields;
    const clock = new Date(0);
    clock.setUTCFullYear(year, month - 1, day);
    const time = clock.setUTCHours(hour, minute, second);
    const moment = Number.isNaN(time) ? undefined : new Moment(BigInt(time) * 1000n + BigInt(micro), offset);
    return moment?.fields.every((field, at) => field === (fields[at] ?? field))
      ? moment
      : fail('There is no such date or time.');
  }

  static local(milliseconds: number): Moment {
    return new Moment(BigInt(Math.floor(milliseconds - new Date(milliseconds).getTimezoneOffset() * 60_000)) * 1000n);
  }

  /** A date that `set_fact` has kept is text by then. */
  private static from(value: Value): Moment | undefined {
    const match = typeof value === 'string' && ISO.exec(value);
    if (!match) return value instanceof Moment ? value : undefined;
    const fields = [...match.slice(1, 7), match[7]?.padEnd(6, '0')].map((digits) => Number(digits ?? 0));
    return Moment.of(fields, match[8] ? parseOffset(match[8]) : undefined);
  }

  private get fields(): number[] {
    const parts = this.clock.toISOString().split(/\D/).slice(0, 6).map(Number);
    return [...parts, Number(remainder(this.micros, SECOND))];
  }

  override attribute(name: string): Value | undefined {
    const field = this.fields[FIELDS.indexOf(name)];
    if (field !== undefined) return BigInt(field);
    const method = (run: Callable['call']) => () => new Callable(run);
    const weekday = BigInt((this.clock.getUTCDay() + 6) % 7);
    const sinceMidnight = remainder(this.micros, DAY);
    return attributesOf({
      tzinfo: () => (this.offset === undefined ? null : `UTC${this.offset === 0 ? '' : this.zone(':')}`),
      strftime: method(([format], named) => this.format(toText(format ?? named.get('format') ?? ''))),
      isoformat: method(([separator, spec], named) =>
        this.iso(toText(separator ?? named.get('sep') ?? 'T'), toText(spec ?? named.get('timespec') ?? 'auto')),
      ),
      timestamp: method(() => this.timestamp()),
      weekday: method(() => weekday),
      isoweekday: method(() => weekday + 1n),
      date: method(() => new Moment(this.micros - sinceMidnight, undefined, 'date')),
      time: method(() => new Moment(sinceMidnight, undefined, 'time')),
      replace: method((positional, named) => this.replace(positional, named)),
    })(name);
  }

  override text = () => this.iso(' ');
  override data = () => this.iso('T');

  override compare(value: Value): number | undefined {
    const difference = this.calculate('-', value, false);
    return difference instanceof Duration ? Number(difference.micros) : undefined;
  }

  override calculate(operator: string, value: Value, reflected: boolean): Value | undefined {
    if (value instanceof Duration && (operator === '+' || (operator === '-' && !reflected))) {
      return new Moment(this.micros + (operator === '+' ? value.micros : -value.micros), this.offset, this.typeName);
    }
    const other = operator === '-' ? Moment.from(value) : undefined;
    if (!other || (other.offset === undefined) !== (this.offset === undefined)) return undefined;
    const difference = this.micros - other.micros - BigInt((this.offset ?? 0) - (other.offset ?? 0)) * MINUTE;
    return new Duration(reflected ? -difference : difference);
  }

  override format(format: string, zoneName = toText(this.attribute('tzinfo') ?? '')): string {
    // A week belongs to the year of its Thursday.
    const thursday = new Date(Number(this.clock) + (3 - ((this.clock.getUTCDay() + 6) % 7)) * 86_400_000);
    const print = strftime().utc();
    const own = attributesOf({
      c: () => this.format('%a %b %e %T %Y'),
      x: () => this.format('%D'),
      X: () => this.format('%T'),
      f: () => padded(remainder(this.micros, SECOND), 6),
      s: () => String(Math.floor(this.timestamp())),
      z: () => this.zone(''),
      Z: () => zoneName,
      G: () => print('%Y', thursday),
      V: () => padded(Math.ceil(Number(print('%j', thursday)) / 7)),
    });
    return format.replace(/%[-_0]?([%a-zA-Z])/g, (whole, letter: string) =>
      toText(own(letter) ?? (/[aAbBCdDeFhHIjklmMnpPrRStTuUwWyY%]/.test(letter) ? print(whole, this.clock) : whole)),
    );
  }

  private timestamp(): number {
    const offset = this.offset ?? -new Date(this.clock.toISOString().slice(0, -1)).getTimezoneOffset();
    return Number(this.micros) / 1e6 - offset * 60;
  }

  private zone(separator: string): string {
    if (this.offset === undefined) return '';
    const size = Math.abs(this.offset);
    return (this.offset < 0 ? '-' : '+') + padded(Math.floor(size / 60)) + separator + padded(size % 60);
  }

  private iso(separator: string, spec = 'auto'): string {
    const [date = '', time = ''] = this.clock.toISOString().split(/[T.]/);
    const fraction = remainder(this.micros, SECOND);
    const length = spec === 'auto' && fraction ? undefined : choose('timespec', spec, CLOCK_LENGTHS);
    const clock = `${time}.${padded(fraction, 6)}`.slice(0, length) + this.zone(':');
    return { date, time: clock, datetime: date + separator + clock }[this.typeName];
  }

  private replace(positional: Value[], named: Map<string, Value>): Moment {
    const unknown = [...named].find(
      ([name, value]) => !FIELDS.includes(name) && !(name === 'tzinfo' && value === null),
    );
    if (unknown)
      fail(`A date's '${unknown[0]}' cannot be replaced.`, `Use tzinfo=none or one of: ${FIELDS.join(', ')}.`);
    const fields = this.fields.map((old, at) => {
      const given = positional[at] ?? named.get(FIELDS[at] ?? '') ?? BigInt(old);
      return typeof given === 'bigint' ? Number(given) : wrongType('an integer', given);
    });
    return new Moment(Moment.of(fields).micros, named.has('tzinfo') ? undefined : this.offset, this.typeName);
  }
}
