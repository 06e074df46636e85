import { asLayer, type Layer, layered } from '../playbook/layers.ts';
import { MissingError } from '../playbook/site.ts';
import { findVarsFile } from '../playbook/vars-file.ts';
import { InputError, type Position } from '../source/errors.ts';
import { type Dict, LazyDict, type Raw, type RawDict } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { hostVariables, resolve, toText, UndefinedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { hostMagic, loginDefaults, runVariables, taskMagic } from './magic.ts';
import type { Place } from './state.ts';

const PREFIX = 'ansible_';

/** Each fact is both `ansible_facts.x` and `ansible_x`. */
function factLayer(facts: Dict): Layer {
  return {
    get(name) {
      if (!name.startsWith(PREFIX)) return undefined;
      if (name === 'ansible_facts') return facts;
      return facts.has(name) ? facts.get(name) : facts.get(name.slice(PREFIX.length));
    },
    keys: () => [
      'ansible_facts',
      ...Array.from(facts.keys(), (key) => (String(key).startsWith(PREFIX) ? key : PREFIX + key)),
    ],
  };
}

/** It is not among the names, or listing one host's variables would list every host's. */
function hostvarsLayer(place: Place): Layer {
  const { inventory } = place.run;
  const hostvars = () =>
    new LazyDict(
      () => inventory.hosts,
      (host) => (typeof host === 'string' && inventory.has(host) ? hostVariables(hostScope(place, host)) : undefined),
    );
  return { get: (name) => (name === 'hostvars' ? hostvars() : undefined), keys: () => [] };
}

function aboveAll(place: Place, host: string): Layer[] {
  const { inventory, options } = place.run;
  const magic = [hostMagic(inventory, host), runVariables(inventory, options, place.batch.target.play)];
  return [...magic, hostvarsLayer(place), options.extraVars];
}

/** What `hostvars` shows of a host: nothing of the play's or a role's. */
function hostScope(place: Place, host: string): Scope {
  const { variables, included, facts, inventory } = place.run.host(host);
  return layered([...aboveAll(place, host), variables, included, factLayer(facts), ...inventory]);
}

/** Ansible's precedence, highest first. */
function ladder(place: Place, host: string, position: Position, varsFiles: readonly Layer[]): Layer[] {
  const { frame, batch } = place;
  const state = place.run.host(host);
  return [
    taskMagic(place, position),
    ...aboveAll(place, host),
    ...frame.includeVars,
    ...frame.roleParameters,
    state.variables,
    state.included,
    ...frame.taskVars,
    ...frame.roleVars,
    batch.exposed.vars,
    ...varsFiles,
    batch.target.play.vars,
    factLayer(state.facts),
    ...state.inventory,
    ...frame.roleDefaults,
    batch.exposed.defaults,
    loginDefaults(place, host),
  ];
}

/** A name may read facts, so until the host has some, the choice is provisional and may come to nothing. */
function varsFilesOf(place: Place, host: string): RawDict[] {
  const { play } = place.batch.target;
  if (play.varsFiles.every((file) => file instanceof Map)) return play.varsFiles;
  const known = place.batch.varsFiles.get(host);
  if (known) return known;
  const files: RawDict[] = [];
  const final = !play.gather || place.run.host(host).facts.size > 0;
  for (const entry of play.varsFiles.toReversed()) {
    try {
      files.unshift(entry instanceof Map ? entry : loadNamed(entry, place, host, files));
    } catch (error) {
      if (!(error instanceof UndefinedError || error instanceof MissingError)) throw error;
      // As an UndefinedError it could be caught by a `default` that was meant for something else.
      if (final) throw new InputError(error.message, error);
    }
  }
  if (final) place.batch.varsFiles.set(host, files);
  return files;
}

function loadNamed(names: Raw[], place: Place, host: string, earlier: RawDict[]): RawDict {
  const { folder, position } = place.batch.target.play;
  const scope = layered(ladder(place, host, position, earlier));
  const paths = names.map((name) => toText(resolve(name, scope)));
  return loadVariables(findVarsFile(paths, folder, position));
}

/** What a host sees at this place. */
export function scopeOf(place: Place, host: string, position: Position): Scope {
  return layered(ladder(place, host, position, varsFilesOf(place, host)));
}

export function withVariables(variables: Layer, scope: Scope): Scope {
  return layered([variables, asLayer(scope)]);
}
