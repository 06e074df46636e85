import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { buildStandIn } from '../../stand-in/build.ts';

test('builds at the same time agree on one executable, which prints its version as k3s does', async () => {
  const [path, again] = await Promise.all([buildStandIn('v1.2.3+k3s1'), buildStandIn('v1.2.3+k3s1')]);
  expect(again).toBe(path);
  expect(execFileSync(path, ['--version'], { encoding: 'utf8' })).toMatch(
    /^k3s version v1\.2\.3\+k3s1 \([0-9a-f]{8}\)\ngo version go[\d.]+\n$/,
  );
});
