import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

export default defineConfig({
  test: {
    // Lab tests mostly wait for clusters to start.
    maxWorkers: 4,
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: MINUTE } },
      { test: { name: 'simulation', include: ['test/simulation/*.test.ts'], testTimeout: 2 * MINUTE } },
      { test: { name: 'lab', include: ['test/lab/**/*.test.ts'], testTimeout: 8 * MINUTE, hookTimeout: 8 * MINUTE } },
    ],
  },
});
