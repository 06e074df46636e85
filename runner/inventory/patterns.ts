import { isIPv6 } from 'node:net';
import picomatch from 'picomatch';
import { InputError } from '../source/errors.ts';
import { pythonRegExp, withDeadline } from '../template/regex.ts';
import { MAX_NAME_CHARACTERS } from './host-names.ts';
import { type Inventory, LOCALHOST_NAMES, type Match } from './inventory.ts';

export interface Names extends Pick<Inventory, 'hosts' | 'group' | 'groupNames'> {
  listed(host: string): boolean;
}

const COMMA_PART = /(?:\{[\d,]*\}|[^,])+/g;
const COLON_PART = /(?:\[[^[\]]*\]|\(\?:|[^\s:])+/g;
const SUBSCRIPT = /^([^~].*)\[(?:(-?\d+)|(\d+):(\d*))\]$/;

/** Whatever their order, the plain terms are joined first; then `&` terms narrow and `!` terms take away. */
export function matchPattern(pattern: string | readonly string[], names: Names): Match {
  const terms = [pattern].flat().flatMap((text) => splitTerms(text, names));
  const unmatched: string[] = [];
  const resolve = (term: string) => {
    const hosts = hostsOfTerm(term, names);
    if (!hosts) unmatched.push(term);
    return hosts ?? [];
  };

  const plain = terms.filter((term) => !/^[&!]/.test(term));
  const chosen = new Set(plain.length === 0 && terms.length > 0 ? names.hosts : plain.flatMap(resolve));
  for (const term of terms) {
    if (term.startsWith('!')) for (const host of resolve(term.slice(1))) chosen.delete(host);
    if (term.startsWith('&')) {
      const kept = new Set(resolve(term.slice(1)));
      for (const host of chosen) if (!kept.has(host)) chosen.delete(host);
    }
  }
  return { hosts: [...chosen], unmatched };
}

function splitTerms(text: string, names: Names): string[] {
  return (text.match(COMMA_PART) ?? []).flatMap((part) => {
    const name = part.trim().replace(/^[&!]/, '');
    const isOneName = name.includes(':') && (names.listed(name) || isIPv6(name));
    return isOneName ? [part.trim()] : (part.match(COLON_PART) ?? []);
  });
}

/** Undefined if the term names nothing; a group without hosts is still a match. */
function hostsOfTerm(term: string, names: Names): readonly string[] | undefined {
  if (names.listed(term)) return [term];
  if (term.length > MAX_NAME_CHARACTERS) {
    throw new InputError(`A term of a host pattern can have ${MAX_NAME_CHARACTERS} characters.`, {
      remedy: 'Split it with commas.',
    });
  }
  const [, base = term, index, from, to] = SUBSCRIPT.exec(term) ?? [];
  const hosts = hostsNamed(base, names);
  if (!hosts || base === term) return hosts;
  const picked = index
    ? [hosts.at(Number(index)) ?? []].flat()
    : hosts.slice(Number(from), to ? Number(to) + 1 : undefined);
  return index && picked.length === 0 ? undefined : picked;
}

function hostsNamed(name: string, names: Names): readonly string[] | undefined {
  if (LOCALHOST_NAMES.includes(name)) return [LOCALHOST_NAMES.find((each) => names.listed(each)) ?? name];
  if (!/^~|[*?[]/.test(name)) return names.group(name) ?? (names.listed(name) ? [name] : undefined);
  const expression = toRegExp(name);
  const matching = (all: readonly string[]) =>
    withDeadline(expression, all.join().length, () => all.filter((each) => each.search(expression) === 0));
  const [groups, hosts] = [matching([...names.groupNames()]), matching(names.hosts)];
  if (groups.length === 0 && hosts.length === 0) return undefined;
  return [...new Set([...groups.flatMap((group) => names.group(group) ?? []), ...hosts])];
}

/** A regular expression matches from the start of a name, and a glob matches all of it. */
function toRegExp(term: string): RegExp {
  try {
    if (term.startsWith('~')) return pythonRegExp(term.slice(1));
    return picomatch.makeRe(term, { bash: true, dot: true, posix: true, nobrace: true, noextglob: true });
  } catch {
    throw new InputError(`"${term}" is not a valid host pattern.`, { remedy: 'After "~" comes a regular expression.' });
  }
}
