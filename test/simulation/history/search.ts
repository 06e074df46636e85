import fc from 'fast-check';
import { type History, violationIn } from './history.ts';
import { histories } from './random.ts';

/** Leaves out what a history has by default, so that a stored one reads easily. */
const tidy = (history: History): History =>
  JSON.parse(
    JSON.stringify(history, (key, value) => (key !== 'after' && (!value || value.length === 0) ? undefined : value)),
  );

/** Plays random histories until one shows a violation, and shrinks that one. */
export async function search(
  count: number,
  seed: number,
  judge = violationIn,
): Promise<{ played: number; history?: History }> {
  let found: string | undefined;
  const holds = async (history: History) => {
    // Shrinking must not slip from one violation to another.
    const kind = (await judge(history))?.message.replace(/\b([a-i]|w\d)\b/g, '').slice(0, 40);
    found ??= kind;
    return kind === undefined || kind !== found;
  };
  const { numRuns, counterexample } = await fc.check(fc.asyncProperty(histories, holds), {
    numRuns: count,
    seed,
    unbiased: true,
  });
  return { played: numRuns, history: counterexample ? tidy(counterexample[0]) : undefined };
}
