import { expect, test } from 'vitest';
import { stepsOf, summaries } from './decide.ts';

test.each([
  [{ state: 'started', enabled: true }, 'active', 'enabled', ''],
  [{ state: 'started', enabled: true }, 'failed', 'disabled', 'enable a; start a'],
  [{ state: 'started' }, 'activating', '', 'start a'],
  [{ state: 'stopped' }, 'activating', '', 'stop a'],
  [{ state: 'stopped', enabled: false }, 'failed', 'static', ''],
  [{ enabled: true }, 'active', 'enabled-runtime', 'enable a'],
  [{ state: 'reloaded' }, 'inactive', '', 'start a'],
  [{ state: 'reloaded' }, 'active', '', 'reload a'],
  [{ state: 'stopped', enabled: false, masked: true }, 'active', 'enabled', 'disable a; stop a; mask a'],
  [{ state: 'started', masked: false }, 'inactive', 'masked', 'unmask a; start a'],
  [{ state: 'restarted', daemon_reload: true }, 'active', '', 'run daemon-reload; restart a'],
])('systemd %j on a unit that is %s and %s', async (args, ActiveState, enablement, expected) => {
  const state = { check: false, enablement, status: { ActiveState, LoadState: 'loaded' } };
  expect(summaries(await stepsOf('systemd', { name: 'a', ...args }, state))).toBe(expected);
});

test.each([
  ['openrc', { state: 'restarted' }, { isRunning: true }, /a restart/],
  ['openrc', { state: 'restarted', sleep: 2 }, { isRunning: true }, /a stop.* && sleep 2 && .*a start/],
  ['openrc', { state: 'restarted' }, { hasCrashed: true }, /a zap.*a start/],
  ['sysvinit', { state: 'restarted' }, {}, /stop.* ; sleep 0 && .*start/],
  ['sysvinit', { state: 'started', args: 'eth0 "b; c"' }, {}, /start eth0 'b; c'/],
  ['sysvinit', { state: 'stopped' }, { exists: false }, /Could not find the requested service a/],
])('service under %s with %j, on %j', async (init, args, seen, expected) => {
  const [step] = await stepsOf('service', { name: 'a', ...args }, { init, exists: true, ...seen });
  expect(step.script.text).toMatch(expected);
});
