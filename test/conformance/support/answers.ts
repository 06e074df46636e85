// The recorded answers of a case file, and what of an answer is compared.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { RUNS } from './cases.ts';

const ABSENT = 'absent';
const pathOf = (file) => file.path.replace(/\.yml$/, '.answers.json');
const isTree = (value) => typeof value === 'object' && value !== null;
export const quoteRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** On disk, a run leaves out what is the same as in the run before it. */
function mapRuns(answer, change) {
  if (!isTree(answer)) return answer;
  const runs = RUNS.filter((run) => run in answer);
  const result = { ...answer };
  for (const [index, run] of runs.entries()) {
    result[run] = change(answer[run], Object.assign({}, ...runs.slice(0, index).map((before) => answer[before])));
  }
  return result;
}
const shorten = (now, before) =>
  Object.fromEntries(Object.entries(now).filter(([key, value]) => !isDeepStrictEqual(value, before[key])));

export function readAnswers(file): Map<string, unknown> {
  const stored = existsSync(pathOf(file)) ? JSON.parse(readFileSync(pathOf(file), 'utf8')) : {};
  const restore = (now, before) => ({ ...before, ...now });
  return new Map(Object.entries(stored).map(([name, answer]) => [name, mapRuns(answer, restore)]));
}

export function writeAnswers(file, answers: Map<string, unknown>) {
  const lines = file.cases
    .filter(({ name }) => answers.has(name))
    .map(({ name }) => `${JSON.stringify(name)}: ${JSON.stringify(mapRuns(answers.get(name), shorten))}`);
  writeFileSync(pathOf(file), `{\n${lines.join(',\n')}\n}\n`);
}

export const isRecorded = (each, answers) =>
  answers.has(each.name) && answers.get(each.name).question === each.question;

/** Replaces in every text and key. Each replacement is a pattern and what takes its place. */
export function replaceAll(value, replacements: [RegExp, string][]) {
  if (typeof value === 'string') return replacements.reduce((text, [from, to]) => text.replace(from, to), value);
  if (Array.isArray(value)) return value.map((item) => replaceAll(item, replacements));
  return isTree(value) ? Object.fromEntries(replaceAll(Object.entries(value), replacements)) : value;
}

function prune(value, unwanted: RegExp[], above = '') {
  if (!isTree(value)) return value;
  const kept = Object.entries(value)
    .filter(([key]) => !unwanted.some((pattern) => pattern.test(above + key)))
    .map(([key, item]) => [key, prune(item, unwanted, `${above}${key}.`)]);
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

const inRuns = (path: string, runs: string[]) =>
  RUNS.includes(path.split('.')[0]) ? [path] : runs.map((run) => `${run}.${path}`);

export const masksOf = ({ mask = [] }) => mask.map((pattern) => [new RegExp(pattern, 'gm'), '<masked>']);

/** An answer without what its case masks or ignores. */
export function comparable(each, answer) {
  if (!isTree(answer)) return answer;
  const unwanted = (each.ignore ?? [])
    .flatMap((path) => inRuns(path, RUNS))
    .map((path) => new RegExp(`^${path.split('*').map(quoteRegExp).join('.*')}$`));
  const { question: _, ...runs } = answer;
  return prune(replaceAll(runs, masksOf(each)), unwanted);
}

/** A key that starts with a slash is a file's name, dots and all. */
function put(tree, path: string, value) {
  const [key, ...rest] = path.startsWith('/') ? [path] : path.split('.');
  if (rest.length > 0) put(Object.assign(tree, { [key]: tree[key] ?? {} })[key], rest.join('.'), value);
  else if (value === ABSENT) delete tree[key];
  else tree[key] = value;
}

/** What Baton has to give: Ansible's answer, but for a deliberate difference. */
export function expectedOf(each, recorded) {
  const answer = comparable(each, recorded);
  if (!each.differs) return answer;
  const { baton, reason } = each.differs;
  if (!reason) throw new Error('A difference needs its reason.');
  const expected = isTree(answer) ? structuredClone(answer) : String(baton);
  for (const [path, value] of isTree(answer) ? Object.entries(baton) : []) {
    for (const full of inRuns(path, each.runs)) put(expected, full, value);
  }
  if (isDeepStrictEqual(expected, answer)) throw new Error('This is marked as a difference, but Ansible agrees.');
  return expected;
}
