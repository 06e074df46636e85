import { choose, fail } from '../errors.ts';
import { DAY, Duration } from './duration.ts';
import { Moment, parseOffset } from './moment.ts';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const short = (names: string[]) => names.map((name) => name.slice(0, 3)).join('|');
const TWELVE = '1[0-2]|0?[1-9]';
const SIXTY = '[0-5]?\\d';

const PATTERNS: Record<string, string> = {
  a: short(DAYS),
  A: DAYS.join('|'),
  b: short(MONTHS),
  B: MONTHS.join('|'),
  d: '3[01]|[12]\\d|[0 ]?[1-9]',
  f: '\\d{1,6}',
  H: '2[0-3]|[01]?\\d',
  I: TWELVE,
  j: '\\d{1,3}',
  m: TWELVE,
  M: SIXTY,
  p: 'AM|PM',
  S: SIXTY,
  w: '[0-6]',
  y: '\\d\\d',
  Y: '\\d{4}',
  z: 'Z|[-+]\\d\\d:?[0-5]\\d',
  Z: '[A-Z]{3,5}',
  '%': '%',
};
const COMPOUNDS: Record<string, string> = { c: '%a %b %d %H:%M:%S %Y', x: '%m/%d/%y', X: '%H:%M:%S' };

/** Python's `datetime.strptime`, with English names. */
export function strptime(text: string, format: string): Moment {
  const letters: string[] = [];
  const source = format
    .replace(/%(.)/g, (whole, letter: string) => COMPOUNDS[letter] ?? whole)
    .replace(/%(.?)|(\s+)|[\\^$.*+?()[\]{}|]/gs, (whole, letter?: string, space?: string) => {
      if (letter === undefined) return space ? '\\s+' : `\\${whole}`;
      if (letter !== '%' && letters.includes(letter)) fail(`The format has %${letter} twice.`);
      letters.push(letter);
      return `(${choose('date format', letter, PATTERNS)})`;
    });
  const match = new RegExp(`^${source}$`, 'i').exec(text) ?? fail(`The text does not fit the format '${format}'.`);
  const found = Object.fromEntries(letters.map((letter, at) => [letter, match[at + 1]?.toUpperCase()]));
  const number = (letter: string) => (found[letter] === undefined ? undefined : Number(found[letter]));

  const [century, twelve, name] = [number('y'), number('I'), found.b ?? found.B];
  const year = number('Y') ?? (century === undefined ? 1900 : century + (century < 69 ? 2000 : 1900));
  const month = name ? MONTHS.findIndex((each) => each.toUpperCase().startsWith(name)) + 1 : number('m');
  const hour = twelve === undefined ? number('H') : (twelve % 12) + (found.p === 'PM' ? 12 : 0);
  const date = found.j ? [1, 1] : [month ?? 1, number('d') ?? 1];
  const time = [hour ?? 0, number('M') ?? 0, number('S') ?? 0, Number(found.f?.padEnd(6, '0') ?? 0)];
  const moment = Moment.of([year, ...date, ...time], found.z ? parseOffset(found.z) : undefined);
  return moment.calculate('+', new Duration(BigInt((number('j') ?? 1) - 1) * DAY), false) as Moment;
}
