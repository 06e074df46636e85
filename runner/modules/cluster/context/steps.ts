import { sh } from '../../../connection/script.ts';
import { textContent } from '../../files/content.ts';
import { type FileState, writeSteps } from '../../files/write.ts';
import type { Diff, ShellStep, TaskContext } from '../../module.ts';
import { runStep } from '../../steps.ts';
import { runOf } from './run.ts';

/** These files hold secrets, so the only diff shown is the one given. They reach the disk before a service reads them. */
export function writeText(file: FileState, text: string, mode: string, diff?: Diff): ShellStep[] {
  return writeSteps(file, textContent(text), { mode, parents: { mode: '0755' } }).map((step) => {
    return { ...step, diff, script: sh`(${step.script}) && sync ${file.path}` };
  });
}

/** As root on the task's host, whatever `become` says, and within the cluster's deadline. */
export async function runAsRoot(step: ShellStep, task: TaskContext): Promise<void> {
  const run = runOf(task);
  await runStep(run.shell(task.host), { timeoutSeconds: run.settings.timeoutSeconds, ...step });
}
