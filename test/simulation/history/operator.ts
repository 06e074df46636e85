import type { Problem } from '../../../runner/engine/events.ts';
import { checkForecast, checkOutcome, hasChanged, isDone, isRefused } from '../checks/outcome.ts';
import { type Command, spell } from '../harness/command.ts';
import { BACKUP, isListedIn, KUBECONFIG } from '../harness/inventory.ts';
import { type Course, perform, type Run } from '../harness/run.ts';
import { counts, type Scene, settle, violation } from '../harness/scene.ts';
import { quorumOf } from '../model/etcd.ts';
import { isReadable } from '../model/network.ts';
import { nameSurvivor } from './actions.ts';
import { responseTo } from './remedies.ts';

const MOST_REFUSALS = 10;

/** The names that a command line may use are those in the inventory. Undefined if it then has nothing to act on. */
function fitted({ listing, disk }: Scene, command: Command): Command | undefined {
  if (command.playbook === 'restore' && !disk[BACKUP]) return undefined;
  const listed = (names: string[]) => names.filter((name) => name === 'auto' || isListedIn(listing, name));
  const limit = command.limit && listed(command.limit);
  const vars = Object.entries(command.vars).flatMap(([name, value]) => {
    const kept = name === 'k3s_dead' || name === 'k3s_handoff' ? listed(value.split(',')).join() : value;
    return kept ? [[name, kept]] : [];
  });
  return limit?.length === 0 ? undefined : { ...command, limit, vars: Object.fromEntries(vars) };
}

/** Runs a command once, and checks how it ended. */
export async function attempt(scene: Scene, command: Command, course?: Course): Promise<Run> {
  const kubeconfig = scene.disk[KUBECONFIG];
  const run = await perform(scene, command, course);
  checkOutcome(run, kubeconfig);
  return run;
}

/** With `preview`, check mode goes first, and has to list the steps that the real run then takes. */
export async function begin(scene: Scene, asked: Command, preview?: boolean): Promise<Run | undefined> {
  const command = fitted(scene, asked);
  if (!command) return undefined;
  if (command.playbook === 'recover') nameSurvivor(scene, command);
  const forecast = preview && (await attempt(scene, { ...command, check: true }));
  const run = await attempt(scene, command, scene.course);
  if (run.writes.length > 0 || run.second) scene.course = undefined;
  if (forecast) checkForecast(forecast, run);
  return run;
}

function findingsIn({
  message,
  remedy = message.split('\n').at(-1) ?? '',
}: Problem): { cause: string; remedy: string }[] {
  if (!remedy.startsWith('For 1')) return [{ cause: message, remedy }];
  const causes = message.split(/^\d+\. /m);
  return remedy
    .split(/^For /m)
    .slice(1)
    .flatMap((part) => {
      const [, numbers, words] = /^([\d, ]+): (.*?)\n?$/s.exec(part) ?? [];
      return numbers.split(', ').map((number) => ({ cause: causes[Number(number)].trim(), remedy: words }));
    });
}

/** The same for any hosts and numbers. */
const kindOf = (cause: string) =>
  cause
    .split(/:?\n/)[0]
    .replace(/"[^"]*"|\b[\d.]+\b|\b([b-i]|w\d)\b|\ba\b(?! [a-z]{4,})|^a\b/g, 'X')
    .replace(/X((, | and )X)+/g, 'X')
    .slice(0, 90);

/**
 * Runs the command again, doing what each refusal says, until it is done. Undefined if a remedy has said that it cannot
 * be done. `last` is the run that has been made already.
 */
export async function finish(scene: Scene, asked: Command, last?: Run, met: string[] = []): Promise<Run | undefined> {
  for (let run = last; ; run = undefined) {
    while (!run || run.disturbed) {
      if (!scene.settled) settle(scene);
      run = await begin(scene, asked);
      if (!run) return undefined;
    }
    if (isDone(run)) return run;
    if (!isRefused(run)) violation('Running again did not finish the work.');
    const [problem] = run.problems;
    const sight = `${spell(run.command)}: ${problem.message} ${problem.remedy}`;
    if (met.filter((each) => each === sight).length >= 2) violation('Following the refusals leads in a circle.');
    const again = met.includes(sight);
    if (met.push(sight) > MOST_REFUSALS)
      violation(`Following the refusals has not led out after ${MOST_REFUSALS} of them.`);

    const command = structuredClone(run.command);
    const responses = findingsIn(problem).map(({ cause, remedy }) => {
      counts.refusals.set(kindOf(cause), (counts.refusals.get(kindOf(cause)) ?? 0) + 1);
      const respond =
        responseTo(scene, command, cause, remedy, again) ?? violation(`The operator cannot follow this: ${remedy}`);
      return respond();
    });
    scene.settled = false;
    asked = command;
    // What could be done by hand has been done, and the rest may look different for it.
    const response = responses.find(Boolean);
    if (!response || (responses.includes(undefined) && !again)) continue;
    if (response === 'give up' || !(await finish(scene, response, undefined, met))) return undefined;
  }
}

export async function checkSecondRun(scene: Scene, { command }: Run): Promise<void> {
  // These do their work each time that they are asked to.
  if (command.playbook === 'replace' || command.playbook === 'restore') return;
  const again = await attempt(scene, command);
  if (hasChanged(again)) violation('A second run changed something.');
  // Where no cluster runs, nothing can tell Baton that the hosts which it cannot read hold none.
  if (!isDone(again) && scene.world.clusters.some((cluster) => quorumOf(scene.world, cluster).some(isReadable)))
    violation('A second run was refused.');
}
