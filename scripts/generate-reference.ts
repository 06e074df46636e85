// Writes the module reference from schemas/. A unit test checks that the two agree.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Schema } from '../runner/source/schema.ts';
import { shippedPath } from '../runner/source/shipped.ts';
import { writeAtomically } from './write-atomically.ts';

interface Described extends Schema {
  title: string;
  'x-registers'?: string[];
  'x-needs'?: string;
  'x-notes'?: string[];
  'x-differences'?: string[];
  'x-tested'?: string;
}

const INDEX = 'docs/modules.md';
const GENERATED = '<!-- Written by scripts/generate-reference.ts from schemas/. Edit those. -->';
/** Each folder of runner/modules that has a catalogue is a page. */
const TITLES: Record<string, string> = {
  files: 'Files',
  commands: 'Commands and the network',
  packages: 'Packages',
  system: 'System',
  facts: 'Facts',
  control: 'Control',
  cluster: 'Steps of the k3s roles',
};
const TYPES: Record<string, string> = { string: 'text', integer: 'number', array: 'list', object: 'mapping' };

const code = (value: unknown) => `\`${typeof value === 'string' && value ? value : JSON.stringify(value)}\``;
const codes = (values: unknown[]) => values.map(code).join(', ');
/** Outside backticks, a star or an angle bracket is meant as it stands. */
const prose = (text = '') => text.replace(/`[^`]*`|[*<]/g, (found) => (found.length > 1 ? found : `\\${found}`));
const row = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (head: string[], rows: string[][]) => [head, head.map(() => '---'), ...rows].map(row).join('\n');
const page = (blocks: unknown[]) => `${blocks.filter(Boolean).join('\n\n')}\n`;

function read(name: string): Described {
  return { ...JSON.parse(readFileSync(shippedPath('schemas', `${name}.json`), 'utf8')), title: basename(name) };
}

async function modulesOf(group: string): Promise<Described[]> {
  const [catalogue = {}] = Object.values<object>(await import(shippedPath('runner/modules', group, 'catalogue.ts')));
  const actions = group === 'control' ? readdirSync(shippedPath('schemas/actions')) : [];
  return [
    ...Object.keys(catalogue).map((name) => read(`modules/${name}`)),
    ...actions.map((file) => read(`actions/${basename(file, '.json')}`)),
  ].sort((a, b) => (a.title < b.title ? -1 : 1));
}

function valuesOf({ type, enum: choices, items }: Schema): string {
  if (choices) return codes(choices);
  if (items?.enum) return `list of ${codes(items.enum)}`;
  return [...new Set([type ?? []].flat().flatMap((each) => (each === 'null' ? [] : (TYPES[each] ?? each))))].join(
    ' or ',
  );
}

function optionRows({ properties = {}, required, 'x-free-form': freeForm }: Schema, prefix = ''): string[][] {
  return Object.entries(properties).flatMap(([name, option]) => [
    [
      codes([prefix + name, ...(option['x-aliases'] ?? [])]) + (name === freeForm ? ', or free-form' : ''),
      valuesOf(option),
      required?.includes(name) ? 'required' : option.default === undefined ? '' : code(option.default),
      prose(option.description),
    ],
    ...optionRows(option.items ?? option, `${prefix}${name}.`),
  ]);
}

function section(module: Described): unknown[] {
  const { 'x-names': names, 'x-registers': registers, 'x-differences': differences = [] } = module;
  const rows = optionRows(module);
  const facts = [
    registers?.length && `Registers: ${codes(registers)}.`,
    module['x-needs'] && `Needs: ${prose(module['x-needs'])}`,
    module['x-tested'] && `Tested: ${prose(module['x-tested'])}`,
    ...differences.map((sentence) => `Unlike Ansible: ${prose(sentence)}`),
  ];
  return [
    `## ${module.title}`,
    prose(module.description) + (names?.length ? ` Also named ${codes(names)}.` : ''),
    rows.length > 0 && table(['Option', 'Values', 'Default', 'Meaning'], rows),
    ...(module['x-notes'] ?? []),
    facts.flatMap((fact) => (fact ? `- ${fact}` : [])).join('\n'),
  ];
}

/** The text of each page, by its path. */
export async function referencePages(): Promise<Map<string, string>> {
  const folders = readdirSync(shippedPath('runner/modules'));
  const catalogued = folders.filter((group) => existsSync(shippedPath('runner/modules', group, 'catalogue.ts')));
  const pages = new Map<string, string>();
  const index: string[][] = [];
  const managers: string[][] = [];
  for (const group of new Set([...Object.keys(TITLES), ...catalogued])) {
    const modules = await modulesOf(group);
    const title = TITLES[group] ?? group;
    const link = (module: Described) => `[${module.title}](modules/${group}.md#${module.title})`;
    const lead = 'Part of the [module reference](../modules.md), which says what all modules have in common.';
    pages.set(`docs/modules/${group}.md`, page([`# ${title}`, GENERATED, lead, ...modules.flatMap(section)]));
    index.push([`[${title}](modules/${group}.md)`, modules.map(link).join(', ')]);
    for (const module of group === 'packages' ? modules : []) {
      if (module['x-tested']) managers.push([link(module), prose(module['x-tested'])]);
    }
  }

  const generated = page([
    GENERATED,
    table(['Page', 'Modules'], index),
    '## Which package managers were run for real',
    table(['Module', 'Tested'], managers),
  ]);
  const written = readFileSync(shippedPath(INDEX), 'utf8');
  return pages.set(
    INDEX,
    written.replace(/<!-- Written by.*(?=\n<!-- End)/s, () => generated),
  );
}

if (process.argv[1] === import.meta.filename) {
  for (const [path, text] of await referencePages()) writeAtomically(shippedPath(path), text);
}
