import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadInventory } from '../../../runner/inventory/load.ts';
import { Template, toJson } from '../../../runner/source/value.ts';
import { folderWith, valuesOf } from './files.ts';

const load = (name, text) => loadInventory([join(folderWith({ [name]: text }), name)]);

const YAML = `
all:
  hosts: { lone: }
  children:
    cluster:
      vars: { zone: a }
      children:
        server: { hosts: { "tick:2222": { id: 1 }, trick: } }
        agent: { hosts: "w[01:02]" }
`;
const INI = `
lone
; servers
[server]
tick:2222 id=1  # the first
trick
[cluster:children]
server
agent
[agent]
w[01:02]
[cluster:vars]
zone = a
`;

test.each([
  ['hosts.yml', YAML],
  ['hosts', YAML],
  ['hosts.ini', INI],
  ['hosts', INI],
  ['hosts', `\ufeff${INI.trim().replaceAll('\n', '\r\n')}`],
])('%s (%#) gives the same hosts, groups and variables', (name, text) => {
  const inventory = load(name, text);
  expect(inventory.hosts).toEqual(['lone', 'tick', 'trick', 'w01', 'w02']);
  expect(inventory.group('cluster')).toEqual(['tick', 'trick', 'w01', 'w02']);
  expect([inventory.groupsOf('tick'), inventory.groupsOf('lone')]).toEqual([['cluster', 'server'], ['ungrouped']]);
  expect(['ansible_port', 'id', 'zone'].flatMap((key) => valuesOf(inventory, 'tick', key))).toEqual([2222n, 1n, 'a']);
  expect(valuesOf(inventory, 'w01', 'inventory_file')).toEqual([expect.stringContaining(name)]);
});

test.each([
  ['a,', ['a']],
  ['a:22, n[a:c]', ['a', 'na', 'nb', 'nc']],
  ['r[1:2]n[0:4:4],', ['r1n0', 'r1n4', 'r2n0', 'r2n4']],
  ['2001:db8::1,[2001:db8::2]:22', ['2001:db8::1', '2001:db8::2']],
])('the list %s names its hosts', (list, hosts) => expect(loadInventory([list]).hosts).toEqual(hosts));

test.each([
  ['True', true],
  ['true', 'true'],
  ['None', null],
  ['-5', -5],
  ['0644', '0644'],
  ['1.10', 1.1],
  ['10.0.0.1', '10.0.0.1'],
  ['"5"', '5'],
  ['"a" # note', 'a'],
  ['a # note', 'a # note'],
  ["it's", "it's"],
  ['', ''],
  ['1,2', [1, 2]],
  ['[\'a\', {"b": (1,), 2: (3)}]', ['a', { b: [1], 2: 3 }]],
  ['[a, b]', '[a, b]'],
  ['{"a": true}', '{"a": true}'],
])('the INI value %s is %j', (text, value) => {
  expect(valuesOf(load('hosts', `h\n[all:vars]\nx=${text}`), 'h', 'x').map(toJson)).toEqual([value]);
});

test('on the line of a host, quotes group words before the value is typed', () => {
  const inventory = load('hosts', `h a="5" b='-o "X y"' c="{{ d }}"`);
  expect(['a', 'b', 'c'].flatMap((key) => valuesOf(inventory, 'h', key))).toEqual([
    5n,
    '-o "X y"',
    expect.any(Template),
  ]);
});

test("variables are layered in Ansible's order", () => {
  const folder = folderWith({
    'inventory/hosts': `[child]\nh x=host\n[parent:children]\nchild\n[a]\nh\n[z]\nh
      [child:vars]\nx=child\n[parent:vars]\nx=parent\n[z:vars]\nx=z\n[all:vars]\nx=all
      [a:vars]\nx=a\nansible_group_priority=2`,
    'inventory/group_vars/all.yml': 'x: inventory all',
    'inventory/group_vars/child/1.yml': 'x: inventory child 1',
    'inventory/group_vars/child/2': 'x: inventory child 2',
    'inventory/group_vars/child/notes.md': 'x: never',
    'inventory/group_vars/z.yml': '',
    'inventory/host_vars/h.json': '{"x": "inventory host"}',
    'group_vars/all': 'x: playbook all',
    'group_vars/parent.yaml': 'x: playbook parent',
    'host_vars/h.yml': 'x: playbook host',
  });
  const inventory = loadInventory([join(folder, 'inventory/hosts')], folder);
  expect(valuesOf(inventory, 'h', 'x').join(' > ')).toBe(
    'playbook host > inventory host > host > playbook parent > inventory child 2 > inventory child 1 > ' +
      'playbook all > inventory all > child > a > z > parent > all',
  );
});

test('localhost is local and outside all, unless it is listed', () => {
  const implicit = load('hosts', 'a\n[all:vars]\nansible_connection=ssh');
  expect([implicit.has('localhost'), implicit.has('b'), implicit.hosts]).toEqual([true, false, ['a']]);
  expect(valuesOf(implicit, 'localhost', 'ansible_connection')).toEqual(['local', 'ssh']);
  expect(valuesOf(load('hosts', 'localhost'), 'localhost', 'ansible_connection')).toEqual([]);
});

test('10,000 hosts share the variables of their group', () => {
  const inventory = load('hosts', '[g]\nh[1:10000]\n[g:vars]\nx=1');
  expect(inventory.match('g:!h1').hosts).toHaveLength(9999);
  expect(inventory.layers('h1').at(-1)).toBe(inventory.layers('h10000').at(-1));
});

test.each([
  ['i.yml', 'g:\n  host:\n    a:', 2, /"g" of the inventory has no key "host"/],
  ['i.yml', 'g:\n  hosts:\n    - a', 2, /"g.hosts" of the inventory must be a mapping/],
  ['i.yml', 'g:\n  hosts:\n    a\n    b', 2, /not a host name/],
  ['i.yml', 'g:\n  vars: "{{ v }}"', 2, /only the value of a variable/],
  ['i.yml', 'a:\n  children:\n    b:\n      children:\n        a:', 5, /cannot contain itself: a > b > a/],
  ['i.yml', 'plugin: aws_ec2', 1, /does not support inventory plugins/],
  ['i', '[a:children]\nall', 2, /cannot contain itself: all > a > all/],
  ['i', '[web]\n[wbe:vars]', 2, /no group "wbe"/],
  ['i', '[a:children]\nb', 2, /no group "b"/],
  ['i', '[a:var]', 1, /cannot end in ":var"/],
  ['i', '[my group]', 1, /not a section/],
  ['i', 'a\nb x = 1', 2, /name=value/],
  ['i', 'a x="1', 1, /never closed/],
  ['i', '[g]\nansible_user=x', 2, /not a host name/],
  ['i', '-oProxyCommand', 1, /not a host name/],
  ['i', 'a:70000', 1, /not a port/],
  ['i', 'a[9:1]', 1, /not a range/],
  ['i', 'a[1:999][1:99999999999]', 1, /more than 100000 hosts/],
  ['i', '[all:vars]\nansible_group_priority=high', 2, /whole number/],
])('%s holding %j is refused at line %i', (name, text, line, message) => {
  expect(() => load(name, text)).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), position: expect.objectContaining({ line }) }),
  );
});
