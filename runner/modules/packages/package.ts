import { lines, sh } from '../../connection/script.ts';
import { InputError, TaskError } from '../../source/errors.ts';
import { normalise, schemaOf } from '../../source/schema.ts';
import { fromJson, type JsonObject, type RawDict } from '../../source/value.ts';
import { FIND_PACKAGE_MANAGER } from '../facts/gather.ts';
import { apkManager } from './apk.ts';
import { aptManager } from './apt/apt.ts';
import { type Manager, plannedBy, query, queryScript, rehearse } from './manager.ts';
import { pacmanManager } from './pacman.ts';
import { dnfManager } from './rpm/dnf.ts';
import { zypperManager } from './rpm/zypper.ts';

interface Args extends JsonObject {
  use: string;
}

/** By the name of their schemas, each with the values of `pkg_mgr` that it serves. */
const MANAGERS: Record<string, { manager: Manager<never>; serves: string[] }> = {
  apt: { manager: aptManager, serves: ['apt'] },
  dnf: { manager: dnfManager, serves: ['dnf', 'dnf5', 'yum'] },
  zypper: { manager: zypperManager, serves: ['zypper'] },
  apk: { manager: apkManager, serves: ['apk'] },
  pacman: { manager: pacmanManager, serves: ['pacman'] },
};

/** A few options are taken for every manager, so that one task serves all hosts. */
function optionsFor(name: string, { use: _, ...options }: Args): JsonObject {
  const has = (option: string) => option in (schemaOf(`modules/${name}`).properties ?? {});
  const { state, cache_valid_time, allow_downgrade } = options;
  const adapted: JsonObject = {
    ...(cache_valid_time && !has('cache_valid_time') && { update_cache: true }),
    ...(allow_downgrade && has('oldpackage') && { oldpackage: true }),
    ...options,
    state: { installed: 'present', removed: 'absent' }[String(state)] ?? state,
  };
  const isKept = ([option, value]: [string, unknown]) =>
    has(option) || !(/^(?:cache_valid_time|allow_downgrade)$/.test(option) || String(value) === '');
  return normalise(
    `modules/${name}`,
    fromJson(Object.fromEntries(Object.entries(adapted).filter(isKept))) as RawDict,
    name,
  );
}

/** Options that one manager refuses are no mistake unless the host turns out to have that one. */
function prepare(name: string, manager: Manager<never>, args: Args) {
  try {
    const options = optionsFor(name, args) as never;
    return { options, script: queryScript(manager, options) };
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** One request finds the manager and asks it. */
export const packageModule = plannedBy<Args>(async (args, task) => {
  const chosen = args.use === 'auto' ? task.vars.lookup('ansible_package_use') : args.use;
  const use = typeof chosen === 'string' && chosen !== 'auto' ? chosen.replace(/^.*\./, '') : undefined;
  const candidates = Object.entries(MANAGERS)
    .filter(([, { serves }]) => !use || serves.includes(use))
    .map(([name, entry]) => ({ ...entry, prepared: prepare(name, entry.manager, args) }));
  const cases = candidates.flatMap(({ serves, prepared }) =>
    prepared instanceof InputError ? [] : sh`case ${` ${serves.join(' ')} `} in *" $k "*) ${prepared.script};; esac`,
  );
  const script = lines([use ? sh`m=${use}` : FIND_PACKAGE_MANAGER, sh`k=$m; printf %s "$k"`, ...cases]);
  const { head, printed } = await query(script, task);
  const found = candidates.find(({ serves }) => serves.includes(head));
  if (!found) {
    throw new TaskError(
      use ? `Baton has no package manager "${use}".` : 'The host has none of apt, dnf, yum, zypper, apk and pacman.',
    );
  }
  if (found.prepared instanceof InputError) throw found.prepared;
  return rehearse(found.manager.plan(found.prepared.options, printed, task.check), task);
});
