import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../../runner/source/config/table.ts';
import { shippedPath } from '../../../runner/source/shipped.ts';
import { referencePages } from '../../../scripts/generate-reference.ts';

const pages = await referencePages();
const written = (path) => readFileSync(shippedPath(path), 'utf8');

test.each([...pages.keys()])('%s is what `npx tsx scripts/generate-reference.ts` writes', (path) => {
  expect(written(path) === pages.get(path)).toBe(true);
});

test('every schema of a module is in the index, and no other page is left over', () => {
  const names = readdirSync(shippedPath('schemas/modules')).map((file) => basename(file, '.json'));
  expect(names.filter((name) => !pages.get('docs/modules.md').includes(`[${name}]`))).toEqual([]);
  expect(readdirSync(shippedPath('docs/modules')).filter((file) => !pages.has(`docs/modules/${file}`))).toEqual([]);
});

test('the page of settings names every key and variable that is read', () => {
  const page = written('docs/configuration.md');
  const names = Object.values(SETTINGS).flatMap(({ sources }) => sources.map((source) => source.split('.').at(-1)));
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
