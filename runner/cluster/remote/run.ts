import type { Request, Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';

/** The script's output. `what` finishes the sentence "Could not …". */
export async function mustRun(shell: Shell, what: string, request: Request): Promise<string> {
  const { status, stdout, stderr } = await shell.run(request);
  if (status === 0) return stdout.toString();
  throw new TaskError(`Could not ${what} (exit code ${status}): ${stderr.toString().trim()}`);
}
