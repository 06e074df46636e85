import { lines, type Script, sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import { TaskError } from '../../source/errors.ts';

/** Long enough for a loaded host; a read that takes longer is stuck, on a dead disk or mount. */
const READ_SECONDS = 60;

/** Starts a part of the output. Text holds no NUL, so whatever a file contains cannot pass for a heading. */
export const heading = (name: string | Script) => sh`printf '\0%s\0' ${name}`;

export const section = (name: string, script: Script) => lines([heading(name), script]);

/** A section that is there only if the file is. */
export const fileSection = (name: string | Script, path: string | Script) =>
  sh`if [ -f ${path} ]; then ${heading(name)}; cat -- ${path} || exit; fi`;

/** An empty section that is there only if the path is. */
export const existsSection = (name: string, path: string) => sh`if [ -e ${path} ]; then ${heading(name)}; fi`;

/** A section named "file PATH" for each of these files that is there. */
export const textSections = (paths: Script | readonly string[]) => sh`for file in ${paths}; do
    ${fileSection(sh`"file $file"`, sh`"$file"`)}
  done`;

/** For `modifiedAt`. BusyBox's `date` prints no fraction of a second. */
export const modifiedSection = (name: string, path: string) => section(name, sh`stat -c '%Y %y' ${path}`);

/** In seconds; 0 if there is no such file. */
export const modifiedAt = (text = '') => (Number.parseInt(text, 10) || 0) + Number(/\.\d+/.exec(text)?.[0] ?? 0);

/** Reads many things in one request. */
export async function readSections(shell: Shell, scripts: readonly Script[]): Promise<Map<string, string>> {
  const reply = await shell.run({ script: lines([...scripts, sh`exit 0`]), timeoutSeconds: READ_SECONDS });
  if (reply.status !== 0) throw new TaskError(`Could not read the host's state: ${reply.stderr.toString().trim()}`);
  const parts = reply.stdout.toString().split('\0');
  const sections = new Map<string, string>();
  for (let at = 1; at < parts.length; at += 2) sections.set(parts[at] ?? '', parts[at + 1] ?? '');
  return sections;
}

export const wordsOf = (text = '') => text.split(/\s+/).filter(Boolean);

/** The answer of `systemctl show`. */
export function propertiesOf(text = ''): Record<string, string | undefined> {
  return Object.fromEntries(Array.from(text.matchAll(/^(\w+)=(.*)$/gm), ([, key, value]) => [key, value]));
}
