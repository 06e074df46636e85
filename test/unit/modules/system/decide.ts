import { catalogue } from '../../../../runner/modules/catalogue.ts';
import { withDefaults } from '../harness.ts';

/** The steps that a module takes in a state that is made up. */
export async function stepsOf(name, args, state) {
  return (await catalogue[name]()).decide(withDefaults(name, args), state).steps;
}

export const summaries = (steps) => steps.map(({ summary }) => summary).join('; ');
