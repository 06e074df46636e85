import { fail } from '../errors.ts';

/** A place in a pattern. */
export class Reader {
  private at = 0;

  constructor(private readonly pattern: string) {}

  /** Moves past what a sticky expression matches here. */
  take(expected: RegExp): RegExpExecArray | null {
    expected.lastIndex = this.at;
    const match = expected.exec(this.pattern);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  skip(text: string): boolean {
    const isHere = this.pattern.startsWith(text, this.at);
    if (isHere) this.at += text.length;
    return isHere;
  }

  next(): string | undefined {
    return this.take(/./suy)?.[0];
  }

  refuse(reason: string, remedy = "Write it in Python's syntax."): never {
    return fail(`The regular expression ${this.pattern} is not valid: ${reason}.`, remedy);
  }
}
