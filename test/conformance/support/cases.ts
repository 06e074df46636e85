import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { parse } from 'yaml';
import { digest } from '../../lab/support/prepare.ts';
import { parseVerbatim, textOf, toYaml } from './verbatim.ts';

export const CASES = join(import.meta.dirname, '../cases');
export const RUNS = ['check', 'first', 'second'];

const KEYS = {
  file: `vars files local full expressions conditions templates differences
    cases defaults hosts packages init prepare fixture facts`,
  case: 'setup cleanup watch observe files local runs ignore mask differs full',
  module: 'task tasks show fields',
  playbook: 'playbook inventory args env stdin ordered trace',
};
/** These say how to compare, so the answers stay good when they change. */
const NOT_ASKED = ['ignore', 'mask', 'differs', 'full'];
const VERBATIM = ['task', 'tasks', 'show', 'files', 'playbook', 'inventory'];
const ASKED_OF_FILE = ['vars', 'files', 'local', 'hosts', 'packages', 'init', 'prepare', 'facts'];

function refuseUnknownKeys(where: string, given: object, known: string) {
  const unknown = Object.keys(given).find((key) => !known.split(/\s+/).includes(key));
  if (unknown) throw new Error(`${where}: unknown key '${unknown}'. See docs/conformance.md.`);
}

const entriesOf = (node) => Object.fromEntries((node?.items ?? []).map(({ key, value }) => [key.value, value]));
const filesOf = (node) => Object.fromEntries(Object.entries(entriesOf(node)).map(([name, it]) => [name, textOf(it)]));
const linesOf = (text = '') => text.split('\n').filter((line) => line.trim() && !line.startsWith('#'));

function expressionCases({ expressions, conditions, differences = [] }, templates) {
  const cases = [
    ...linesOf(expressions).map((name) => ({ name, template: `{{ ${name} }}` })),
    ...linesOf(conditions).map((condition) => ({ name: `when: ${condition}`, condition })),
    ...(templates?.items ?? []).map((node) => ({ name: textOf(node), template: node })),
  ];
  const byName = new Map(cases.map((each) => [each.name, { ...each, kind: 'expression' }]));
  for (const { case: name, ...differs } of differences) {
    const found = byName.get(name) ?? byName.get(`when: ${name}`);
    if (!found) throw new Error(`The difference '${name}' names no case.`);
    found.differs = differs;
  }
  return [...byName.values()];
}

function hostCases(subject: string, plain, nodes) {
  const context = ASKED_OF_FILE.map((key) => nodes[key] && toYaml(nodes[key]));
  return Object.entries(entriesOf(nodes.cases)).map(([name, node]) => {
    const given = { ...plain.defaults, ...plain.cases[name] };
    const written = { ...entriesOf(nodes.defaults), ...entriesOf(node) };
    const kind = given.playbook === undefined ? 'module' : 'playbook';
    refuseUnknownKeys(`${subject}: ${name}`, given, `${KEYS.case} ${KEYS[kind]}`);
    const merged = VERBATIM.find((key) => key in given && !(key in written));
    if (merged) throw new Error(`${subject}: ${name}: '${merged}' cannot come through <<. Use an alias or defaults.`);
    const asked = Object.entries(written).filter(([key]) => !NOT_ASKED.includes(key));
    const runs = kind === 'module' ? RUNS : ['first'];
    const question = digest(context + toYaml(asked));
    return { runs, ...given, files: filesOf(written.files), name, kind, written, question };
  });
}

/** `written` holds the keys of a file or of a case as YAML nodes. */
export function loadCaseFile(path: string) {
  const text = readFileSync(path, 'utf8');
  const subject = relative(CASES, path).replace(/\.yml$/, '');
  const plain = parse(text, { merge: true, logLevel: 'error', maxAliasCount: -1 });
  const written = entriesOf(parseVerbatim(text));
  refuseUnknownKeys(subject, plain, KEYS.file);
  const cases = [...expressionCases(plain, written.templates), ...hostCases(subject, plain, written)];
  return { hosts: ['tick'], packages: [], ...plain, files: filesOf(written.files), path, subject, written, cases };
}

/** A name is a file or a folder, by its path or by its place under cases/, as in `files/copy`. */
export function findCaseFiles(names: string[] = []): string[] {
  return (names.length > 0 ? names : [CASES]).flatMap((name) => {
    const path = [join(CASES, `${name}.yml`), join(CASES, name), resolve(name)].find(existsSync);
    if (!path) throw new Error(`There are no cases named '${name}'.`);
    if (statSync(path).isFile()) return [path];
    const inside = readdirSync(path, { recursive: true, encoding: 'utf8' });
    return inside.filter((file) => file.endsWith('.yml')).map((file) => join(path, file));
  });
}

/** The files and cases that main.ts was asked for. Slow ones are left out of a replay unless they are named. */
export function selectCases({ names, only = '', slow }) {
  const files = findCaseFiles(names).sort().map(loadCaseFile);
  const wanted = (file, each) => each.name.includes(only) && (slow || !(file.full || each.full));
  return files
    .map((file) => ({ file, cases: file.cases.filter((each) => wanted(file, each)) }))
    .filter(({ cases }) => cases.length > 0);
}
