import type { Json } from '../../source/value.ts';

/** A `msg` for the terminal: text as it is, a list of texts a line each, other data as JSON. */
export function messageText(message: Json): string {
  if (typeof message === 'string') return message;
  const isLines = Array.isArray(message) && message.length > 0 && message.every((line) => typeof line === 'string');
  return isLines ? message.join('\n') : JSON.stringify(message, null, 2);
}
