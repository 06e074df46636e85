import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { effective } from '../source/config/settings.ts';
import { InputError } from '../source/errors.ts';
import { isProgram } from '../source/program.ts';
import { readSource } from '../source/text-file.ts';
import { pythonRegExp } from '../template/regex.ts';
import type { Graph } from './graph.ts';
import { readIniInventory } from './ini-source.ts';
import { readScriptInventory } from './script-source.ts';
import { isFolder } from './vars-folder.ts';
import { readYamlInventory } from './yaml-source.ts';

const NO_INVENTORY = /^(?:\..*|group_vars|host_vars|vars_plugins)$/;

/** Reads what one `-i` names, and gives the folder whose group_vars and host_vars go with it. */
export function readInventorySource(source: string, graph: Graph): string | undefined {
  if (existsSync(source)) {
    readPath(source, graph, []);
    return isFolder(source) ? source : dirname(source);
  }
  if (!source.includes(',')) {
    throw new InputError(`The inventory ${source} does not exist.`, {
      remedy: 'Give -i a file, a folder, or hosts with a comma after each: -i web1,',
    });
  }
  graph.beginSource();
  for (const name of source.split(',')) if (name.trim()) graph.addHosts(graph.ungrouped, name.trim());
  return undefined;
}

function readPath(path: string, graph: Graph, above: string[]): void {
  if (!isFolder(path)) {
    readFile(path, graph);
    return;
  }
  const real = realpathSync(path);
  if (above.includes(real)) throw new InputError(`${path} is a link to a folder above it.`, { remedy: 'Remove it.' });
  const endings = effective('INVENTORY_IGNORE_EXTS') ?? [];
  const patterns = (effective('INVENTORY_IGNORE_PATTERNS') ?? []).map((pattern) => pythonRegExp(pattern));
  for (const name of readdirSync(path).sort()) {
    const ignored = endings.some((ending) => name.endsWith(ending)) || patterns.some((pattern) => pattern.test(name));
    if (!ignored && !NO_INVENTORY.test(name)) readPath(join(path, name), graph, [...above, real]);
  }
}

function readFile(file: string, graph: Graph): void {
  if (isProgram(file)) {
    graph.beginSource(resolve(file));
    readScriptInventory(file, graph);
    return;
  }
  const { text, encrypted } = readSource(file);
  const refuse = (message: string, remedy: string) =>
    new InputError(message, { position: { file, line: 1, column: 1 }, remedy });
  const yaml = isYaml(file, text);
  if (!yaml && text.startsWith('#!')) throw refuse('This inventory script is not executable.', `Run: chmod +x ${file}`);
  if (extname(file) === '.toml') throw refuse('Baton does not support TOML inventories.', 'Write it as YAML or INI.');
  graph.beginSource(resolve(file), encrypted);
  (yaml ? readYamlInventory : readIniInventory)(text, file, graph);
}

/** A file such as `hosts` is YAML if it opens as only YAML can: with `---`, `{` or `name:`. */
function isYaml(file: string, text: string): boolean {
  if (['.yml', '.yaml', '.json'].includes(extname(file))) return true;
  const opening = text.split('\n').find((line) => !/^\s*(?:#|$)/.test(line)) ?? '';
  return /^\s*(?:---|\{|[\w.-]+:(?:\s|$))/.test(opening);
}
