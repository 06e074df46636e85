import { expect, test } from 'vitest';
import { InputError } from '../../../runner/source/errors.ts';
import { errorOf, position, run } from './fixture.ts';

// ansible-core 2.19.11 refuses each of these too.
test.each([
  ["{{ 1 + 'a' }}", 'Cannot apply + to int and str.'],
  ["{{ 1 < 'a' }}", 'Cannot order int against str.'],
  ['{{ 1 / 0 }}', 'Division by zero.'],
  ["{{ '%s %s' % 'a' }}", 'The format has a placeholder with no value.'],
  ['{{ 1 in n }}', 'Expected a list but got int.'],
  ['{{ 1 in word }}', 'Expected a string to look for but got int.'],
  ['{{ missing }}', "'missing' is undefined."],
  ['{{ conf.nope }}', "'conf.nope' is undefined."],
  ['{{ nums[5] }}', "'nums[5]' is undefined."],
  ['{{ partly }}', "'missing' is undefined."],
  ['{{ mixed | join }}', "'missing' is undefined."],
  ['{% if missing %}x{% endif %}', "'missing' is undefined."],
  ['{{ missing == 1 }}', "'missing' is undefined."],
  ['{{ missing is string }}', "'missing' is undefined."],
  ["{{ missing ~ 'a' }}", "'missing' is undefined."],
  ['{% for x in missing %}{% endfor %}', "'missing' is undefined."],
  ['{{ [] | first }}', 'An item of an empty list is undefined.'],
  ['{{ missing | mandatory }}', "A mandatory value is missing: 'missing' is undefined."],
  ["{{ undef(hint='set me') }}", 'set me'],
  ["{{ users | map(attribute='admin') }}", "The attribute 'admin' of an item is undefined."],
  ["{{ users | selectattr('admin') }}", "The attribute 'admin' of an item is undefined."],
  ['{% for a, b in [[1]] %}{% endfor %}', 'Cannot unpack 1 value(s) into 2 name(s).'],
  ['{% macro m(a) %}{{ a }}{% endmacro %}{{ m(1, 2) }}', "The macro 'm' got too many arguments."],
  ['{% macro m(a) %}{{ a }}{% endmacro %}{{ m(1, c=2) }}', "The macro 'm' has no argument 'c'."],
  ['{{ n | length }}', "The filter 'length' expected a list but got int."],
  ['{{ nothing | list }}', "The filter 'list' expected a list but got NoneType."],
  ['{{ nums | dict2items }}', "The filter 'dict2items' expected a mapping but got list."],
  ["{{ conf | combine('x') }}", 'Expected a mapping but got str.'],
  ["{{ word is search('(') }}", 'The regular expression ( is not valid: unterminated group.'],
  ["{{ word | regex_replace('h', '\\3') }}", 'The replacement refers to \\3, but the pattern has no such group.'],
  ["{{ '{' | from_json }}", 'The text is not valid JSON.'],
  ['{{ partly | to_json }}', "'missing' is undefined."],
  ['{{ word is failed }}', "The test 'failed' needs the result of a task."],
  ["{{ 'v1' is version('1', '>') }}", 'The version test cannot order a number against letters.'],
  ["{{ '' is version('1', '>') }}", 'The version test got something that is not a loose version.'],
  ["{{ '1' is version('1', '=>') }}", "The version test has no operator '=>'."],
  ['{{ word.nope() }}', "'word.nope' is undefined."],
  ["{{ lookup('vars', 'nope') }}", "'nope' is undefined."],
  ["{{ lookup('first_found', [missing ~ '.yml', '/no/such'], skip=true) }}", "'missing' is undefined."],
  ["{{ lookup('file', '/no/such') }}", "The file '/no/such' was not found."],
])('%j is refused with a position and a remedy', (template, message) => {
  const error = errorOf(() => run(template));
  expect(error).toBeInstanceOf(InputError);
  expect(error).toMatchObject({ message, position: { line: expect.any(Number) }, remedy: expect.any(String) });
});

test.each([
  ['{{ range(10 ** 9) }}', '1,000,000 items'],
  ['{{ [0] * 10 ** 9 }}', '1,000,000 items'],
  ['{{ range(9999) | product(range(9999)) }}', '1,000,000 items'],
  ["{{ 'a' * 10 ** 9 }}", '64,000,000 characters'],
  ["{{ '%999999999d' % 1 }}", '64,000,000 characters'],
  [
    "{% set s = namespace(t='a') %}{% for _ in range(40) %}{% set s.t = s.t ~ s.t %}{% endfor %}",
    '64,000,000 characters',
  ],
  ["{% for _ in range(99999) %}{{ 'a' * 9999 }}{% endfor %}", '64,000,000 characters'],
  ["{{ ('a' * 99999) | regex_replace('a', 'b' * 9999) }}", '64,000,000 characters'],
  ['{{ range(20) | permutations }}', '1,000,000 items'],
  ['{{ range(99) | combinations(9) }}', '1,000,000 items'],
  ["{{ query('sequence', 'end=999999999') }}", '1,000,000 items'],
  ['{% for a in [1] recursive %}{{ loop([1]) }}{% endfor %}', '100 nested'],
  ['{% block a %}{{ self.a() }}{% endblock %}', '100 nested'],
  ['{{ 9 ** (9 ** 9) }}', '4,300 digits'],
  ['{% set r = range(9999) %}{% for a in r %}{% for b in r if false %}{% endfor %}{% endfor %}', '5,000,000 steps'],
  ['{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}', '100 nested'],
  ['{% set l = [] %}{{ l.append(l) }}{{ l }}', 'nests too deeply'],
])('%j stops at a limit', (template, limit) => {
  expect(errorOf(() => run(template))).toMatchObject({ message: expect.stringContaining(limit), position });
});
