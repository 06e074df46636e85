// What ansible-vault and ansible-inventory are asked. record.ts writes their answers to answers.json.

export const PASSWORD = 'pässword 1';

export const PLAIN = {
  empty: Buffer.alloc(0),
  'one block': Buffer.from('0123456789abcdef'),
  text: Buffer.from('naïve: "{{ x }}"\r\n'),
  'every byte': Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
};

const SCRIPT_OUTPUT = {
  cloud: { hosts: ['c2', 'c1'], vars: { region: 'north', ratio: 0.5 }, children: ['web'] },
  bare: ['c1'],
  _meta: { hostvars: { c1: { tags: { a: 1 }, raw: { __ansible_unsafe: '{{ no }}' } } } },
};

export const FILES = {
  password: `${PASSWORD}\n`,
  'inventory/1-hosts.ini': `lone z=1
[web]
w[01:03:2]
a:2222 list="[1, 'b']" yes=True
[db]
a
[empty]
[top:children]
web
db
empty
[top:vars]
k=1
ansible_group_priority=3
[all:vars]
name_server=192.0.2.53
`,
  'inventory/2/more.yml': 'db:\n  hosts:\n    s[a:b]: { mode: 0644, flag: no }\n  vars: { k: db }\n',
  'inventory/3-cloud': `#!/bin/sh\necho '${JSON.stringify(SCRIPT_OUTPUT)}'\n`,
  'inventory/notes.md': 'Not an inventory.',
  'inventory/group_vars/web.yml': 't: "{{ k }}"\nf: 1.0\ne: é\nl: [1, { b: 2, a: null }]\n',
  'inventory/host_vars/lone/main.yml': 'z: 2\n',
  'play/group_vars/all.yml': 'name_server: 192.0.2.54\n',
};

export const INVENTORY_FLAGS = [
  '--list',
  '--list --export',
  '--list --limit top:!db',
  '--list -i x,y:22 --playbook-dir play',
  '--graph',
  '--graph top --vars',
  '--host a',
  '--host a --yaml',
  '--list --yaml --limit db',
  '--list --yaml --export --limit db',
];
