import { fail } from '../errors.ts';
import { Moment } from '../python/moment.ts';
import { parseDecimal, truncate } from '../python/numbers.ts';
import { strptime } from '../python/strptime.ts';
import { define, nullable, off, optional, string, type Table, text } from './define.ts';

const universal = (milliseconds: number, offset?: number) => new Moment(truncate(milliseconds) * 1000n, offset);

function zoneName(milliseconds: number): string {
  const parts = new Intl.DateTimeFormat('en-GB', { timeZoneName: 'short' }).formatToParts(milliseconds);
  return parts.find(({ type }) => type === 'timeZoneName')?.value ?? '';
}

export const timeFilters: Table = {
  to_datetime: define({ value: string, format: optional(string, '%Y-%m-%d %H:%M:%S') }, ({ value, format }) =>
    strptime(value, format),
  ),
  strftime: define({ format: string, second: nullable(text), utc: off }, ({ format, second, utc }) => {
    const seconds =
      second === undefined
        ? Date.now() / 1000
        : (parseDecimal(second) ?? fail('The time must be a number of seconds.'));
    const time = Math.floor(seconds) * 1000;
    const offset = utc ? 0 : -new Date(time).getTimezoneOffset();
    const moment = universal(time + offset * 60_000, offset);
    // This goes by the C library's rules, which have no fractions of a second.
    const plain = format.replace(/%./g, (code) => (code === '%f' ? '%%f' : code));
    return moment.format(plain, utc ? 'GMT' : format.includes('%Z') ? zoneName(time) : '');
  }),
};

export const now = define({ utc: off, fmt: nullable(string) }, ({ utc, fmt }) => {
  const moment = utc ? universal(Date.now()) : Moment.local(Date.now());
  return fmt ? moment.format(fmt) : moment;
});
