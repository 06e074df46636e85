import { describe, expect, test } from 'vitest';
import { killedAfter, stage, writesOf } from './stage.ts';

/* Every cluster here has been backed up once, straight after it was installed. */

const RESTORE = 'restore -e k3s_confirm=destroy';
const reimaged = (...names: string[]) => names.map((name) => `${name} is reimaged`);

describe.each([
  ['the same hosts', { servers: 3, agents: 1 }, [], 'abc'],
  ['empty hosts', { servers: 3, agents: 1 }, reimaged('a', 'b', 'c', 'w1'), 'abc'],
  ['empty hosts with split roles', { servers: 2, split: 1 }, reimaged('a', 'b'), 'a'],
])('a restore onto %s', (_, shape, before, members) => {
  test('that is killed after any step is finished by the next', async () => {
    for (const step of await writesOf(RESTORE, shape, ...before)) {
      const { cluster, happen, run, succeeds, expectServers } = await stage(shape);
      const { id } = cluster();
      happen(...before);
      await run(RESTORE, killedAfter(step));
      await succeeds(RESTORE);
      expectServers(...members);
      expect(cluster().id).not.toBe(id);
    }
  });
});

test.each([
  ['a server is not in the inventory', { servers: 3 }, ['c is unlisted'], /not in the inventory: c/],
  ['a server cannot be read', { servers: 3 }, ['c is cut off'], /c could not be read/],
  ['SQLite data is for two servers', { servers: 1, sqlite: true }, ['b is listed'], /serves one server/],
  [
    'the old cluster answers its agents',
    { servers: 1, agents: 1 },
    ['b is listed', 'a is unlisted'],
    /yet one answers/,
  ],
])('a restore is refused while %s', async (_, shape, before, words) => {
  const { happen, isRefused } = await stage(shape);
  happen(...before);
  await isRefused(RESTORE, words);
});
