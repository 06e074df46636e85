import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { messageLines } from '../../../runner/report/messages.ts';
import { load, play, run } from './harness.ts';

const brief = ({ position, message }) => `${basename(position.file)}:${position.line} ${message}`;

test('all that Baton lacks is in one report, with positions', async () => {
  const files = {
    hosts: 'a ansible_connection=local\nw ansible_connection=winrm',
    'library/kube.py': '',
    'roles/r/filter_plugins/mine.py': '',
    'roles/r/tasks/main.yml': '- debug: msg={{ 1 | mine }}\n- { openbsd_pkg: , when: false }',
    'site.yml': `
      - hosts: all
        strategy: debug
        roles: [r, nowhere]
        tasks:
          - kube:
          - ansible.windows.win_ping:
          - { ping: , connection: docker }
          - include_tasks: missing.yml`,
  };
  const error = await load(files).catch((thrown) => thrown);
  expect(error.message).toBe('8 things keep the run from starting. No host has been touched.');
  expect(error.findings.map(brief)).toEqual(
    [
      'site.yml:2 Baton does not support the strategy "debug".',
      'main.yml:1 ',
      'site.yml:3 Cannot find the role "nowhere".',
      'site.yml:5 Baton cannot run the module "kube", which is in',
      'site.yml:6 "ansible.windows.win_ping" is a module for Windows',
      'site.yml:7 Baton does not support the connection "docker".',
      'site.yml:8 Cannot find "missing.yml".',
      'hosts:2 Baton does not support the connection "winrm".',
      'kube.py:1 warning: This module is written in Python.',
      'mine.py:1 warning: This filter plugin is written in Python.',
      'main.yml:2 warning: Baton has no module "openbsd_pkg". The task fails if it is reached.',
    ].map((start) => expect.stringContaining(start)),
  );
  expect(messageLines({ type: 'error', problem: error })[1]).toMatch(/^ {2}\S*site\.yml:2:\d+: Baton does not support/);
});

test('warnings alone are one report too, and the run goes on', async () => {
  const { code, events } = await run(play('- { pkgng: , when: false }\n- { pkg5: , when: false }'));
  expect(code).toBe(0);
  expect(events.filter(({ type }) => type === 'warning')).toEqual([events[0]]);
  expect(events[0].findings.map(({ position }) => position.line)).toEqual([5, 6]);
});

test.each([
  ['in a rescue', play('- { block: [debug: ], rescue: [pkgng: ] }'), {}],
  ['in a handler', play('- debug:', 'handlers: [{ name: h, pkgng: }]'), {}],
  ['in a loop that may be empty', play('- { pkgng: , loop: "{{ [] }}" }'), {}],
  ['tagged never', play('- { pkgng: , tags: never }'), {}],
  ['in an include that tags leave out', play('- { include_tasks: x.yml, tags: t }'), { skipTags: ['t'] }],
  ['in a play that the limit leaves out', `${play('- debug:')}- { hosts: db, tasks: [pkgng: ] }`, { limit: 'a' }],
])('a task %s is only warned of', async (_where, site, options) => {
  const { code, ofType } = await run({ 'site.yml': site, 'x.yml': '- pkgng:' }, options);
  expect([code, ofType('warning').length]).toEqual([0, 1]);
});

test('a file that only running can name is checked before any of its tasks runs', async () => {
  const files = { 'site.yml': play(`- include_tasks: "{{ 'x' }}.yml"`), 'x.yml': '- debug:\n- pkgng:' };
  expect(await run(files, { limit: 'a' })).toMatchObject({ said: '', problems: ['Baton has no module "pkgng".'] });
});

test.each(['add_host: name=x', 'include_tasks: x.yml, for_hosts: [a]'])(
  'the free strategy refuses {%s}',
  async (task) => {
    const files = { 'site.yml': play(`- { ${task} }`, 'strategy: mitogen_free'), 'x.yml': '' };
    await expect(load(files)).rejects.toThrow('needs the linear strategy');
  },
);
