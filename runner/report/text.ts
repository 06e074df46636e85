import { isAbsolute, relative } from 'node:path';
import { Chalk } from 'chalk';
import type { Position } from '../source/errors.ts';

/** Whether a person watches the output on a terminal that can redraw. */
export const isTerminal = Boolean(process.stdout.isTTY) && process.env.TERM !== 'dumb';

export const paint = new Chalk({ level: isTerminal && process.stderr.isTTY && !process.env.NO_COLOR ? 1 : 0 });

// Bidirectional controls could reorder the command in a remedy.
const CONTROL = /[^\P{Cc}\t]|\p{Bidi_Control}/gu;

/** Text on one line, with each control character spelt out, so that nothing from a host can drive the terminal. */
export function printable(text: string): string {
  return text.replace(CONTROL, (char) => {
    const code = char.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code.padStart(4, '0')}` : `\\x${code.padStart(2, '0')}`;
  });
}

/** Printable lines. They are never wrapped, so that a command can be copied. */
export function linesOf(text: string): string[] {
  return text.trimEnd().split(/\r?\n/).map(printable);
}

export function indent(lines: readonly string[], width = 4): string[] {
  return lines.map((line) => line && ' '.repeat(width) + line);
}

export function formatPosition({ file, line, column }: Position): string {
  const near = isAbsolute(file) ? relative('.', file) : file;
  return printable(`${near.startsWith('..') ? file : near}:${line}:${column}`);
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m${String(seconds % 60).padStart(2, '0')}s`;
}

export function formatHosts(hosts: readonly string[], shown = 5): string {
  const more = hosts.length > shown ? ` and ${hosts.length - shown} more` : '';
  return printable(hosts.slice(0, shown).join(', ')) + more;
}

/** Ansible's heading, which people and scripts look for. */
export function banner(title: string): string[] {
  return ['', `${printable(title)} ***`.padEnd(79, '*')];
}
