import type { Value } from '../../source/value.ts';
import { fail } from '../errors.ts';
import { COMPARISONS } from '../python/compare.ts';
import type { Comparison } from '../syntax/ast.ts';
import { define, flag, nullable, optional, string, type Table, text } from './define.ts';

const OPERATORS = new Map<string, Comparison>(
  Object.entries({ '==': '= eq', '!=': '<> ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' }).flatMap(
    ([operator, names]) => [operator, ...names.split(' ')].map((name) => [name, operator as Comparison] as const),
  ),
);

const isDigits = (part: string) => /^\d+$/.test(part);
const toPart = (part: string) => (isDigits(part) ? BigInt(part) : part);

function semantic(version: string): Value[] | undefined {
  const [, release, pre] = /^(\d+\.\d+\.\d+)(?:-([\da-z.-]+))?(?:\+[\da-z.-]+)?$/i.exec(version) ?? [];
  // A release follows its pre-releases, and among those a number comes before a word.
  const tags = pre?.split('.').map((part) => [!isDigits(part), toPart(part)]) ?? [];
  return release === undefined ? undefined : [release.split('.').map(BigInt), pre === undefined, tags];
}

/** Each scheme turns a version into a list that sorts as the version does. */
const SCHEMES = new Map<string, (version: string) => Value[] | undefined>([
  ['loose', (version) => version.match(/\d+|[a-z]+|[^\da-z.]+/g)?.map(toPart)],
  ['semver', semantic],
  ['semantic', semantic],
  [
    'strict',
    (version) => {
      const match = /^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$/.exec(version);
      if (!match) return undefined;
      const [, major = '', minor = '', patch = '0', stage = 'release', serial = '0'] = match;
      return [major, minor, patch, stage, serial].map(toPart);
    },
  ],
]);

const version = define(
  {
    value: text,
    version: text,
    operator: optional(string, 'eq'),
    strict: optional(flag, false),
    version_type: nullable(string),
  },
  ({ value, version, operator, strict, version_type: scheme = strict ? 'strict' : 'loose' }) => {
    const comparison =
      OPERATORS.get(operator) ?? fail(`The version test has no operator '${operator}'.`, 'Use <, <=, ==, !=, >= or >.');
    const parse =
      SCHEMES.get(scheme) ?? fail(`The version_type '${scheme}' is not supported.`, 'Use loose, strict or semver.');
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
