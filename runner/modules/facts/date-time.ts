import { sh } from '../../connection/script.ts';
import type { Collector } from './gather.ts';

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

export const dateTime: Collector = {
  commands: () => ({ date: sh`date '+%s %z %Z %W %N'` }),
  facts({ output }) {
    const [epoch = '0', offset = '+0000', tz, weeknumber, nanoseconds = ''] = output('date').split(' ');
    // Some builds of BusyBox have no %N.
    const micro = /^\d{6}/.exec(nanoseconds)?.[0] ?? '000000';
    const minutesAhead = Math.trunc(Number(offset) / 100) * 60 + (Number(offset) % 100);
    const utc = new Date(Number(epoch) * 1000).toISOString().slice(0, 19);
    const local = new Date((Number(epoch) + minutesAhead * 60) * 1000);
    const [date = '', time = ''] = local.toISOString().slice(0, 19).split('T');
    const [year, month, day] = date.split('-');
    const [hour, minute, second] = time.split(':');
    const basic = `${date}T${time}`.replace(/[-:]/g, '');
    const date_time = {
      ...{ year, month, day, hour, minute, second, date, time, epoch, epoch_int: epoch, tz, tz_offset: offset },
      ...{ weekday: WEEKDAYS[local.getUTCDay()], weekday_number: String(local.getUTCDay()), weeknumber },
      ...{ iso8601: `${utc}Z`, iso8601_micro: `${utc}.${micro}Z` },
      ...{ iso8601_basic: basic + micro, iso8601_basic_short: basic },
    };
    return { date_time };
  },
};
