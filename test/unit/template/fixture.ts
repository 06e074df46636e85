import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Template } from '../../../runner/source/value.ts';
import { parseYaml } from '../../../runner/source/yaml.ts';
import { resolve, toText } from '../../../runner/template/index.ts';

export function scopeOf(yaml, extra = {}) {
  const variables = new Map([...parseYaml(yaml, 'vars.yml'), ...Object.entries(extra)]);
  return { lookup: (name) => variables.get(name), names: () => variables.keys() };
}

export const scope = scopeOf(`
n: 7
word: hello
nothing: null
nums: [3, 1, 2]
conf: { b: 1, a: { x: [1, 2] } }
partly: { good: "{{ n }}", bad: "{{ missing }}" }
mixed: ["{{ n }}", "{{ missing }}"]
broken: "{{ missing }}"
users: [{ name: bob, uid: 2, admin: true }, { name: Al, uid: 1, admin: false }, { name: cy, uid: 3 }]
result: { changed: true, failed: false }
`);

export const position = { file: 'site.yml', line: 3, column: 5 };

export function run(text, within = scope) {
  return resolve(new Template(text, position), within);
}

/** The result as Python's `repr` shows it, which tells 7 from 7.0 and '7'. */
export function show(text, within = scope) {
  return toText([run(text, within)]).slice(1, -1);
}

export function errorOf(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'baton-template-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
