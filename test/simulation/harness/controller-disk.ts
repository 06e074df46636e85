/* Stands in for node:fs/promises, which only the kubeconfig module uses. */

export { constants } from 'node:fs';

let files: Record<string, string> = {};
let noteChange = () => {};

export function mount(mounted: Record<string, string>, onChange: () => void): void {
  files = mounted;
  noteChange = onChange;
}

export const access = async () => {};
export const mkdir = async () => {};

export const readFile = async (path: string) => files[path] ?? Promise.reject(new Error('ENOENT'));

export async function writeFile(path: string, text: string): Promise<void> {
  noteChange();
  files[path] = text;
}

export async function rm(path: string): Promise<void> {
  noteChange();
  delete files[path];
}

export async function rename(from: string, to: string): Promise<void> {
  files[to] = files[from];
  delete files[from];
}
