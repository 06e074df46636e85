import PQueue from 'p-queue';
import type { Operator } from '../link.ts';
import type { Settings } from './settings.ts';

type Ask = NonNullable<Operator['ask']>;

/** The operator as many connections share them: one question at a time, and each warning once. */
export class Terminal {
  private readonly questions = new PQueue({ concurrency: 1 });
  private readonly warned = new Set<string>();

  constructor(private readonly operator: Operator) {}

  canAsk(settings: Settings): boolean {
    return this.operator.ask !== undefined && !settings.get('BatchMode');
  }

  alone<T>(signal: AbortSignal, dialogue: (ask: Ask) => Promise<T>): Promise<T> {
    return this.questions.add(() => dialogue(async (...asked) => (await this.operator.ask?.(...asked)) ?? ''), {
      signal,
    });
  }

  warn(text: string): void {
    if (!this.warned.has(text)) this.operator.warn(text);
    this.warned.add(text);
  }
}
