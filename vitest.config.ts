import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;
const within = (minutes: number) => ({ testTimeout: minutes * MINUTE, hookTimeout: minutes * MINUTE });
const ONLY_IN_FULL = process.env.BATON_LAB_FULL === '1' ? [] : ['**/{external-datastore,openrc,registration}.test.ts'];

export default defineConfig({
  test: {
    // Lab tests mostly wait for clusters to start.
    maxWorkers: 3,
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: MINUTE } },
      { test: { name: 'simulation', include: ['test/simulation/*.test.ts'], testTimeout: 2 * MINUTE } },
      { test: { name: 'conformance', include: ['test/conformance/*.test.ts'], maxConcurrency: 3, ...within(1) } },
      { test: { name: 'roles', include: ['test/conformance/roles/*.test.ts'], ...within(30) } },
      { test: { name: 'lab', include: ['test/lab/**/*.test.ts'], exclude: ONLY_IN_FULL, ...within(8) } },
    ],
  },
});
