import { answerExpressions } from './expressions.ts';

export const needsHosts = (cases) => cases.some(({ kind }) => kind !== 'expression');

/** What a runner makes of some cases of one file: `{ answer, note }` or `{ error }`, by the name of each. */
export async function ask(runner, file, cases) {
  const expressions = cases.filter(({ kind }) => kind === 'expression');
  const others = cases.filter(({ kind }) => kind !== 'expression');
  return new Map([
    ...(expressions.length > 0 ? await answerExpressions(runner, file, expressions) : []),
    // The container library is slow to load.
    ...(others.length > 0 ? await (await import('./twin.ts')).answerOnHosts(runner, file, others) : []),
  ]);
}
