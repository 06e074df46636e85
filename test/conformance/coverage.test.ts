import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { catalogue } from '../../runner/modules/catalogue.ts';
import { clusterModules } from '../../runner/modules/cluster/catalogue.ts';
import { findCaseFiles, loadCaseFile } from './support/cases.ts';
import { PAGE, pageWithDifferences } from './support/differences.ts';

const cases = findCaseFiles().flatMap((path) => loadCaseFile(path).cases);

/** The keys of these tasks, without the names of collections. Among them are their modules. */
const keysOf = (tasks = []) =>
  tasks.flatMap((task) => [...Object.keys(task).map((key) => key.split('.').at(-1)), ...keysOf(task.block)]);

function tasksOf({ task, tasks = [], playbook }) {
  if (Array.isArray(playbook)) return playbook.flatMap((play) => play.tasks ?? []);
  return task ? [task] : tasks;
}

test('every general module is in a case', () => {
  const used = new Set(keysOf(cases.flatMap(tasksOf)));
  expect(Object.keys(catalogue).filter((name) => !(name in clusterModules) && !used.has(name))).toEqual([]);
});

test('there are at least 500 cases of expressions', () => {
  expect(cases.filter(({ kind }) => kind === 'expression').length).toBeGreaterThanOrEqual(500);
});

test('the docs list each deliberate difference', () => {
  expect(readFileSync(PAGE, 'utf8'), 'Run: npm run conformance:docs').toBe(pageWithDifferences());
});
