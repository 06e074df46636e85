import type { Value } from '../../source/value.ts';
import { choose, fail } from '../errors.ts';
import { COMPARISONS } from '../python/compare.ts';
import type { Comparison } from '../syntax/ast.ts';
import { define, flag, list, nullable, off, optional, string, type Table, text } from './define.ts';
import { sortedBy } from './list-filters.ts';

const OPERATORS = new Map<string, Comparison>(
  Object.entries({ '==': '= eq', '!=': '<> ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' }).flatMap(
    ([operator, names]) => [operator, ...names.split(' ')].map((name) => [name, operator as Comparison] as const),
  ),
);

const isDigits = (part: string) => /^\d+$/.test(part);
const toPart = (part: string) => (isDigits(part) ? BigInt(part) : part);

function semantic(version: string): Value[] | undefined {
  const [, release, pre] =
    /^((?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*))(?:-([\da-z.-]+))?(?:\+[\da-z.-]+)?$/i.exec(version) ?? [];
  // A release follows its pre-releases, and among those a number comes before a word.
  const tags = pre?.split('.').map((part) => [!isDigits(part), toPart(part)]) ?? [];
  return release === undefined ? undefined : [release.split('.').map(BigInt), pre === undefined, tags];
}

function strict(version: string): Value[] | undefined {
  const match = /^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$/.exec(version);
  if (!match) return undefined;
  const [, major = '', minor = '', patch = '0', stage = 'release', serial = '0'] = match;
  return [major, minor, patch, stage, serial].map(toPart);
}

const PEP_440 =
  /^v?(?:(\d+)!)?(\d+(?:\.\d+)*)(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?(?:-(\d+)|[-_.]?(?:post|rev|r)[-_.]?(\d*))?(?:[-_.]?dev[-_.]?(\d*))?(?:\+([a-z\d]+(?:[-_.][a-z\d]+)*))?$/;

function pep440(version: string): Value[] | undefined {
  const [, epoch = '', release, stage, serial = '', bare, post = bare, dev, local] =
    PEP_440.exec(version.trim().toLowerCase()) ?? [];
  if (release === undefined) return undefined;
  const numbers = release.split('.').map(BigInt);
  // A development release comes before every pre-release, and those before the release.
  const rank = stage ? (/^[ab]/.exec(stage)?.[0] ?? 'c') : dev !== undefined && post === undefined ? '' : 'release';
  const labels = local?.split(/[-_.]/).map((part) => [isDigits(part), toPart(part)]) ?? [];
  const significant = numbers.slice(0, numbers.findLastIndex(Boolean) + 1);
  return [
    BigInt(epoch),
    significant,
    rank,
    BigInt(serial),
    BigInt(post ?? -1),
    dev === undefined,
    BigInt(dev ?? 0),
    labels,
  ];
}

const loose = (version: string) => version.match(/\d+|[a-z]+|[^\da-z.]+/g)?.map(toPart);

/** Each scheme turns a version into a list that sorts as the version does. */
const SCHEMES = { loose, strict, semver: semantic, semantic, pep440 };

const version = define(
  {
    value: text,
    version: text,
    operator: optional(string, 'eq'),
    strict: nullable(flag),
    version_type: nullable(string),
  },
  ({ value, version, operator, strict, version_type }) => {
    if (strict !== undefined && version_type) fail("The version test takes 'strict' or 'version_type', not both.");
    const scheme = version_type ?? (strict ? 'strict' : 'loose');
    const comparison =
      OPERATORS.get(operator) ?? fail(`The version test has no operator '${operator}'.`, 'Use <, <=, ==, !=, >= or >.');
    const parse = choose('version_type', scheme, SCHEMES);
    const [left, right] = [parse(value), parse(version)];
    if (!left || !right) return fail(`The version test got something that is not a ${scheme} version.`);
    const first = left.findIndex((part, index) => part !== right[index]);
    if (first >= 0 && first < right.length && typeof left[first] !== typeof right[first]) {
      fail(
        'The version test cannot order a number against letters.',
        "Write both versions alike: with a leading 'v' or without.",
      );
    }
    return COMPARISONS[comparison](left, right);
  },
);

export const versionTests: Table = { version, version_compare: version };

export const versionFilters: Table = {
  version_sort: define({ value: list, reverse: off }, ({ value, reverse }) =>
    sortedBy(value, (item) => loose(text.read(item)) ?? [], reverse),
  ),
};
