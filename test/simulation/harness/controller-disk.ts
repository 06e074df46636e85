/* Stands in for node:fs/promises, as far as the cluster modules use it here. */

export { constants, open } from 'node:fs/promises';

let files: Record<string, string> = {};
let noteChange = (_path: string) => {};

export function mount(mounted: Record<string, string>, onChange: (path: string) => void): void {
  files = mounted;
  noteChange = onChange;
}

export const access = async () => {};
export const mkdir = async () => {};
export const mkdtemp = async (prefix: string) => prefix;
export const realpath = async (path: string) => path;

export const readFile = async (path: string) => files[path] ?? Promise.reject(new Error('ENOENT'));

export async function writeFile(path: string, text: string): Promise<void> {
  noteChange(path);
  files[path] = text;
}

export async function rm(path: string): Promise<void> {
  noteChange(path);
  delete files[path];
}

export async function rename(from: string, to: string): Promise<void> {
  noteChange(to);
  files[to] = files[from];
  delete files[from];
}
