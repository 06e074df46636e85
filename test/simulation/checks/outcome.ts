import { KUBECONFIG } from '../harness/inventory.ts';
import type { Run } from '../harness/run.ts';
import { violation } from '../harness/scene.ts';
import { isReadable } from '../model/network.ts';
import { checkGoal } from './goal.ts';
import { isChosen, listedHosts } from './truth.ts';

export const hasChanged = (run: Run) => run.writes.length > 0 || run.wroteKubeconfig;

/** It did all that it could, and says which hosts it could not reach. */
export const isDone = ({ exit, problems }: Run) =>
  exit === 0 || (exit === 4 && problems.every(({ position }) => position?.file.endsWith('unreachable.yml')));

/**
 * Some things show only after the first write: what a start leads to, what a later batch needs, whether a binary
 * runs, whether a token opens an external datastore, and whether a registration address will lead to a cluster that has yet to be founded. Those count as refusals too.
 */
export function isRefused({ exit, problems, plans, command, scene }: Run): boolean {
  if (exit !== 2) return exit === 3;
  const planned = (words: string) => plans.some((plan) => plan.includes(words));
  return problems.every(({ position, message }) => {
    const byThePlan = /(main|converge|apply)\.yml$/.test(position?.file ?? '');
    if (message.startsWith('The new binary does not run')) return true;
    if (
      scene.listing.vars.k3s_control_token &&
      planned('(external datastore)') &&
      message.includes("Its token is not this cluster's")
    )
      return true;
    if (planned('found on') && /waiting for https:\S+ to answer/.test(message)) return true;
    if (planned('forecast') && /Its etcd has no quorum|It was removed from etcd/.test(message)) return true;
    return byThePlan && (planned('forecast') || command.playbook === 'one-by-one');
  });
}

/** `kubeconfig` is what the controller had before. */
export function checkOutcome(run: Run, kubeconfig: string | undefined): void {
  const { scene, command, exit, second } = run;
  if (exit === 1) violation('Good input was taken for bad.');
  if (exit === 3 && run.writes.length > 0) violation('Exit code 3 says that nothing has changed, but something has.');
  if (command.check && (hasChanged(run) || run.tookLock)) violation('Check mode wrote, or took the lock.');
  if (kubeconfig?.startsWith('apiVersion') && scene.disk[KUBECONFIG] !== kubeconfig)
    violation("The user's own kubeconfig was overwritten.");
  if (second?.exit === 3 && second.writes.length > 0) violation('The second run was refused after it had written.');
  if (run.disturbed || isRefused(run)) return;
  if (!isDone(run)) violation('A run that met no new fault was neither refused nor successful.');
  if (exit === 4 && listedHosts(scene).every((host) => isReadable(host) || !isChosen(scene, command, host))) {
    violation('A host was reported unreachable, though all answer.');
  }
  // As in Ansible, a batch whose hosts are all unreachable ends the play.
  if (!command.check && !(exit === 4 && command.playbook === 'one-by-one')) checkGoal(run);
}

export function checkForecast(forecast: Run, real: Run): void {
  if (forecast.disturbed || real.disturbed || !isDone(real) || real.command.playbook === 'one-by-one') return;
  if (!isDone(forecast)) violation('Check mode failed, and the real run did not.');
  if (forecast.plans.some((plan) => plan.includes('forecast'))) return;
  // Who leads etcd by a later step cannot be forecast.
  const [listed, taken] = [forecast, real].map(({ steps }) =>
    steps.filter((step) => !step.includes('leadership')).sort(),
  );
  const only = (these: string[], those: string[]) => these.filter((step) => !those.includes(step)).join('; ');
  if (listed.join() === taken.join()) return;
  violation(
    `Check mode and the real run differ. Only listed: ${only(listed, taken)}. Only taken: ${only(taken, listed)}.`,
  );
}
