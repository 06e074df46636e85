import { isIP } from 'node:net';
import type * as Entities from 'entities';
import { fail } from '../errors.ts';
import { library } from '../library.ts';
import { Undefined } from '../python/markers.ts';
import { toText } from '../python/text.ts';
import { entries } from '../python/values.ts';
import {
  aliased,
  define,
  integer,
  list,
  mapping,
  nullable,
  off,
  on,
  optional,
  string,
  type Table,
  text,
  unary,
} from './define.ts';

const entities = library<typeof Entities>('entities');

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' };
const escapeHtml = (value: string) => value.replace(/[&<>"']/g, (char) => ESCAPES[char] ?? char);

/** Drops everything from each `open` to the next `close`. */
function dropBetween(value: string, open: string, close: string): string {
  const last = value.lastIndexOf(close);
  const end = last < 0 ? 0 : last + close.length;
  return value.slice(0, end).replace(new RegExp(`${open}.*?${close}`, 'gs'), '') + value.slice(end);
}

function isWebAddress(word: string): boolean {
  const [, scheme, host = ''] = /^(https?:\/\/)?(\[[^\]]*\]|[^/?#:]+)(?::\d{1,5})?(?:[/?#].*)?$/i.exec(word) ?? [];
  if (scheme && isIP(host.replace(/^\[|\]$/g, ''))) return true;
  if (scheme || /^www\./i.test(host)) return /^(?:[\w%-]+\.)*(?:[a-z]{2,63}|xn--[\w%]{2,59})$/i.test(host);
  return /^(?:[\w%-]{2,63}\.)+(?:com|net|int|edu|gov|org|info|mil)$/i.test(host);
}

/** An escaped word, apart from the punctuation around it. It keeps the closing brackets that it has opened. */
function unwrap(word: string): [before: string, core: string, after: string] {
  const before = /^(?:\(|&lt;)*/.exec(word)?.[0] ?? '';
  let after = /$(?<=((?:[).,]|&gt;)*))/.exec(word.slice(before.length))?.[1] ?? '';
  let core = word.slice(before.length, word.length - after.length);
  for (let open = core.split('(').length - core.split(')').length; open > 0 && after.includes(')'); open--) {
    const end = after.indexOf(')') + 1;
    [core, after] = [core + after.slice(0, end), after.slice(end)];
  }
  return [before, core, after];
}

const urlize = define(
  {
    value: text,
    trim_url_limit: nullable(integer),
    nofollow: off,
    target: nullable(string),
    rel: nullable(string),
    extra_schemes: optional(list, []),
  },
  ({ value, trim_url_limit: limit = Number.POSITIVE_INFINITY, nofollow, target, rel, extra_schemes }) => {
    const relations = new Set(['noopener', ...(nofollow ? ['nofollow'] : []), ...(rel?.match(/\S+/g) ?? [])]);
    const more = ` rel="${escapeHtml([...relations].sort().join(' '))}"${target ? ` target="${escapeHtml(target)}"` : ''}`;
    const link = (word: string) => {
      if (isWebAddress(word)) {
        const shown = word.length > limit ? `${word.slice(0, limit)}...` : word;
        return `<a href="${/^https?:/.test(word) ? '' : 'https://'}${word}"${more}>${shown}</a>`;
      }
      const mail = /^(?:mailto:)?((?!www\.)[^@:]+@\w[\w.-]*\.\w+)$/.exec(word)?.[1];
      if (mail) return `<a href="mailto:${mail}">${mail}</a>`;
      const isLink = extra_schemes.some((scheme) => word !== scheme && word.startsWith(toText(scheme)));
      return isLink ? `<a href="${word}"${more}>${word}</a>` : word;
    };
    return escapeHtml(value).replace(/\S+/g, (word) => {
      const [before, core, after] = unwrap(word);
      return before + link(core) + after;
    });
  },
);

export const markupFilters: Table = {
  ...aliased('escape e forceescape', unary(text, escapeHtml)),
  safe: unary(text, (value) => value),
  striptags: unary(text, (value) =>
    entities().decodeHTML(
      dropBetween(dropBetween(value, '<!--', '-->'), '<', '>')
        .trim()
        .replace(/\s+/g, ' '),
    ),
  ),
  urlize,
  xmlattr: define({ value: mapping, autospace: on }, ({ value, autospace }) => {
    const attributes = entries(value)
      .filter(([, item]) => item !== null && !(item instanceof Undefined))
      .map(([key, item]) => {
        if (/[\s/>=]/.test(toText(key))) fail("The name of an attribute cannot hold a space, '/', '>' or '='.");
        return ` ${escapeHtml(toText(key))}="${escapeHtml(toText(item))}"`;
      });
    return attributes.join('').slice(autospace ? 0 : 1);
  }),
};
