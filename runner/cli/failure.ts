import { ExitCode } from '../engine/options.ts';
import { Secrets } from '../engine/secrets.ts';
import { type Message, messageLines } from '../report/messages.ts';
import { BatonError, InputError, RefusedError, UnreachableError } from '../source/errors.ts';

const secrets = new Secrets();

/** For what is said outside the run's own events, which may quote a value from a vault. */
export function maskedLines(message: Message): string[] {
  return messageLines(secrets.clean(message, false) as Message);
}

/** What to say, and how to exit, when an error ends the command. Only a fault in Baton shows a stack trace. */
export function describeFailure(error: unknown): { message: Message; code: ExitCode } {
  if (error instanceof RefusedError) return { message: { type: 'refusal', problem: error }, code: ExitCode.refused };
  if (error instanceof BatonError) {
    const code = error instanceof UnreachableError ? ExitCode.unreachable : ExitCode.failed;
    return { message: { type: 'error', problem: error }, code: error instanceof InputError ? ExitCode.badInput : code };
  }
  // Node's own message names the file that could not be read, and why.
  if (error instanceof Error && 'syscall' in error && 'path' in error) {
    return { message: { type: 'error', problem: error }, code: ExitCode.badInput };
  }
  const problem = { message: String((error as Error)?.stack ?? error), remedy: 'This is a fault in Baton.' };
  return { message: { type: 'error', problem }, code: ExitCode.failed };
}
