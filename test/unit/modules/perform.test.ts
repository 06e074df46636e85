import { expect, test } from 'vitest';
import { sh } from '../../../runner/connection/script.ts';
import { catalogue } from '../../../runner/modules/catalogue.ts';
import { perform } from '../../../runner/modules/perform.ts';
import { TaskError, UnreachableError } from '../../../runner/source/errors.ts';
import { schemaNames } from '../../../runner/source/schema.ts';
import { context, localHost } from './harness.ts';

const { shellWith, tree, run, write } = localHost();
const moduleOf = (steps, more = {}) => ({
  probe: async () => {},
  decide: () => ({ steps, result: { a: 1 } }),
  ...more,
});
const summaries = (...names) => names.map((summary) => ({ summary }));

test('every module loads, and has a schema', async () => {
  for (const load of Object.values(catalogue)) expect((await load()).decide).toBeTypeOf('function');
  const described = schemaNames().filter((name) => name.startsWith('modules/'));
  expect(described.sort()).toEqual(
    Object.keys(catalogue)
      .map((name) => `modules/${name}`)
      .sort(),
  );
});

test('a failing step ends the task, and says what the host said', async () => {
  const module = moduleOf([
    { summary: 'make a', script: sh`: >a` },
    { summary: 'break', script: sh`echo why >&2; exit 3` },
    { summary: 'make b', script: sh`: >b` },
  ]);
  const outcome = await perform(module, {}, context({ shell: shellWith() }));
  expect(outcome).toEqual({
    steps: summaries('make a'),
    result: { a: 1 },
    failure: 'Could not break (exit code 3):\nwhy',
  });
  expect(Object.keys(tree())).toEqual(['a']);
});

test.each([
  { diff: false, shown: {} },
  { diff: true, shown: { diff: 'the diff' } },
])('steps come back without script or payload, when diff is $diff', async ({ diff, shown }) => {
  const module = moduleOf([{ summary: 'write', script: sh`cat >a`, stdin: 'secret', diff: 'the diff' }]);
  expect((await perform(module, {}, context({ check: true, diff }))).steps).toEqual([{ summary: 'write', ...shown }]);
});

test('an acting module announces each step, and a TaskError keeps the steps that changed something', async () => {
  const announced = [];
  const apply = async ({ summary }) => {
    if (summary === 'c') throw new TaskError('No.', { remedy: 'Do this.' });
    return summary === 'b' ? { unchanged: true, result: { b: 2 } } : undefined;
  };
  const task = context({ progress: (text) => announced.push(text) });
  const outcome = await perform(moduleOf(summaries(...'abcd'), { apply }), {}, task);
  expect(outcome).toEqual({ steps: summaries('a'), result: { a: 1, b: 2 }, failure: 'No.\nDo this.' });
  expect(announced).toEqual([...'abc']);
});

test('a lost link is not a failed task', async () => {
  const module = moduleOf(summaries('a'), { apply: () => Promise.reject(new UnreachableError('Gone.')) });
  await expect(perform(module, {}, context())).rejects.toThrow(UnreachableError);
});

test.each([
  ['file', { path: 'a', mode: '0644' }],
  ['file', { path: '.', state: 'directory', recurse: true }],
  ['copy', { dest: 'a', content: 'x\n' }],
  ['copy', { dest: 'a', src: 'a', remote_src: true }],
  ['template', { dest: 'a', src: 'a' }],
  ['lineinfile', { path: 'a', line: 'x' }],
  ['stat', { path: 'a' }],
  ['slurp', { src: 'a' }],
  ['command', { cmd: 'false', creates: 'a' }],
  ['get_url', { url: 'file:///none', dest: 'a' }],
])('%s takes one request when nothing is to change', async (name, args) => {
  write('a', 'x\n');
  let requests = 0;
  const shell = { run: (request) => ++requests && shellWith().run(request) };
  const { did, failure } = await run(name, args, { shell, diff: true });
  expect([did, failure, requests]).toEqual([[], undefined, 1]);
});
