import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadInventory } from '../../../runner/inventory/load.ts';
import { Template } from '../../../runner/source/value.ts';
import { folderWith, valuesOf } from './files.ts';

function script(body) {
  const path = join(folderWith({ script: `#!/bin/sh\n${body}\n` }), 'script');
  chmodSync(path, 0o755);
  return loadInventory([path]);
}
const printing = (json) => script(`[ "$*" = --list ] && echo '${json}'`);

test("a folder's files are read in name order, without those that are no inventory", () => {
  const folder = folderWith({
    '1.ini': '[web]\na x=1',
    '2/hosts.yml': 'db: { hosts: { a: { x: 2 }, b: } }',
    '2/group_vars/web': 'y: nested',
    'group_vars/web': 'y: top',
    'README.md': 'Not an inventory.',
    'hosts~': 'old',
    '.hidden': 'hidden',
  });
  const inventory = loadInventory([folder]);
  expect(inventory.hosts).toEqual(['a', 'b']);
  expect([valuesOf(inventory, 'a', 'x'), valuesOf(inventory, 'a', 'y')]).toEqual([[2n, 1n], ['top']]);
  expect(valuesOf(inventory, 'b', 'inventory_dir')).toEqual([join(folder, '2')]);
});

test('a script gives groups, and variables with their types', () => {
  const inventory = printing(`{"web": ["a"], "top": {"children": ["web"], "vars": {"f": 1.0}},
    "_meta": {"hostvars": {"a": {"t": "{{ f }}", "u": {"__ansible_unsafe": "{{ f }}"}}, "stray": {}}}}`);
  expect([inventory.hosts, inventory.groupsOf('a')]).toEqual([['a'], ['top', 'web']]);
  expect(['f', 't', 'u'].flatMap((name) => valuesOf(inventory, 'a', name))).toEqual([
    1,
    expect.any(Template),
    '{{ f }}',
  ]);
});

test('a script without _meta is asked about each host', () => {
  const inventory = script(`[ $1 = --list ] && echo '{"web": ["a", "b"]}' || echo "{\\"me\\": \\"$2\\"}"`);
  expect(valuesOf(inventory, 'b', 'me')).toEqual(['b']);
});

test.each([
  ['exit 3', /--list failed: it ended with status 3/],
  ['echo Loading', /not a JSON object/],
  [`echo '{"web": {"hosts": "a"}}'`, /the hosts of "web" must be a list/],
  [`echo '{"web": 1}'`, /the group "web" must be a mapping/],
  [`echo '{"web": ["-oProxyCommand=x"]}'`, /cannot be empty, start with "-"/],
])('the script %j is refused', (body, message) => expect(() => script(body)).toThrow(message));

test('an executable file that is no program is read', () => {
  const path = join(folderWith({ hosts: 'a' }), 'hosts');
  chmodSync(path, 0o777);
  expect(loadInventory([path]).hosts).toEqual(['a']);
});

test.each([
  ['none', /does not exist/],
  ['script', /not executable/],
  ['hosts.toml', /TOML/],
  ['loop', /link to a folder above it/],
])('the source %s is refused', (name, message) => {
  const folder = folderWith({ script: '#!/bin/sh', 'hosts.toml': '[web.hosts]', 'loop/hosts': 'a' });
  symlinkSync('.', join(folder, 'loop/again'));
  expect(() => loadInventory([join(folder, name)])).toThrow(message);
});

test('an added host gets its groups and their files, and outlasts a reload', () => {
  const folder = folderWith({ hosts: 'a', 'group_vars/new': 'x: new', 'group_vars/top': 'x: top' });
  const inventory = loadInventory([join(folder, 'hosts')]);
  const addition = { host: 'b', groups: ['new'], parents: ['top'], vars: new Map([['x', 'own']]) };
  expect([inventory.hosts, inventory.add(addition), inventory.add(addition)]).toEqual([['a'], true, false]);
  expect([inventory.add({ host: 'a', groups: ['top'] }), inventory.group('ungrouped')]).toEqual([true, []]);
  expect(() => inventory.add({ host: 'a', groups: ['top'], parents: ['new'] })).toThrow(/cannot contain itself/);

  writeFileSync(join(folder, 'hosts'), 'a\nc');
  inventory.reload();
  expect([inventory.hosts, inventory.match('top').hosts]).toEqual([
    ['b', 'c', 'a'],
    ['a', 'b'],
  ]);
  expect(valuesOf(inventory, 'b', 'x')).toEqual(['own', 'new', 'top']);
});
