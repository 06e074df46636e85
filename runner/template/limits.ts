import { fail } from './errors.ts';

const LIMITS = {
  items: 1_000_000,
  characters: 64_000_000,
  digits: 4300,
  steps: 5_000_000,
  'nested templates and macros': 100,
};

/** Stops a runaway template before it takes all the memory or time there is. */
export function checkLimit(unit: keyof typeof LIMITS, amount: number | bigint): void {
  if (amount <= LIMITS[unit]) return;
  fail(
    `The template goes past the limit of ${LIMITS[unit].toLocaleString('en-US')} ${unit}.`,
    'Look for a wrong number or an endless recursion, or work on less data at once.',
  );
}
