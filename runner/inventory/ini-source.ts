import { InputError, type Position } from '../source/errors.ts';
import { markOrigin } from '../source/positions.ts';
import { didYouMean } from '../source/suggest.ts';
import type { RawDict } from '../source/value.ts';
import { sourceWarnings } from '../source/warnings.ts';
import type { Graph, Group } from './graph.ts';
import { typeIniValue } from './ini-values.ts';

const SECTION = /^\[([^:\]\s]+)(?::([a-z]\w+))?\]\s*(?:[#;].*)?$/i;
const CHILD = /^([^:\]\s]+)\s*(?:[#;].*)?$/;
const WORD = /\s*((?:[^\s'"\\#]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)/gy;
const QUOTING = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/g;

export function readIniInventory(text: string, file: string, graph: Graph): void {
  const declared = new Set(graph.groups.keys());
  const mentioned = new Map<string, Position>();
  const sections = new Map<Group, [string, string, Position][]>();
  let group = graph.ungrouped;
  let kind = 'hosts';

  for (const [index, untrimmed] of text.split('\n').entries()) {
    const line = untrimmed.trim();
    if (/^(?:[#;]|$)/.test(line)) continue;
    const position = { file, line: index + 1, column: 1 };
    const refuse = (message: string, remedy: string) => new InputError(message, { position, remedy });

    const [, name, suffix = 'hosts'] = SECTION.exec(line) ?? [];
    if (name) {
      if (!['hosts', 'vars', 'children'].includes(suffix)) {
        throw refuse(`A section cannot end in ":${suffix}".`, `Write [${name}], [${name}:vars] or [${name}:children].`);
      }
      group = graph.group(name);
      kind = suffix;
      if (kind === 'vars') mentioned.set(name, position);
      else declared.add(name);
    } else if (/^\[[^\]]*\]?$/.test(line)) {
      throw refuse('This is not a section heading.', 'Write [name], with no spaces inside the brackets.');
    } else if (kind === 'hosts') {
      const [pattern = '', ...words] = splitWords(line, position);
      const pairs = words.map((word) => splitPair(word, position));
      graph.addHosts(group, pattern, variables(pairs), position);
    } else if (kind === 'vars') {
      const pairs = sections.get(group) ?? [];
      pairs.push(splitPair(line, position));
      sections.set(group, pairs);
    } else {
      const child = CHILD.exec(line)?.[1];
      if (!child) throw refuse('This is not a group name.', `List one group on each line of [${group.name}:children].`);
      graph.addChild(group, graph.group(child), position);
      mentioned.set(child, position);
    }
  }

  for (const [name, position] of mentioned) {
    if (declared.has(name)) continue;
    const remedy = didYouMean(name, declared) ?? `Add a [${name}] section, even an empty one.`;
    throw new InputError(`There is no group "${name}".`, { position, remedy });
  }
  for (const [owner, pairs] of sections) graph.addGroupVars(owner, variables(pairs));
}

/** A host's line is split as a shell would split it. */
function splitWords(line: string, position: Position): string[] {
  const matches = [...line.matchAll(WORD)];
  const rest = line.slice(matches.reduce((length, [whole]) => length + whole.length, 0));
  if (/^\s*[^\s#]/.test(rest)) {
    throw new InputError('A quote is never closed, or the line ends in a backslash.', {
      position,
      remedy: 'Keep each host on one line, and close its quotes.',
    });
  }
  if (rest.startsWith('#')) sourceWarnings.emit('warning', 'A "#" cuts this value short. Quote it.', position);
  return matches.map(([, word = '']) =>
    word.replace(QUOTING, (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\(["\\])/g, '$1')),
  );
}

function splitPair(text: string, position: Position): [string, string, Position] {
  const equals = text.indexOf('=');
  if (equals > 0) return [text.slice(0, equals).trim(), text.slice(equals + 1).trim(), position];
  throw new InputError('A variable must be written as name=value.', {
    position,
    remedy: 'On the line of a host, put no spaces around "=", and quote a value that holds spaces.',
  });
}

function variables(pairs: [string, string, Position][]): RawDict {
  const vars: RawDict = new Map();
  const positions = pairs[0] && markOrigin(vars, pairs[0][2]);
  for (const [name, text, position] of pairs) {
    vars.set(name, typeIniValue(text, position));
    positions?.set(name, position);
  }
  return vars;
}
