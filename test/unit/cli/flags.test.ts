import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseExtraVars } from '../../../runner/cli/extra-vars.ts';
import { repeatableFlags } from '../../../runner/cli/invocation.ts';
import { resolveLimit } from '../../../runner/cli/limit.ts';
import { loadInventory } from '../../../runner/inventory/load.ts';
import { toJson } from '../../../runner/source/value.ts';
import { folderWith } from '../inventory/files.ts';

test.each([
  ['a=1 b="x: y"', { a: '1', b: 'x: y' }],
  ['{"a": 1}', { a: 1 }],
  ['a: [yes]', { a: [true] }],
  ['', {}],
])('-e %j sets %j', (text, vars) => expect(toJson(parseExtraVars(text))).toEqual(vars));

test.each(['vars.yml', 'password=two hunter2', '[1]'])('-e %j is refused', (text) => {
  expect(() => parseExtraVars(text)).toThrow('-e takes name=value pairs, a YAML or JSON mapping, or @FILE.');
});

test('a remedy repeats the inventory, the login and become, but not the limit or the mode', () => {
  const flags = { inventory: ['a', 'b'], user: 'ops', privateKey: 'id', askBecomePass: true, limit: 'x', check: true };
  expect(repeatableFlags(flags).join(' ')).toBe('-i a -i b -u ops --private-key id -K');
});

test.each([
  ['k3s_state=uninstalled a=1 k3s_confirm=destroy', ['a=1']],
  ['k3s_token=hunter2 ansible_become_pass=hunter2', ['k3s_token=...', 'ansible_become_pass=...']],
  ['proxy=http://me:hunter2@host', ['proxy=...']],
  ['{k3s_handoff: auto, k3s_server: {token: hunter2, n: 1}}', ['{"k3s_server":{"token":"...","n":1}}']],
  ['{k3s_handoff: auto}', []],
  ['@vars.yml', ['@vars.yml']],
])('-e %s is repeated as %j', (text, words) => {
  expect(repeatableFlags({ extraVars: [text] })).toEqual(words.flatMap((word) => ['-e', word]));
});

test.each(['a="x y"', `a='it"s'`, 'a=c:\\\\n', `a="{{ b['c d'] }} e"`, 'a={{ b["c"] }}'])(
  '-e %s means the same when it is repeated',
  (text) => expect(parseExtraVars(repeatableFlags({ extraVars: [text] })[1])).toEqual(parseExtraVars(text)),
);

const inventory = loadInventory(['tick,trick,track']);

test('--limit reads hosts from a file', () => {
  const file = join(folderWith({ hosts: '\ufefftick\r\n\r\n# spare\r\ntrick' }), 'hosts');
  expect(resolveLimit(`@${file},track`, inventory)).toBe('tick,trick,track');
});

test.each([
  ['', /is empty/, /write "all"/],
  [' , ', /is empty/, /write "all"/],
  [':', /leaves no host/, /--list-hosts/],
  ['tick,trak', /"trak"/, /Did you mean "track"/],
  ['all:!tik', /"tik"/, /Did you mean "tick"/],
  ['tick:&trick', /leaves no host/, /--list-hosts/],
])('--limit %j is refused', (limit, message, remedy) => {
  expect(() => resolveLimit(limit, inventory)).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), remedy: expect.stringMatching(remedy) }),
  );
});
