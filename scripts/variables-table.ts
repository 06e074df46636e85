import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// Rewrites the table in docs/variables.md from the schema. A unit test checks that the two agree.

const PAGE = new URL('../docs/variables.md', import.meta.url);
const SCHEMA = new URL('../schemas/k3s-variables.json', import.meta.url);

interface Variable {
  description: string;
  default?: unknown;
  enum?: unknown[];
  'x-aliases'?: string[];
}

const code = (value: unknown) => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

function row([name, variable]: [string, Variable]): string {
  const names = [name, ...(variable['x-aliases'] ?? [])].map(code).join(', ');
  const values = variable.enum && variable.enum.length > 2 ? ` One of ${variable.enum.map(code).join(', ')}.` : '';
  return `| ${names} | ${variable.default === undefined ? '' : code(variable.default)} | ${variable.description}${values} |\n`;
}

export function pageWithTable(): { present: string; wanted: string } {
  const rows = Object.entries<Variable>(JSON.parse(readFileSync(SCHEMA, 'utf8')).properties).map(row);
  const present = readFileSync(PAGE, 'utf8');
  const table = `| Variable | Default | Meaning |\n| --- | --- | --- |\n${rows.join('')}`;
  return { present, wanted: present.replace(/^\| Variable \|.*\n(\|.*\n)+/m, () => table) };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, pageWithTable().wanted);
