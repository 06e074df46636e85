import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, afterEach, beforeEach, expect } from 'vitest';
import { Connections } from '../../../runner/connection/connections.ts';
import { sh } from '../../../runner/connection/script.ts';
import { catalogue } from '../../../runner/modules/catalogue.ts';
import { perform } from '../../../runner/modules/perform.ts';
import { normalise } from '../../../runner/source/schema.ts';
import { fromJson } from '../../../runner/source/value.ts';

export const withDefaults = (name, args) => normalise(`modules/${name}`, fromJson(args), name);

export function context({ vars = {}, ...more } = {}) {
  const variables = fromJson(vars);
  return {
    vars: { lookup: (name) => variables.get(name), names: () => variables.keys() },
    position: { file: 'play.yml', line: 1, column: 1 },
    ...{ check: false, diff: false, verbosity: 0, signal: new AbortController().signal },
    ...{ progress() {}, warn() {}, keepSecret() {} },
    ...more,
  };
}

/** Modules as the engine runs them, with their schemas. `look` returns all that a task could have changed. */
export function modulesOn(base, look) {
  const run = async (name, args, more = {}) => {
    const outcome = await perform(await catalogue[name](), withDefaults(name, args), context({ ...base(), ...more }));
    return { ...outcome, did: outcome.steps.map(({ summary }) => summary) };
  };

  /** Check mode writes nothing and lists what the real run then does, and a second run does nothing. */
  const converge = async (name, args, more = {}) => {
    const before = await look();
    const planned = await run(name, args, { ...more, check: true });
    expect(await look()).toEqual(before);
    const first = await run(name, args, more);
    expect(first.failure).toBeUndefined();
    expect(first.did).not.toEqual([]);
    expect(planned.did).toEqual(first.did);
    for (const check of [true, false]) {
      const again = await run(name, args, { ...more, check });
      expect([again.did, again.failure]).toEqual([[], undefined]);
    }
    return first;
  };
  return { run, converge };
}

/** The local transport, with an empty working folder for each test and umask 022. */
export function localHost() {
  const connections = new Connections({ warn() {} });
  const local = connections.shell({ name: 'here', transport: 'local', address: 'localhost' });
  let folder;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'modules-'));
  });
  afterEach(() => rmSync(folder, { recursive: true }));
  afterAll(() => connections.close());

  const at = (name) => resolve(folder, name) + (name.endsWith('/') ? '/' : '');
  const shellWith = (settings = []) => ({
    run: (request) => {
      const environment = [`HOME=${folder}`, 'no_proxy=*', ...settings];
      return local.run({ ...request, script: sh`cd ${folder}; umask 022; export ${environment}; ${request.script}` });
    },
  });
  const describe = (path) => {
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(path)}`;
    return stats.isDirectory() ? `${mode}/` : `${mode} ${readFileSync(path, 'latin1')}`;
  };
  const walk = (name) =>
    readdirSync(at(name), { withFileTypes: true }).flatMap((entry) => {
      const path = join(name, entry.name);
      return [[path, describe(at(path))], ...(entry.isDirectory() ? walk(path) : [])];
    });
  const tree = () => Object.fromEntries(walk('.'));
  const write = (name, content, mode = 0o644) => {
    mkdirSync(dirname(at(name)), { recursive: true, mode: 0o755 });
    writeFileSync(at(name), content, { mode });
  };
  const base = () => ({ shell: shellWith(), findFile: (_kind, name) => at(name) });
  return { ...modulesOn(base, tree), at, tree, write, shellWith };
}
