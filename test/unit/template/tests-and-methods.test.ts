import { describe, expect, test } from 'vitest';
import { show } from './fixture.ts';

// Each expected result is what ansible-core 2.19.11 gave for the same template and variables.
const CASES = {
  tests: [
    [
      '{{ [n is number, true is number, n is integer, n is float, word is sequence, conf is mapping, n is iterable, 1 is true, nothing is none] }}',
      '[True, True, True, False, True, True, False, False, True]',
    ],
    [
      '{{ [n is divisibleby 7, n is even, n is eq 7, n is sameas true, nums is contains 1, [1] is subset nums, nums is superset([9]), [1, 0] is all, [1, 0] is any] }}',
      '[True, False, True, False, True, True, False, False, True]',
    ],
    [
      "{{ ['no' is truthy, 'no' is truthy(convert_bool=true), [] is falsy, word is lower] }}",
      '[True, False, True, True]',
    ],
    [
      "{{ [result is changed, result is failed, result is succeeded, result is skipped, {'results': [result]} is changed] }}",
      '[True, False, True, False, True]',
    ],
    [
      "{{ ['1.10' is version('1.9', '>'), '1.0' is version('1', 'eq'), 22.04 is version(20, 'ge'), 'v1.30.2+k3s1' is version('v1.30.2', '>')] }}",
      '[True, False, True, True]',
    ],
    [
      "{{ ['1.0.0-rc.1' is version('1.0.0', '<', version_type='semver'), '1.0' is version('1.0.0', strict=true), '1.0b1' is version('1.0', '<', strict=true)] }}",
      '[True, True, True]',
    ],
  ],
  methods: [
    [
      "{{ ['a,b,c'.split(',', 1), 'a,b,c'.rsplit(',', 1), ' a b  c '.split(None, 1), ' a b  c '.rsplit(None, 1), ''.split(','), ''.split()] }}",
      "[['a', 'b,c'], ['a,b', 'c'], ['a', 'b  c '], [' a b', 'c'], [''], []]",
    ],
    [
      "{{ [word.find('l'), word.rfind('l'), word.find('x'), word.find('l', 3), word.count('l'), word.startswith(('x', 'he')), word.endswith('x')] }}",
      '[2, 3, -1, 3, 2, True, False]',
    ],
    [
      "{{ [word.lstrip('eh'), word.rstrip('o'), word.removeprefix('he'), word.removesuffix('lo'), '-5'.zfill(4), word.ljust(6, '.'), word.partition('l'), '12'.isdigit()] }}",
      "['llo', 'hell', 'llo', 'hel', '-005', 'hello.', ['he', 'l', 'lo'], True]",
    ],
    [
      "{{ ['-'.join(['a', 'b']), '{} {k:>4} {{}} {:05.1f}'.format(1, 2.25, k='x'), '{0:x}{0}'.format(255)] }}",
      "['a-b', '1    x {} 002.2', 'ff255']",
    ],
    ["{% set s = 'a\\r\\nb\\n' %}{{ s.splitlines() }}", "['a', 'b']"],
    [
      "{{ [conf.get('b'), conf.get('z'), conf.get('z', 0), conf.keys() | list, {'a': 1}.values() | list, nums.index(2)] }}",
      "[1, None, 0, ['b', 'a'], [1], 2]",
    ],
    ['{% set l = [] %}{% for x in nums %}{{ l.append(x * 2) }}{% endfor %}{{ l }}', '[6, 2, 4]'],
    [
      '{% set l = [1] %}{% set _ = l.extend([2, 3]) %}{% set _ = l.insert(0, 9) %}{% set _ = l.remove(2) %}{{ [l.pop(), l] }}',
      '[3, [9, 1]]',
    ],
    [
      '{% set _ = conf.a.update(y=1) %}{% set _ = conf.a.x.append(3) %}{{ conf }}',
      "{'b': 1, 'a': {'x': [1, 2, 3], 'y': 1}}",
    ],
  ],
  lookups: [
    [
      "{{ [lookup('vars', 'n'), lookup('vars', 'nope', default=1), query('vars', 'n', 'word'), lookup('vars', 'word', 'word'), lookup('vars', 'n', wantlist=true)] }}",
      "[7, 1, [7, 'hello'], 'hello,hello', [7]]",
    ],
    ["{{ lookup('vars', 'nope') | default('d') }}", "'d'"],
    ["{{ [lookup('env', 'BATON_UNSET'), lookup('ansible.builtin.env', 'BATON_UNSET', default='d')] }}", "['', 'd']"],
    ["{{ query('varnames', '^nu') }}", "['nums']"],
    [
      "{{ [lookup('file', '/no/such', errors='ignore'), lookup('first_found', '/no/such', skip=true), q('first_found', {'files': ['/no/such'], 'skip': true})] }}",
      '[None, [], []]',
    ],
    ["{{ lookup('vars', '{{ \"wo\" }}rd') }}", "'hello'"],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%j gives what Ansible gives', (template, expected) => {
    expect(show(template)).toBe(expected);
  });
});
