import { expect, test } from 'vitest';
import { systemd } from '../../../runner/modules/system/systemd.ts';
import { withDefaults } from './harness.ts';

const summaries = ({ steps }) => steps.map(({ summary }) => summary).join('; ');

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
])('systemd %j on a unit that is %s and %s', (args, ActiveState, enablement, expected) => {
  const state = { check: false, enablement, status: { ActiveState, LoadState: 'loaded' } };
  expect(summaries(systemd.decide(withDefaults('systemd', { name: 'a', ...args }), state))).toBe(expected);
});
