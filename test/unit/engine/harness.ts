import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { loadPlaybooks } from '../../../runner/engine/load.ts';
import { runPlaybooks } from '../../../runner/engine/run.ts';
import { loadInventory } from '../../../runner/inventory/load.ts';
import { catalogue } from '../../../runner/modules/catalogue.ts';
import { fromJson } from '../../../runner/source/value.ts';

const THREE_LOCAL_HOSTS = '[web]\na\nb\n[db]\nc\n[all:vars]\nansible_connection=local\n';

function dedent(text) {
  const margin = /^\n*( *)/.exec(text)[1];
  return text.replace(/^\n/, '').replaceAll(new RegExp(`^${margin}`, 'gm'), '');
}

/** A folder with `site.yml`, an inventory of the local hosts a, b and c, and whatever else is given. */
export function project(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'baton-engine-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries({ hosts: THREE_LOCAL_HOSTS, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), dedent(text));
  }
  return folder;
}

/** A playbook of one play over all hosts, without facts. */
export const play = (tasks, keywords = '') =>
  `- hosts: all\n  gather_facts: false\n${indent(keywords, 2)}\n  tasks:\n${indent(tasks, 4)}\n`;

const indent = (text, width) => dedent(text).trimEnd().replaceAll(/^/gm, ' '.repeat(width));

export async function load(files, { extraVars = {}, ...overrides } = {}) {
  const folder = project(typeof files === 'string' ? { 'site.yml': files } : files);
  const options = {
    extraVars: fromJson(extraVars),
    check: false,
    diff: false,
    tags: [],
    skipTags: [],
    become: false,
    verbosity: 0,
    invocation: { playbook: 'site.yml', limit: overrides.limit, flags: [] },
    signal: new AbortController().signal,
    ...overrides,
  };
  const events = [];
  const inventory = loadInventory([join(folder, 'hosts')], folder);
  const playbooks = await loadPlaybooks([join(folder, 'site.yml')], options, (event) => events.push(event), inventory);
  return { folder, options, events, playbooks, inventory };
}

export async function run(files, { onEvent, ...overrides } = {}) {
  const { folder, options, events, playbooks, inventory } = await load(files, overrides);
  const code = await runPlaybooks(playbooks, inventory, { forks: 1, ...options }, (event) => {
    events.push(event);
    onEvent?.(event);
  });
  const ofType = (type) => events.filter((event) => event.type === type);
  const reports = ofType('result').flatMap(({ host, reports }) => reports.map((report) => ({ host, ...report })));
  return {
    code,
    folder,
    events,
    ofType,
    reports,
    /** What `debug` tasks showed, in order: "a:one b:one". */
    said: reports.flatMap(({ host, show }) => (show === undefined ? [] : `${host}:${show}`)).join(' '),
    problems: reports.flatMap(({ problem }) => problem?.message ?? []),
    tallies: ofType('recap')[0]?.tallies,
  };
}

/** Puts a stand-in in the place of the module `fail` for one test, to raise what no ordinary module raises. */
export function standInForFail(module) {
  const original = catalogue.fail;
  catalogue.fail = async () => ({ probe: async () => {}, decide: () => ({ steps: [] }), ...module });
  onTestFinished(() => {
    catalogue.fail = original;
  });
}
