import { dirname } from 'node:path';
import type { ClusterStatus } from '../cluster/status/model.ts';
import type { Problem, RunEvent } from '../engine/events.ts';
import { loadPlaybooks } from '../engine/load.ts';
import { ExitCode } from '../engine/options.ts';
import { runPlaybooks } from '../engine/run.ts';
import { resolvePlaybookPath } from '../playbook/load.ts';
import { messageLines } from '../report/messages.ts';
import { Screen } from '../report/screen.ts';
import { statusJson, statusLines } from '../report/status.ts';
import { InputError } from '../source/errors.ts';
import { shippedPath } from '../source/shipped.ts';
import { begin, inventorySources, NAME_AN_INVENTORY } from './begin.ts';
import { readPasswords } from './passwords.ts';
import { setUp } from './set-up.ts';
import type { StatusFlags } from './status.ts';

/** With nothing to finish, Ctrl-C simply ends it. */
export async function status(flags: StatusFlags): Promise<ExitCode> {
  const screen = new Screen(process.stdout, process.stderr);
  const configFile = begin(screen);
  if (inventorySources(flags).length === 0) throw new InputError('No inventory was given.', NAME_AN_INVENTORY);
  let found: ClusterStatus | undefined;
  let failure: Problem | undefined;
  function emit(event: RunEvent): void {
    if (event.type === 'warning' || event.type === 'notice') screen.print(messageLines(event), screen.stderr);
    if ('problem' in event) failure ??= event.problem;
    if (event.type !== 'result') return;
    found ??= event.reports[0]?.result.status as ClusterStatus | undefined;
    failure ??= event.reports[0]?.problem;
  }

  // The variables are those that site.yml would see. The play is always Baton's own, since a user's could write.
  const playbook = 'playbooks/site.yml';
  const subject = { playbook, folder: dirname(resolvePlaybookPath(playbook)), configFile };
  const { inventory, options: given } = await setUp(subject, flags, screen, new AbortController().signal);
  // The report is the result of one task on all hosts, which no setting may leave out, split or hide.
  const options = { ...given, tags: [], skipTags: [], strategy: 'linear', noLog: false };
  const playbooks = await loadPlaybooks([shippedPath('playbooks/status.yml')], options, emit);
  const passwords = await readPasswords(flags, options.ask);
  await runPlaybooks(playbooks, inventory, { ...options, ...passwords }, emit);

  if (!found) {
    const remedy = 'Check the inventory, --limit and k3s_cluster_group.';
    throw new InputError(failure?.message ?? 'No host of a cluster was selected.', failure ?? { remedy });
  }
  screen.print(flags.json ? [statusJson(found)] : statusLines(found, process.stdout.columns));
  return found.healthy ? ExitCode.done : ExitCode.failed;
}
