import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { localHost } from './harness.ts';

const { run, write, shellWith } = localHost();

test('it looks again until the text is there, and changes nothing', async () => {
  let looks = 0;
  const shell = {
    run(request) {
      if (++looks > 1) write('log', looks === 2 ? 'starting\n' : 'starting\nport 80\n');
      return shellWith().run(request);
    },
  };
  const outcome = await run('wait_for', { path: 'log', search_regex: '^port (?P<n>\\d+)$', sleep: 0 }, { shell });
  expect([looks, outcome.did]).toEqual([3, []]);
  expect(outcome.result).toMatchObject({ match_groups: ['80'], match_groupdict: { n: '80' } });
});

test('a port is seen to open, greet and close', async () => {
  const server = createServer((socket) => socket.on('error', () => {}).end('SSH-2.0\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const failure = async (args) => (await run('wait_for', { port, timeout: 0, ...args })).failure;
  expect(await failure({})).toBeUndefined();
  expect(await failure({ search_regex: '^SSH', timeout: 30 })).toBeUndefined();
  expect(await failure({ search_regex: 'SMTP', msg: 'No mail.' })).toBe('No mail.');
  expect(await failure({ state: 'stopped' })).toContain('to go');
  await once(server.close(), 'close');
  expect(await failure({ state: 'stopped' })).toBeUndefined();
  expect(await failure({})).toBe(`Timeout when waiting for 127.0.0.1:${port}, after 0 s.`);
});

test('an interrupt ends the wait, and check mode does not start it', async () => {
  expect((await run('wait_for', { path: 'never' }, { signal: AbortSignal.abort() })).failure).toContain('interrupted');
  expect((await run('wait_for', { path: 'never' }, { check: true })).skip).toBeDefined();
});
