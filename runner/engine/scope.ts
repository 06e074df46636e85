import { asLayer, type Layer, layered, merging } from '../playbook/layers.ts';
import { MissingError } from '../playbook/site.ts';
import type { Play } from '../playbook/tree.ts';
import { findVarsFile } from '../playbook/vars-file.ts';
import { InputError, type Position } from '../source/errors.ts';
import { LazyDict, type Raw, type RawDict, type Scalar } from '../source/value.ts';
import { loadVariables } from '../source/yaml.ts';
import { HOST_PATTERNS, hostVariables, resolve, toText, UndefinedError } from '../template/index.ts';
import type { Scope } from '../template/scope.ts';
import { factLayer } from './facts.ts';
import { fallbacks, hostMagic, runVariables, taskMagic } from './magic.ts';
import type { Place, Run } from './state.ts';

const stacked = ({ options }: Run, layers: readonly Layer[]) => (options.mergeHashes ? merging : layered)(layers);

/** These are not among the names, or listing one host's variables would list every host's. */
function otherHosts(run: Run, play: Play): Layer {
  const { inventory } = run;
  const variablesOf = (host: Scalar) =>
    typeof host === 'string' && inventory.has(host) ? hostVariables(hostScope(run, play, host)) : undefined;
  const get = (name: string) => {
    if (name === 'hostvars') return new LazyDict(() => inventory.hosts, variablesOf);
    return name === HOST_PATTERNS
      ? new LazyDict(
          () => [],
          (pattern) => inventory.match(String(pattern)).hosts,
        )
      : undefined;
  };
  return { get, keys: () => [] };
}

const aboveAll = (run: Run, play: Play) => [runVariables(run, play), otherHosts(run, play), run.options.extraVars];

/** What `hostvars` shows of a host: nothing of the play's or a role's. */
function hostScope(run: Run, play: Play, host: string): Scope {
  const { variables, included } = run.host(host);
  const own = [variables, included, factLayer(run, host), ...run.inventoryOf(host)];
  return stacked(run, [hostMagic(run.inventory, host), ...aboveAll(run, play), ...own]);
}

/** What a play's own keywords see, which belong to no host. */
export function playScope(run: Run, play: Play, answers: RawDict): Scope {
  const files = play.varsFiles.filter((file) => file instanceof Map);
  return stacked(run, [...aboveAll(run, play), ...files, answers, play.vars]);
}

/** Ansible's precedence, highest first. */
function ladder(place: Place, host: string, position: Position, varsFiles: readonly Layer[]): Layer[] {
  const { run, frame, batch } = place;
  const { play, answers } = batch.target;
  const state = run.host(host);
  const set = [
    taskMagic(place, position),
    hostMagic(run.inventory, host),
    ...aboveAll(run, play),
    ...frame.includeVars,
    ...frame.roleParameters,
    state.variables,
    state.included,
    ...frame.taskVars,
    ...frame.roleVars,
    batch.exposed.vars,
    ...varsFiles,
    answers,
    play.vars,
    factLayer(run, host),
    ...run.inventoryOf(host),
    ...frame.roleDefaults,
    batch.exposed.defaults,
  ];
  return [...set, fallbacks(place, host, layered(set))];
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
  return stacked(place.run, ladder(place, host, position, varsFilesOf(place, host)));
}

export function withVariables(variables: Layer, scope: Scope): Scope {
  return layered([variables, asLayer(scope)]);
}
