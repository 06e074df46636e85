import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadInventory } from '../../../runner/inventory/load.ts';
import { folderWith } from './files.ts';

const HOSTS = '[server]\ntick\ntrick\ntrack\n[agent]\nw1\nw2\n2001:db8::1\n[east]\ntick\nw1\n[empty]';
const match = (pattern) => loadInventory([join(folderWith({ hosts: HOSTS }), 'hosts')]).match(pattern);

test.each([
  ['all', 'tick trick track w1 w2 2001:db8::1'],
  ['*', 'tick trick track w1 w2 2001:db8::1'],
  ['w2:server', 'w2 tick trick track'],
  ['w2, east', 'w2 tick w1'],
  [['w2', 'w1'], 'w2 w1'],
  ['&east:server', 'tick'],
  ['server:!tick', 'trick track'],
  ['!server:!east', 'w2 2001:db8::1'],
  ['tr?ck', 'trick track'],
  ['ea*', 'tick w1'],
  ['tr[!i]ck', 'track'],
  ['~(?:ti|w)\\w{1,2}$', 'tick w1 w2'],
  ['server[0]', 'tick'],
  ['server[-1]', 'track'],
  ['server[0:1]:w1', 'tick trick w1'],
  ['server[1:]', 'trick track'],
  ['2001:db8::1', '2001:db8::1'],
  ['agent,!2001:db8::1', 'w1 w2'],
  ['localhost', 'localhost'],
  ['empty', ''],
  ['', ''],
])('%j matches %j', (pattern, hosts) => {
  expect(match(pattern)).toEqual({ hosts: hosts.split(' ').filter(Boolean), unmatched: [] });
});

test.each([
  ['tick,trak', ['trak']],
  ['server:!tik', ['tik']],
  ['server[3]:x*:~ick', ['server[3]', 'x*', '~ick']],
  ['server:!', ['']],
])('%j leaves %j unmatched', (pattern, unmatched) => expect(match(pattern).unmatched).toEqual(unmatched));

test('a broken regular expression is bad input', () => expect(() => match('~(')).toThrow(/not a valid host pattern/));
