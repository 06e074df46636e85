import { expect, test } from 'vitest';
import { catalogue } from '../../../runner/modules/catalogue.ts';
import { perform } from '../../../runner/modules/perform.ts';
import { trusted } from '../../../runner/source/value.ts';
import { context, withDefaults } from './harness.ts';

const vars = { n: 2, name: 'n', sly: 'lookup("env", "HOME")', list: [1] };

async function run(name, args, unresolved = {}) {
  const rawArgs = new Map(
    Object.entries(unresolved).map(([key, raw]) => [key, typeof raw === 'string' ? trusted(raw) : raw]),
  );
  const clean = name === 'assert' ? withDefaults(name, { that: '', ...args }) : withDefaults(name, args);
  return perform(await catalogue[name](), clean, context({ vars, rawArgs }));
}

test.each([
  ['debug', {}, {}, { show: 'Hello world!' }],
  ['debug', { msg: ['a', 'b'] }, {}, { show: 'a\nb', result: { msg: ['a', 'b'] } }],
  ['debug', { verbosity: 2 }, {}, { skip: 'Shown from -vv.' }],
  ['debug', {}, { var: 'n + 1' }, { show: 'n + 1: 3' }],
  ['debug', {}, { var: '{{ name }}' }, { result: { n: 2 } }],
  ['debug', {}, { var: 'nope' }, { show: expect.stringContaining('NOT DEFINED') }],
  ['fail', {}, {}, { failure: 'Failed as requested from task' }],
  ['assert', { success_msg: 'fine' }, { that: 'n == 2' }, { show: 'fine' }],
  ['assert', {}, { that: ['n == 2', 'n > 5', 'nope'] }, { failure: 'Assertion failed: n > 5' }],
  ['assert', { msg: 'Too few.' }, { that: [false] }, { failure: 'Too few.', result: { evaluated_to: false } }],
  ['set_fact', {}, { a: '{{ n + 1 }}', b: '{{ omit }}' }, { variables: new Map([['a', 3n]]) }],
  [
    'set_fact',
    {},
    { '{{ name }}_2': 'x', cacheable: 'yes' },
    { variables: new Map([['n_2', 'x']]), facts: { n_2: 'x' } },
  ],
])('%s with %j and %j', async (name, args, unresolved, expected) => {
  expect(await run(name, args, unresolved)).toMatchObject({ steps: [], ...expected });
});

test.each([
  ['debug', {}, { var: '{{ sly }}' }, 'does not yield one'],
  ['debug', { msg: 'a' }, { var: 'n' }, 'not both'],
  ['set_fact', {}, { 'a-b': 'x' }, 'not a valid variable name'],
  ['set_fact', {}, {}, 'at least one'],
])('%s refuses %j and %j', async (name, args, unresolved, message) => {
  await expect(run(name, args, unresolved)).rejects.toThrow(message);
});
