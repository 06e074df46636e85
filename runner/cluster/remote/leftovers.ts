import type { Distribution } from '../distributions/table.ts';

/* Which processes and mounts are the pods'. Pure. */

export const KUBELET_DIR = '/var/lib/kubelet';

const pidsIn = (paths = '') => Array.from(paths.matchAll(/^\/proc\/(\d+)\//gm), ([, pid]) => Number(pid));

/** What is left in the unit, the shims of this distribution's containerd, and all that they started. */
export function podProcessesIn(sections: ReadonlyMap<string, string>): number[] {
  const ours = new Set(pidsIn(sections.get('ours')));
  const found = new Set([
    ...pidsIn(sections.get('in unit')),
    ...pidsIn(sections.get('shims')).filter((pid) => ours.has(pid)),
  ]);
  const children = new Map<number, number[]>();
  for (const [, pid, parent] of (sections.get('parents') ?? '').matchAll(/^\/proc\/(\d+)\/status:PPid:\s*(\d+)/gm)) {
    children.set(Number(parent), [...(children.get(Number(parent)) ?? []), Number(pid)]);
  }
  // A set's iterator also visits what is added on the way.
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}

/** The fifth field of /proc/self/mountinfo, in which blanks and backslashes are octal escapes. */
export function mountPointsIn(mountinfo: string): string[] {
  const unescaped = (path: string) =>
    path.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
  return mountinfo.split('\n').flatMap((line) => line.split(' ').slice(4, 5).map(unescaped));
}

/** The deepest first. */
export function podMountsAmong(mountPoints: readonly string[], { runDir }: Distribution): string[] {
  const prefixes = [`${runDir}/`, `${KUBELET_DIR}/pods/`, `${KUBELET_DIR}/plugins/`, '/run/netns/cni-'];
  return mountPoints
    .filter((path) => prefixes.some((prefix) => path.startsWith(prefix)))
    .sort((a, b) => b.length - a.length);
}
