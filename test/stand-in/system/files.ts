import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export const read = (path) => readFileSync(path, 'utf8');

export const readIfPresent = (path) => (existsSync(path) ? read(path) : undefined);

export function write(path, content, mode = 0o600) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

/** Reads a value that is made once and then kept. */
export function readOrCreate(path, create) {
  if (!existsSync(path)) write(path, create());
  return read(path).trim();
}

export const unixTime = () => Math.floor(Date.now() / 1000);

/** Renames `path` to `PATH-LABEL-TIME`, which it returns. */
export function moveAside(path, label) {
  const target = `${path}-${label}-${unixTime()}`;
  renameSync(path, target);
  return target;
}

export function link(target, path) {
  rmSync(path, { force: true });
  symlinkSync(target, path);
}
