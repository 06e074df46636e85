import type { JsonObject } from '../source/value.ts';
import { asList } from './files/config.ts';
import type { KubeNode } from './model.ts';

/** As `kubectl label` and `kubectl taint` take them: a name that ends in a dash is removed. */
export interface Relabelling {
  labels: string[];
  taints: string[];
}

const entriesOf = (config: JsonObject, key: string) => asList(config[key]).flatMap((entry) => String(entry).split(','));

const labelName = (label: string) => label.split('=')[0] ?? '';
const taintName = (taint: string) => taint.replace(/=[^:]*/, '');

/**
 * k3s applies labels and taints only when a Node registers. A taint is added only when the config gains it, since some
 * are there to be lifted by a controller.
 */
export function relabellingOf(
  node: KubeNode | undefined,
  before: JsonObject,
  after: JsonObject,
): Relabelling | undefined {
  if (!node) return undefined;
  const dropped = (key: string, nameOf: (entry: string) => string) =>
    entriesOf(before, key)
      .map(nameOf)
      .filter((name) => !entriesOf(after, key).map(nameOf).includes(name));
  const labels = [
    ...entriesOf(after, 'node-label').filter(
      (label) => !node.labels.includes(label.includes('=') ? label : `${label}=`),
    ),
    ...dropped('node-label', labelName)
      .filter((name) => node.labels.map(labelName).includes(name))
      .map((name) => `${name}-`),
  ];
  const taints = [
    ...entriesOf(after, 'node-taint').filter(
      (taint) => !entriesOf(before, 'node-taint').includes(taint) && !node.taints.includes(taint),
    ),
    ...dropped('node-taint', taintName)
      .filter((name) => node.taints.map(taintName).includes(name))
      .map((name) => `${name}-`),
  ];
  return labels.length + taints.length > 0 ? { labels, taints } : undefined;
}
