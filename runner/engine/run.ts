import { setMaxListeners } from 'node:events';
import type { Inventory } from '../inventory/inventory.ts';
import type { Playbook } from '../playbook/tree.ts';
import { BatonError, InputError, type Position, RefusedError, UnreachableError } from '../source/errors.ts';
import { finishBackground } from './async.ts';
import type { RunEvent } from './events.ts';
import { keepPasswords } from './login.ts';
import { ExitCode, type RunOptions } from './options.ts';
import { runPlay } from './play.ts';
import { askPrompts, checkPrompts } from './prompts.ts';
import { stintsOf } from './start-at.ts';
import { Run } from './state.ts';
import { checkTargets, targetOf } from './targets.ts';
import { problemOf, wasInterrupted } from './verdict.ts';

function exitCodeOf({ options, ending, unreachable, failed }: Run): ExitCode {
  if (options.signal.aborted) return ExitCode.interrupted;
  if (ending?.error instanceof InputError) return ExitCode.badInput;
  if (ending?.error instanceof RefusedError) return ExitCode.refused;
  if (ending?.error instanceof UnreachableError || unreachable.size > 0) return ExitCode.unreachable;
  return ending || failed.size > 0 ? ExitCode.failed : ExitCode.done;
}

/** Every outcome that Baton foresaw is told through events and the exit code. Only a fault in Baton is thrown. */
export async function runPlaybooks(
  playbooks: readonly Playbook[],
  inventory: Inventory,
  options: RunOptions,
  emit: (event: RunEvent) => void,
): Promise<ExitCode> {
  const run = new Run(inventory, options, emit);
  // Every host that waits listens to it.
  setMaxListeners(0, options.signal);
  keepPasswords(run);
  let started = false;
  try {
    const warn = (text: string, position?: Position) => run.emit({ type: 'warning', text, position });
    const stints = await stintsOf(
      playbooks.flatMap(({ plays }) => plays),
      options,
    );
    const plays = stints.map(({ play }) => play);
    checkPrompts(plays, run);
    checkTargets(plays, run, warn);
    started = true;
    for (const { play, sections } of stints) {
      if (run.stopped || !(await runPlay(targetOf(play, run, await askPrompts(play, run), warn), sections, run))) break;
    }
    await finishBackground(run);
  } catch (error) {
    if (!wasInterrupted(error, run)) run.stop(error);
  }
  await run.connections.close();

  if (run.ending) {
    const { error } = run.ending;
    if (!(error instanceof BatonError)) throw error;
    run.emit({ type: error instanceof RefusedError ? 'refusal' : 'error', problem: problemOf(error) });
  }
  if (options.signal.aborted)
    run.emit({ type: 'warning', text: 'Stopped between two steps. Run the same command again to finish.' });
  const tallies = Object.fromEntries([...run.tallies].sort(([a], [b]) => (a < b ? -1 : 1)));
  if (started) run.emit({ type: 'recap', tallies });
  return exitCodeOf(run);
}
