import { expect, test } from 'vitest';
import { packageModule } from '../../../runner/modules/packages/package.ts';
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

const packages = [
  ['installed', 'a', 'a=1.2-3', 'a:amd64'],
  ['config-files', 'b'],
  ['half-configured', 'c'],
];

test.each([
  [{ name: ['a', 'a:amd64', 'a=1.2*', 'a=1.2-3'] }, {}, ''],
  [{ name: 'a=2,b,c,d' }, {}, 'install a=2, b, c, d'],
  [{ name: 'a,b,c,d', state: 'absent' }, {}, 'remove a, c'],
  [{ name: [] }, {}, ''],
  [{ name: 'a', state: 'latest' }, {}, 'upgrade a'],
  [{ name: 'a', state: 'latest', update_cache: true }, { check: true }, ''],
  [{ name: 'a', state: 'latest' }, { check: true, isOutdated: true }, 'upgrade a'],
  [{ name: 'a', cache_valid_time: 101 }, {}, ''],
  [{ name: 'a', cache_valid_time: 99 }, {}, 'refresh the package index'],
])('package %j with %j', (args, seen, expected) => {
  const state = { check: false, manager: 'apt', packages, isOutdated: false, indexAgeSeconds: 100, ...seen };
  expect(summaries(packageModule.decide(withDefaults('package', args), state))).toBe(expected);
});

test.each(['-y', 'curl-', 'php*'])('%s is not a package', async (name) => {
  await expect(packageModule.probe(withDefaults('package', { name }), {})).rejects.toThrow('not the name');
});
