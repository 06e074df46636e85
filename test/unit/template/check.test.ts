import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Template } from '../../../runner/source/value.ts';
import { BUILTINS, FUNCTIONS, METHODS } from '../../../runner/template/builtins/index.ts';
import { checkCondition, checkSyntax, UnsupportedError } from '../../../runner/template/index.ts';
import { errorOf, position } from './fixture.ts';

const check = (text) => checkSyntax(new Map([['key', [new Template(text, position)]]]));

test.each([
  ['{{ a', "the text ends where '}}' should be"],
  ['{{ (a }}', "found '}}' where ')' should be"],
  ['{{ a | }}', "found '}}' where a name should be"],
  ['{{ .Name }}', "found '.' where a value should be"],
  ['{{ "a }}', 'a quote is never closed'],
  ['{# a', 'the comment {# is never closed with #}'],
  ['{% iff a %}', "there is no tag named 'iff'"],
  ['{% if a %}x', '{% if %} is never closed with {% endif %}'],
  ['{% if a %}{{ a + }}{% endif %}', "found '}}' where a value should be"],
  ['{% if a %}{% else if b %}{% endif %}', "found 'if' where '%}' should be"],
  ['{% if a %}{% endif } {% set b = 1 %}', "found '}' where '%}' should be"],
  ['{% if a %}{% endfor %}', 'found {% endfor %} where {% endif %} should be'],
  ['{% endif %}', '{% endif %} has no block to belong to'],
  [`{{ ${'f(a | g(['.repeat(40)} }}`, "found '}}' where a value should be"],
])('%j is a syntax error', (text, problem) => {
  const error = errorOf(() => check(text));
  expect(error).toMatchObject({ message: `Jinja syntax error: ${problem}.`, position });
  expect(error).not.toBeInstanceOf(UnsupportedError);
});

test.each([
  ['{{ a | defualt(1) }}', "no filter named 'defualt'", 'default'],
  ['{{ a | constructor }}', "no filter named 'constructor'", 'docs/templates.md'],
  ['{% if false %}{{ a is definde }}{% endif %}', "no test named 'definde'", 'defined'],
  ["{{ a | map('uper') }}", "no filter named 'uper'", 'upper'],
  ["{{ a | selectattr('b', 'mach', 'c') }}", "no test named 'mach'", 'match'],
  ['{% filter indnt %}{% endfilter %}', "no filter named 'indnt'", 'indent'],
  ["{{ lookup('fiel', 'a') }}", "no lookup named 'fiel'", 'file'],
  ["{{ lookup('file', '{{ a | lowr }}') }}", "no filter named 'lowr'", 'lower'],
  ["{% include 'a.j2' | lowr %}", "no filter named 'lowr'", 'lower'],
  ['{% block a %}{{ a is od }}{% endblock %}', "no test named 'od'", 'odd'],
])('%j is unsupported', (text, message, remedy) => {
  const error = errorOf(() => check(text));
  expect(error).toBeInstanceOf(UnsupportedError);
  expect(error).toMatchObject({
    message: expect.stringContaining(message),
    remedy: expect.stringContaining(remedy),
    position,
  });
});

test('the manual names every builtin', () => {
  const manual = readFileSync(new URL('../../../docs/templates.md', import.meta.url), 'utf8');
  const names = [...Object.values(BUILTINS), ...METHODS.values(), FUNCTIONS].flatMap((table) => [...table.keys()]);
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test('nothing is evaluated, and plain text is not parsed', () => {
  expect(() => check('{{ missing / 0 | ansible.builtin.int }}')).not.toThrow();
  expect(() => checkSyntax(['{{ broken'])).not.toThrow();
  expect(() => checkCondition([true, 'missing.a > 1', new Template('{{ missing }}')])).not.toThrow();
});

test.each([
  ['a = 1', "found '=' after a complete expression"],
  [['a', 'b is suceeded'], "no test named 'suceeded'"],
  [`${'('.repeat(50_000)}a`, 'nests too deeply'],
])('bad condition %# is refused', (condition, message) => {
  expect(errorOf(() => checkCondition(condition, position))).toMatchObject({
    message: expect.stringContaining(message),
    position,
  });
});
