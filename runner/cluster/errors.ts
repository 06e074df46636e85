import { BatonError, TaskError } from '../source/errors.ts';

/** etcd answered and said no, so nothing happened. Any other failure leaves the outcome open. */
export class EtcdRefusal extends TaskError {}

/** A question that gets no answer is a finding, not a failure. */
export async function orNothing<T>(question: Promise<T> | undefined): Promise<T | undefined> {
  try {
    return await question;
  } catch (error) {
    if (error instanceof BatonError) return undefined;
    throw error;
  }
}
