import { posix } from 'node:path';
import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { tuple } from '../python/values.ts';
import { any, define, optional, string, type Table, unary } from './define.ts';

// Python's rules, which differ from node:path's at a final slash.
const basename = (path: string) => path.slice(path.lastIndexOf('/') + 1);
const dirname = (path: string) => path.slice(0, path.lastIndexOf('/') + 1).replace(/(?<=[^/])\/+$/, '');

function joinPaths(head: string, tail: string): string {
  if (tail.startsWith('/')) return tail;
  return head === '' || head.endsWith('/') ? head + tail : `${head}/${tail}`;
}

/** Unlike `URL`, this changes nothing that it splits, and keeps a port that is the scheme's default. */
function splitUrl(url: string): Map<string, Value> {
  const [, scheme = '', netloc = '', path = '', query = '', fragment = ''] =
    /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(url) ?? [];
  const [, username = null, password = null, literal, name, port] =
    /^(?:([^:]*)(?::(.*))?@)?(?:\[(.*)\]|([^:]*))(?::(\d*))?$/.exec(netloc) ??
    fail('The URL has no valid host and port.');
  const hostname = (literal ?? name)?.toLowerCase() || null;
  const parts = {
    fragment,
    hostname,
    netloc,
    password,
    path,
    port: port ? BigInt(port) : null,
    query,
    scheme: scheme.toLowerCase(),
    username,
  };
  return new Map(Object.entries(parts));
}

export const pathFilters: Table = {
  basename: unary(string, basename),
  dirname: unary(string, dirname),
  path_join: unary(any, (parts) => [parts].flat().map(string.read).reduce(joinPaths, '')),
  splitext: unary(string, (path) => {
    const extension = posix.extname(basename(path).replace(/^\.+/, ''));
    return tuple([path.slice(0, path.length - extension.length), extension]);
  }),
  urlsplit: define({ value: string, query: optional(string, '') }, ({ value, query }) => {
    const parts = splitUrl(value);
    if (query === '') return parts;
    if (!parts.has(query)) fail(`A URL has no part named '${query}'.`, `Use one of: ${[...parts.keys()].join(', ')}.`);
    return parts.get(query) ?? null;
  }),
};
