import { unescape as percentDecode } from 'node:querystring';
import type { Value } from '../../source/value.ts';
import { choose, fail } from '../errors.ts';
import { toBytes } from '../python/bytes.ts';
import { dictOf, entries, isMapping, isScalar, toList, toPair } from '../python/values.ts';
import { any, define, list, nullable, optional, string, type Table, text, unary } from './define.ts';

/** Unlike `URL`, this changes nothing that it splits, and keeps a port that is the scheme's default. */
function splitUrl(url: string) {
  const [, scheme = '', netloc = '', path = '', query = '', fragment = ''] =
    /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(url) ?? [];
  return { scheme: scheme.toLowerCase(), netloc, path, query, fragment };
}

function urlParts(url: string): Record<string, Value> {
  const { fragment, netloc, path, query, scheme } = splitUrl(url);
  const at = netloc.lastIndexOf('@');
  const [, username = null, password = null] = (at >= 0 && /^([^:]*)(?::(.*))?$/s.exec(netloc.slice(0, at))) || [];
  const [whole, literal, name, digits] = /^(?:\[(.*)\]|([^:]*))(?::(\d*))?$/.exec(netloc.slice(at + 1)) ?? [];
  if (whole === undefined || Number(digits) > 65_535) fail('The URL has no valid host and port.');
  const hostname = (literal ?? name)?.toLowerCase() || null;
  return { fragment, hostname, netloc, password, path, port: digits ? BigInt(digits) : null, query, scheme, username };
}

function percentEncode(value: Value): string {
  const hex = (char: string) => `%${Buffer.from(char, 'latin1').toString('hex').toUpperCase()}`;
  return toBytes(value)
    .toString('latin1')
    .replace(/[^\w.~-]/g, hex);
}

export const urlFilters: Table = {
  urlsplit: define({ value: string, query: optional(string, '') }, ({ value, query }) =>
    query === '' ? dictOf(urlParts(value)) : choose('part of a URL named', query, urlParts(value)),
  ),
  urlencode: unary(any, (value) => {
    if (isScalar(value)) return percentEncode(value).replaceAll('%2F', '/');
    const fields = isMapping(value) ? entries(value) : toList(value).map(toPair);
    return fields
      .map((pair) => pair.map(percentEncode).join('='))
      .join('&')
      .replaceAll('%20', '+');
  }),
  urldecode: unary(string, (value) => percentDecode(value.replaceAll('+', ' '))),
};

function uriTest(needsPlace: boolean) {
  return define({ value: text, schemes: nullable(list) }, ({ value, schemes }) => {
    const { scheme, netloc } = splitUrl(value);
    return (!schemes?.length || schemes.includes(scheme)) && (!needsPlace || netloc !== '' || scheme === 'file');
  });
}

export const urlTests: Table = {
  uri: uriTest(false),
  url: uriTest(true),
  urn: unary(text, (value) => splitUrl(value).scheme === 'urn'),
};
