// Carries YAML from a case file to a playbook as it was written, so that `0644`, `yes` and `!unsafe` reach both runners.
import { Document, isAlias, isCollection, isPair, isScalar, Pair, parseDocument, Scalar } from 'yaml';

const TEXT_ONLY = { schema: 'failsafe', logLevel: 'error' } as const;

export function parseVerbatim(text: string) {
  const document = parseDocument(text, TEXT_ONLY);
  const copy = (node) => {
    if (isAlias(node)) return copy(node.resolve(document));
    if (isPair(node)) return new Pair(copy(node.key), copy(node.value));
    if (node === null || (isScalar(node) && node.type === 'PLAIN' && !node.value)) return new Scalar('null');
    const clone = Object.assign(node.clone(), { anchor: undefined, comment: undefined, commentBefore: undefined });
    if (isCollection(node)) clone.items = node.items.map(copy);
    return clone;
  };
  return copy(document.contents);
}

/** Writes nodes, or plain data that holds nodes. The only scalars are strings: `'true'` is written as `true`. */
export function toYaml(tree): string {
  return new Document(tree, { ...TEXT_ONLY, aliasDuplicateObjects: false }).toString({ lineWidth: 0 });
}

/** A file's content: text as it is, anything else as YAML. */
export const textOf = (node): string => (isScalar(node) ? String(node.value) : toYaml(node));
