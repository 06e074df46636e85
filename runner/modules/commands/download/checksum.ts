import { createHash } from 'node:crypto';
import { InputError, TaskError } from '../../../source/errors.ts';
import { ALGORITHMS, type Algorithm } from '../../files/state.ts';
import { parseUrl } from './request.ts';

export interface Checksum {
  algorithm: Algorithm;
  /** The digest, or the URL of a file that lists it. */
  value: string | URL;
}

function isDigest(text: string, algorithm: Algorithm): boolean {
  return /^[\da-f]+$/i.test(text) && text.length === createHash(algorithm).digest('hex').length;
}

export function parseChecksum(text: string): Checksum {
  const [, name, value = ''] = /^(\w+):(.*)$/s.exec(text.trim()) ?? [];
  const algorithm = ALGORITHMS.find((known) => known === name?.toLowerCase());
  const remedy = `Write ALGORITHM:HEX or ALGORITHM:URL, with one of ${ALGORITHMS.join(', ')}.`;
  if (!algorithm) throw new InputError('The checksum does not start with a known algorithm.', { remedy });
  if (value.includes('://')) return { algorithm, value: parseUrl(value.trim()) };
  if (isDigest(value.trim(), algorithm)) return { algorithm, value: value.trim().toLowerCase() };
  throw new InputError(`"${value}" is not a ${algorithm} digest.`, { remedy });
}

/** Reads the output of sha256sum and its kin, with or without --tag, or a digest alone. */
export function findDigest(sums: string, fileName: string, algorithm: Algorithm): string {
  const entries = sums.split('\n').flatMap((text) => {
    const line = text.trim();
    const parts = /^(?<digest>\w+)(?:\s+\*?(?<name>.+))?$/.exec(line)?.groups;
    const { digest = '', name } = /^[\w-]+ ?\((?<name>.+)\) ?= (?<digest>\w+)$/.exec(line)?.groups ?? parts ?? {};
    return isDigest(digest, algorithm) ? [{ digest, name: name?.replace(/^\.\//, '') }] : [];
  });
  const found = entries.find(({ name }) => name === fileName || (name === undefined && entries.length === 1));
  if (!found) throw new TaskError(`The file of checksums lists no ${algorithm} digest for ${fileName}.`);
  return found.digest.toLowerCase();
}
