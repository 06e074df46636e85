import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote } from '../../../runner/connection/script.ts';
import { Graph } from '../../../runner/inventory/graph.ts';
import { expandHosts } from '../../../runner/inventory/host-names.ts';
import { readIniInventory } from '../../../runner/inventory/ini-source.ts';
import { typeIniValue } from '../../../runner/inventory/ini-values.ts';
import { loadInventory } from '../../../runner/inventory/load.ts';
import { parseConfig } from '../../../runner/source/config/ini.ts';
import { toJson } from '../../../runner/source/value.ts';
import { hostile, neverCrashes, RUNS } from '../source/hostile.ts';

const VALUE = [...'\'"\\[](){},: #-+._e01', 'True', '0x', 'a', '\\x', '\\u', '{{'];
const INI = [...VALUE, ...'\n=;\t', '[a]', '[a:vars]', '[a:children]', '\n[all:children]\n', 'a x=', '[1:3]'];
const RANGE = [...'[]:019az.-', '[1:2]', '[a:c]', '::', '99999999999999999999999'];
const PATTERN = [...'[]:,&!~*?(){}\\^$|+. -01', 'a', 'all', 'h1', '[0]', '[0:1]', '(?:', '::1'];
const inventory = loadInventory(['h[1:9],a']);

function readIni(text) {
  const graph = new Graph();
  readIniInventory(text, 'f', graph);
  graph.finish();
  return graph;
}

test.each([
  ['an INI inventory', INI, readIni],
  ['an INI value', VALUE, (text) => typeIniValue(text, undefined)],
  ['a host range', RANGE, expandHosts],
  ['a host pattern', PATTERN, inventory.match],
  ['ansible.cfg', INI, (text) => parseConfig(`[defaults]\n${text}`, 'f')],
])('any text is read as %s, or refused', (_, pieces, read) => neverCrashes(pieces, read));

test('any text, as a Python string, comes out of an INI inventory unchanged', () => {
  const property = fc.property(hostile(INI), (text) => {
    const literal = JSON.stringify(text);
    const { hosts, all } = readIni(`h x=${quote(literal)} # note\n[all:vars]\nx = ${literal}`);
    expect([hosts.get('h').vars.at(-1), all.vars[0]].map(toJson)).toEqual([{ x: text }, { x: text }]);
  });
  fc.assert(property, RUNS);
});

test('a range stands for each number from its start to its end, at its width', () => {
  const property = fc.property(fc.nat(999), fc.nat(50), fc.integer({ min: 1, max: 9 }), (from, length, stride) => {
    const spell = (number) => String(number).padStart(5, '0');
    const wanted = [];
    for (let number = from; number <= from + length; number += stride) wanted.push(`w${spell(number)}.x`);
    expect(expandHosts(`w[${spell(from)}:${spell(from + length)}:${stride}].x:22`)).toEqual({
      names: wanted,
      port: 22n,
    });
  });
  fc.assert(property, RUNS);
});

test('a pattern is the union of its plain terms, within each & and without each !, in any order', () => {
  const sets = {
    all: inventory.hosts,
    h1: ['h1'],
    a: ['a'],
    'h[1-3]': ['h1', 'h2', 'h3'],
    '~h[29]': ['h2', 'h9'],
    'all[8:]': ['h9', 'a'],
  };
  const term = fc.tuple(fc.constantFrom('', '&', '!'), fc.constantFrom(...Object.keys(sets)));
  const property = fc.property(fc.array(term, { minLength: 1 }), fc.constantFrom(',', ':'), (terms, separator) => {
    const holding = (host, sign) =>
      terms.filter(([each]) => each === sign).map(([, name]) => sets[name].includes(host));
    const wanted = inventory.hosts.filter(
      (host) =>
        (holding(host, '').length === 0 || holding(host, '').includes(true)) &&
        !holding(host, '&').includes(false) &&
        !holding(host, '!').includes(true),
    );
    const { hosts } = inventory.match(terms.map((parts) => parts.join('')).join(separator));
    expect(hosts.toSorted()).toEqual(wanted.toSorted());
  });
  fc.assert(property, RUNS);
});
