import { pathToFileURL } from 'node:url';
import { lines, Script, sh } from '../../connection/script.ts';
import { addSchema } from '../../source/compiled.ts';
import { BatonError, InputError, type Position, TaskError } from '../../source/errors.ts';
import type { Module, ShellModule } from '../module.ts';
import type { Definition, Module as OwnModule, Request } from './types.d.ts';

const SHAPE =
  'Write: export default ({ sh }) => ({ async probe(args, task) {}, decide: (args, state) => ({ steps: [] }) }).';

const loaded = new Map<string, Promise<Module>>();

/** The line of the module's own file at which an error arose. */
function positionIn(file: string, error: unknown): Position {
  const stack = String((error as Error)?.stack);
  const after = stack.split(pathToFileURL(file).href)[1] ?? stack.split(file)[1] ?? '';
  const [, line = 1, column = 1] = /^:(\d+)(?::(\d+))?/.exec(after) ?? [];
  return { file, line: Number(line), column: Number(column) };
}

/** Text in place of a script would have reached the shell without quoting. */
function checked<R extends Request>(request: R): R {
  if (request?.script instanceof Script) return request;
  throw new TypeError('a script must be made with sh`...`');
}

/** A fault in a user's module fails its task, and is no fault in Baton. */
function guarded(own: OwnModule, file: string): ShellModule<never, unknown> {
  const blame = (error: unknown): never => {
    if (error instanceof BatonError || (error as Error)?.name === 'AbortError') throw error;
    throw new TaskError(`The module failed: ${(error as Error)?.message ?? error}`, {
      position: positionIn(file, error),
    });
  };
  const guard = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      return blame(error);
    }
  };
  const module: ShellModule<never, unknown> = {
    async probe(args, task) {
      const shell = { run: (request: Request) => task.shell.run(checked(request)) };
      return Promise.resolve(guard(() => own.probe(args, { ...task, shell }))).catch(blame);
    },
    decide: (args, state) =>
      guard(() => {
        const decision = own.decide(args, state);
        if (!Array.isArray(decision?.steps) || decision.steps.some((step) => typeof step?.summary !== 'string')) {
          throw new TypeError('decide must return { steps: [...] } at once, and each step needs a summary');
        }
        return { ...decision, steps: decision.steps.map(checked) };
      }),
  };
  if (own.conclude) module.conclude = (args, state, replies) => guard(() => own.conclude?.(args, state, replies) ?? {});
  return module;
}

async function load(file: string): Promise<Module> {
  try {
    const { default: define } = (await import(pathToFileURL(file).href)) as { default?: Definition };
    const own = typeof define === 'function' ? define({ sh, lines }) : undefined;
    if (typeof own?.probe !== 'function' || typeof own.decide !== 'function') {
      throw new InputError('its default export must be a function that returns probe and decide.', { remedy: SHAPE });
    }
    await addSchema(file, { type: 'object', ...own.schema });
    return guarded(own, file);
  } catch (error) {
    const { message, remedy } = error as BatonError;
    throw new InputError(`Cannot load this module: ${message}`, { position: positionIn(file, error), remedy });
  }
}

/** Its schema is then known under the file's path. */
export function loadOwnModule(file: string): Promise<Module> {
  const module = loaded.get(file) ?? load(file);
  loaded.set(file, module);
  return module;
}
