import { describe, expect, onTestFinished, test } from 'vitest';
import guards from './cases/guards.json' with { type: 'json' };
import regressions from './cases/regressions.json' with { type: 'json' };
import { guardNames } from './harness/bundle.ts';
import { simulator } from './stage.ts';

const { guardSwitch, search, violationIn } = simulator;

const transcriptOfViolation = async (history) => (await violationIn(history))?.transcript;

test('random histories show no violation', async () => {
  const { played, history } = await search(1000, 1);
  expect(history && (await transcriptOfViolation(history))).toBeUndefined();
  expect(played).toBe(1000);
});

describe('histories that once showed a fault', () => {
  test.each(Object.entries(regressions))('%s', async (_, history) => {
    expect(await transcriptOfViolation(history)).toBeUndefined();
  });
});

test.each(guardNames())('without %s, a history ends in a violation', async (guard) => {
  expect(guards, 'Find it a history with: npm run simulate:guards').toHaveProperty(guard);
  expect(await transcriptOfViolation(guards[guard])).toBeUndefined();
  guardSwitch.off = guard;
  onTestFinished(() => {
    guardSwitch.off = undefined;
  });
  expect(await violationIn(guards[guard])).toBeDefined();
});
