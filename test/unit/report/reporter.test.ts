import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createReporter } from '../../../runner/report/reporter.ts';
import { Screen } from '../../../runner/report/screen.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const position = { file: 'site.yml', line: 7, column: 3 };
const task = (...hosts) => ({ type: 'task', name: 'Work', hosts, handler: false, position });
const result = (host, status, report = {}, rest = {}) => ({
  type: 'result',
  host,
  status,
  ignored: false,
  reports: [{ status, steps: [], diffs: [], result: {}, ...report }],
  ...rest,
});
const progress = (host, text) => ({ type: 'progress', host, text });

/** Plays the events; a number lets that many milliseconds pass. The spinner is replaced by what it would show. */
async function shown(events, options = {}) {
  let text = '';
  const sink = { write: (more) => (text += more) };
  const screen = new Screen(sink, sink);
  let activity;
  screen.spin = (current) => (activity = current());
  const reporter = await createReporter(screen, { live: false, verbosity: 0, diff: false, ...options });
  for (const event of events) typeof event === 'number' ? vi.advanceTimersByTime(event) : reporter.emit(event);
  await reporter.close();
  return { lines: text.replace(/ \*+$/gm, '').split('\n').filter(Boolean), activity };
}

const diffs = [{ path: '/etc/a', before: 'x\ny\n', after: 'x\nz\n' }];
const failure = {
  problem: { message: 'It exited with 1.', remedy: 'Run:\n  mend it', position },
  result: { stderr: 'no such unit\n' },
};

test.each([
  {
    what: 'each step has its own line',
    events: [task('a', 'b'), result('a', 'skipped'), result('b', 'changed', { steps: ['write x', 'start y'], diffs })],
    lines: ['TASK [Work]', 'skipping: [a]', 'changed: [b]', '    - write x', '    - start y'],
  },
  { what: 'a task that is skipped everywhere is left out', events: [task('a'), result('a', 'skipped')], lines: [] },
  {
    what: '-v shows skipped tasks and results',
    options: { verbosity: 1 },
    events: [task('a'), result('a', 'skipped', { result: { why: 'when' } })],
    lines: ['TASK [Work]', 'skipping: [a]', '    => {"why":"when"}'],
  },
  {
    what: '--diff shows a unified diff',
    options: { diff: true },
    events: [task('a'), result('a', 'changed', { diffs })],
    lines: ['TASK [Work]', 'changed: [a]'].concat(
      ['--- before: /etc/a', '+++ after: /etc/a', '@@ -1,2 +1,2 @@', ' x', '-y', '+z'].map((line) => `    ${line}`),
    ),
  },
  {
    what: 'a failure has its message, stderr, position and remedy',
    events: [task('a'), result('a', 'failed', { ...failure, item: 'x' }, { delegate: 'b', ignored: true })],
    lines: ['TASK [Work]', 'failed: [a -> b] => (item=x) (ignored)'].concat(
      ['It exited with 1.', 'stderr:', '  no such unit', 'in site.yml:7:3', 'Run:', '  mend it'].map((l) => `    ${l}`),
    ),
  },
  {
    what: 'control characters are spelt out',
    events: [task('a'), result('a', 'ok', { item: 'x\ny', show: '\x1b[2J\x9b\u202e\rx\r\ny' })],
    lines: ['TASK [Work]', 'ok: [a] => (item=x\\x0ay)', '    \\x1b[2J\\x9b\\u202e\\x0dx', '    y'],
  },
  {
    what: 'progress is thinned out, and its last text is not lost',
    events: [task('a'), progress('a', 'one'), 500, progress('a', 'two'), 500, progress('a', 'three'), 9000],
    lines: ['TASK [Work]', 'waiting: [a] one', 'waiting: [a] three'],
  },
  {
    what: 'a slow task is never silent',
    events: [task('a', 'b'), 4000, result('a', 'ok'), 31_000],
    lines: ['TASK [Work]', 'running: [a, b] for 3s', 'ok: [a]', 'running: [b] for 34s'],
  },
  {
    what: 'a refusal keeps its lines',
    events: [{ type: 'refusal', problem: { message: 'No.\nReally.', remedy: `Run:\n  baton ${'x'.repeat(99)}` } }],
    lines: ['REFUSED', '  No.', '  Really.', '  Run:', `    baton ${'x'.repeat(99)}`],
  },
  {
    what: "the recap has Ansible's form",
    events: [
      {
        type: 'recap',
        tallies: { tick: { ok: 3, changed: 0, unreachable: 0, failed: 0, skipped: 1, rescued: 0, ignored: 0 } },
      },
    ],
    lines: ['PLAY RECAP', 'tick : ok=3 changed=0 unreachable=0 failed=0 skipped=1 rescued=0 ignored=0'],
  },
  {
    what: 'on a terminal, hosts that did the same are listed together',
    options: { live: true },
    events: [task('a', 'b', 'c'), ...['c', 'a'].map((h) => result(h, 'changed', { steps: ['go'] })), result('b', 'ok')],
    lines: ['● Work (2 changed, 1 ok)', '  changed: [a, c]', '      - go'],
  },
  {
    what: 'on a terminal, an ignored failure is not counted as failed',
    options: { live: true },
    events: [task('a'), result('a', 'failed', { problem: { message: 'No.' } }, { ignored: true })],
    lines: ['! Work (1 ignored)', '  failed: [a] (ignored)', '      No.'],
  },
])('$what', async ({ events, options, lines }) => expect((await shown(events, options)).lines).toEqual(lines));

test('the spinner says who waits for what and for how long, and folds many hosts', async () => {
  const hosts = [...'abcdefghijklmnop'];
  const waits = hosts.slice(6).map((host) => progress(host, `port ${host}`));
  const { activity } = await shown([task(...hosts), result('a', 'failed'), 2000, ...waits, 3000], { live: true });
  expect(activity.title).toBe('Work 1/16 hosts, 5s');
  expect(activity.rows.slice(0, 3)).toEqual(['a: failed', 'b, c, d and 2 more (5s): running', 'g (3s): port g']);
  expect(activity.rows.slice(8)).toEqual(['and 4 more']);
});

test('what is printed during a prompt comes after it', async () => {
  const written = [];
  const sink = { write: (text) => written.push(text) };
  const screen = new Screen(sink, sink);
  const asked = screen.alone(async () => written.push(await Promise.resolve('prompt')));
  screen.print(['line']);
  await Promise.all([asked, screen.alone(() => {})]);
  expect(written).toEqual(['prompt', 'line\n']);
});

test('tasks that run side by side each keep their heading', async () => {
  const lane = (host, name) => ({ ...task(host), name, lane: host });
  const end = (host) => ({ type: 'task-end', lane: host });
  const { lines } = await shown([
    ...[lane('a', 'One'), lane('b', 'One'), lane('c', 'One'), result('b', 'ok'), end('b'), result('c', 'ok'), end('c')],
    ...[lane('b', 'Two'), result('b', 'ok', { included: 'x.yml' }), end('b'), result('a', 'ok'), end('a')],
  ]);
  expect(lines).toEqual([
    'TASK [One]',
    'ok: [b]',
    'ok: [c]',
    'TASK [Two]',
    'included: [b] x.yml',
    'TASK [One]',
    'ok: [a]',
  ]);
});
