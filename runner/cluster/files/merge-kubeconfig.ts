import { isDeepStrictEqual } from 'node:util';
import { isMap, isSeq, parse, parseDocument } from 'yaml';
import type { Refusal } from '../model.ts';

const LISTS = ['clusters', 'users', 'contexts'] as const;

interface Entry {
  name: string;
  cluster?: { 'certificate-authority-data'?: string };
}

const entriesOf = (text: string, list: string): Entry[] => parse(text)?.[list] ?? [];

/** Names are the user's to choose, so one that stands for another cluster is not taken over. */
export function refusalToMerge(path: string, theirs: string, ours: string): Refusal | undefined {
  const { errors, contents } = parseDocument(theirs);
  if (errors.length > 0 || (contents && !isMap(contents))) {
    return {
      cause: `${path} is not a kubeconfig that can be read, so nothing is merged into it.`,
      remedy: 'Mend it, or move it away.',
    };
  }
  const [own] = entriesOf(ours, 'clusters');
  const namesakes = LISTS.flatMap((list) => entriesOf(theirs, list).filter(({ name }) => name === own?.name));
  const authority = (entry?: Entry) => entry?.cluster?.['certificate-authority-data'];
  if (namesakes.length === 0 || namesakes.some((entry) => authority(entry) === authority(own))) return undefined;
  return {
    cause: `${path} already has "${own?.name}", for another cluster.`,
    remedy: 'Set k3s_context to another name, or delete that cluster, user and context there.',
  };
}

/** Adds or replaces our cluster, user and context. All else stays, comments and the current context included. */
export function mergeKubeconfig(theirs: string, ours: string): string {
  if (!parse(theirs)) return ours.replace(/^#.*\n/, '');
  const document = parseDocument(theirs);
  let changed = false;
  for (const list of LISTS) {
    const [own] = entriesOf(ours, list);
    const present = entriesOf(theirs, list);
    const index = present.findIndex(({ name }) => name === own?.name);
    // The user may have given the context a namespace.
    if (index >= 0 && (list === 'contexts' || isDeepStrictEqual(present[index], own))) continue;
    if (!isSeq(document.get(list))) document.set(list, document.createNode([]));
    document.setIn([list, index < 0 ? present.length : index], document.createNode(own));
    changed = true;
  }
  if (!changed) return theirs;
  if (!document.get('current-context')) document.set('current-context', parse(ours)['current-context']);
  return document.toString({ lineWidth: 0 });
}
