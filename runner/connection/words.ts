import { split } from 'shlex';
import { InputError } from '../source/errors.ts';

/** Splits a command line into words as a POSIX shell would, expanding nothing. */
export function splitWords(text: string): string[] {
  try {
    return split(text);
  } catch {
    // The text is not repeated: it may hold a secret.
    throw new InputError('The command line ends inside a quotation or after a backslash.', {
      remedy: 'Close the quotation, or put a backslash before a quote or backslash that is meant literally.',
    });
  }
}
