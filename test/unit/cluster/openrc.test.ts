import { expect, test } from 'vitest';
import { logSince, stateIn } from '../../../runner/cluster/remote/init/openrc-state.ts';

test.each([
  { when: 'it runs', said: 'supervisor=7 child=8 respawns=0 started=yes', state: 'active' },
  { when: 'it awaits its respawn', said: 'supervisor=7 child=0 started=yes', state: 'activating', crashed: true },
  { when: 'it was just respawned', said: 'supervisor=7 child=8 respawns=3 started=yes', state: 'activating' },
  { when: 'a respawn has lasted', said: 'supervisor=7 child=8 respawns=3 started=yes now=200', state: 'active' },
  { when: 'only its supervisor was killed', said: 'supervisor=0 child=8 started=yes', state: 'active' },
  { when: 'both were killed', said: 'supervisor=0 child=0 started=yes', state: 'failed' },
  { when: 'it was stopped', said: 'supervisor=0 child=0', state: 'inactive' },
])('an OpenRC service is $state when $when', ({ said, state, crashed = false }) => {
  const sections = new Map([
    ['state k3s', `now=101 ${said}`.replaceAll(' ', '\n')],
    ['spawned k3s', '100 1970-01-01 00:01:40.250000000 +0000\n'],
  ]);
  expect(stateIn(sections, 'k3s')).toMatchObject({ state, crashed, startedAt: 100.25 });
});

test.each([
  { since: 5, lines: 'rotated old first second' },
  { since: 20, lines: 'first second' },
  { since: 24, lines: 'first second' },
  { since: 30, lines: 'second' },
])('the log since $since holds: $lines', ({ since, lines }) => {
  const log = 'rotated\nStarting at 10\nold\nStarting at 20\nfirst\nStarting at 25\nsecond';
  expect(logSince(log, since).split('\n')).toEqual(lines.split(' '));
});
