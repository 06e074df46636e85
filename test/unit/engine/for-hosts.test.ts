import { expect, test } from 'vitest';
import { UnreachableError } from '../../../runner/source/errors.ts';
import { play, run, standInForFail } from './harness.ts';

const TWO = '- debug: msg=1\n- debug: msg=2';
const BREAKS_ON_B = `- { fail: {}, when: inventory_hostname == 'b' }\n- debug: msg=inner`;
const nested = (keywords) => `- { include_tasks: inner.yml, ${keywords} }`;
const AFTER = '\n- debug: msg=after';

test.each([
  { rule: 'keeps the order given', tasks: nested('for_hosts: [c, a]'), said: 'c:1 a:1 c:2 a:2' },
  { rule: 'runs batches', tasks: nested('for_hosts: [c, a], serial: 1'), said: 'c:1 c:2 a:1 a:2' },
  { rule: 'leaves the limit', tasks: nested('for_hosts: [c]') + AFTER, limit: 'a', said: 'c:1 c:2 a:after' },
  {
    rule: 'is evaluated for the first host',
    tasks: nested('for_hosts: "{{ [inventory_hostname] }}"'),
    said: 'a:1 a:2',
  },
  { rule: 'judges when once', tasks: nested(`for_hosts: [c], when: inventory_hostname == 'a'`), said: 'c:1 c:2' },
  { rule: 'is skipped whole', tasks: nested(`for_hosts: [c], when: inventory_hostname == 'c'`), said: '' },
  { rule: 'is selected whole by a tag', tasks: nested('for_hosts: [c], tags: t'), tags: ['t'], said: 'c:1 c:2' },
  { rule: 'is skipped whole by a tag', tasks: nested('for_hosts: [c], tags: t'), skipTags: ['t'], said: '' },
  {
    rule: 'lets no tag skip a part',
    tasks: nested('for_hosts: [c]'),
    inner: '- { debug: msg=1, tags: t }',
    skipTags: ['t'],
    said: 'c:1',
  },
  {
    rule: "evaluates its vars for each host, beside the play's",
    tasks: nested('for_hosts: [b, c], vars: { me: "{{ inventory_hostname }}" }'),
    inner: '- debug: msg={{ me }}{{ played }}{{ group_names[0] }}',
    limit: 'a',
    said: 'b:b!web c:c!db',
  },
  {
    rule: 'shows its hosts what run_once registered',
    tasks: `- { command: echo hi, run_once: true, register: r }\n${nested('for_hosts: [c]')}`,
    inner: '- debug: msg={{ r.stdout }}',
    limit: 'a',
    said: 'c:hi',
  },
  {
    rule: "shows them this batch's result and not an earlier one",
    tasks: `- { set_fact: "by={{ inventory_hostname }}", run_once: true }\n${nested('for_hosts: [a]')}`,
    keywords: 'serial: 1',
    inner: '- debug: msg={{ by }}',
    said: 'a:a a:b a:c',
  },
  {
    rule: 'runs handlers at the end of each batch',
    tasks: nested('for_hosts: [b, c], serial: 1'),
    keywords: 'handlers: [{ name: h, debug: msg=h }]',
    inner: '- { debug: msg=1, changed_when: true, notify: h }',
    limit: 'a',
    said: 'b:1 b:h c:1 c:h',
  },
  {
    rule: 'ends the run at the first failure',
    tasks: nested('for_hosts: [a, b, c], serial: 1') + AFTER,
    inner: BREAKS_ON_B,
    said: 'a:inner',
    code: 2,
  },
  {
    rule: 'stops the whole batch, even for a host outside the limit',
    tasks: nested('for_hosts: [b, c]') + AFTER,
    inner: BREAKS_ON_B,
    limit: 'a',
    said: '',
    code: 2,
  },
  {
    rule: 'runs an enclosing always',
    tasks: `- { block: [${nested('for_hosts: [b]').slice(2)}], always: [debug: msg=always] }${AFTER}`,
    inner: BREAKS_ON_B,
    limit: 'a',
    said: 'a:always',
    code: 2,
  },
  {
    rule: 'can be rescued from outside',
    tasks: `- { block: [${nested('for_hosts: [b, c], serial: 1').slice(2)}], rescue: [debug: msg=rescue] }`,
    inner: BREAKS_ON_B,
    limit: 'a',
    said: 'a:rescue a:later',
  },
  {
    rule: 'goes on after a failure that is rescued inside',
    tasks: nested('for_hosts: [b, c]'),
    inner: `- { block: [{ fail: {}, when: inventory_hostname == 'b' }], rescue: [debug: msg=rescue] }\n- debug: msg=1`,
    limit: 'a',
    said: 'b:rescue b:1 c:1 a:later',
  },
  { rule: 'refuses a stranger', tasks: nested('for_hosts: [a, nobody]') + AFTER, said: '', code: 2 },
  { rule: 'refuses text', tasks: nested('for_hosts: "{{ inventory_hostname }}"') + AFTER, said: '', code: 2 },
])('for_hosts $rule', async ({ rule, tasks, inner = TWO, keywords = '', said, code = 0, ...options }) => {
  const later = code !== 0 || said.endsWith('later') ? play('- debug: msg=later') : '';
  const site = play(tasks, `vars: { played: "!" }\n${keywords}`) + later;
  expect(await run({ 'site.yml': site, 'inner.yml': inner }, options), rule).toMatchObject({ said, code });
});

test('an empty list prints nothing', async () => {
  const { events } = await run({ 'site.yml': play(nested('for_hosts: []')), 'inner.yml': TWO });
  expect(events.map(({ type }) => type)).toEqual(['play', 'recap']);
});

function deadHost(name) {
  standInForFail({
    async probe(_args, { host }) {
      if (host === name) throw new UnreachableError('No route.', { remedy: 'Switch it on.' });
    },
  });
}

test('a host that was dropped as unreachable takes part', async () => {
  deadHost('b');
  const site = play(`- fail:\n${nested('for_hosts: [b]')}${AFTER}`);
  const { said, code, reports } = await run({ 'site.yml': site, 'inner.yml': TWO });
  expect([said, code]).toEqual(['b:1 b:2 a:after c:after', 4]);
  expect(reports[1]).toMatchObject({ status: 'unreachable', problem: { remedy: 'Switch it on.' } });
});

test('an unreachable host ends the run once the task is done on the others', async () => {
  deadHost('b');
  const site = play(nested('for_hosts: [b, c]') + AFTER);
  const { said, code, tallies } = await run({ 'site.yml': site, 'inner.yml': `- fail:\n${TWO}` }, { limit: 'a' });
  expect([said, code]).toEqual(['', 4]);
  expect(tallies).toMatchObject({ b: { unreachable: 1 }, c: { ok: 1 } });
});

test('ignore_unreachable keeps the host', async () => {
  deadHost('a');
  const site = play(`- { fail: {}, ignore_unreachable: true, register: r }\n- debug: msg={{ r.unreachable }}`);
  expect(await run(site, { limit: 'a' })).toMatchObject({ said: 'a:true', code: 0 });
});
