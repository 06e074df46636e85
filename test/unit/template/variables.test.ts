import { expect, test } from 'vitest';
import { LazyDict, Template, toJson } from '../../../runner/source/value.ts';
import { parseYaml } from '../../../runner/source/yaml.ts';
import {
  evaluate,
  holds,
  hostVariables,
  resolve,
  resolveOptional,
  UndefinedError,
  variable,
} from '../../../runner/template/index.ts';
import { errorOf, position, run, scope, scopeOf, show } from './fixture.ts';

const yaml = (text) => parseYaml(text, 'site.yml');

test('templates at any depth are evaluated, and entries that come to omit are dropped', () => {
  const raw = yaml('{ a: ["{{ n }}", "{{ omit }}"], b: "{{ missing | default(omit) }}", c: { d: "x{{ n }}" } }');
  expect(toJson(resolve(raw, scope))).toEqual({ a: [7], c: { d: 'x7' } });
});

test('a whole value may be omit only where it is optional', () => {
  expect(resolveOptional(new Template('{{ omit }}'), scope)).toBeUndefined();
  expect(resolveOptional(new Template('{{ none }}'), scope)).toBeNull();
  expect(() => run('{{ omit }}')).toThrow("'omit' cannot stand here");
});

test('a variable that is not set is undefined, but one whose template is undefined is an error at that template', () => {
  expect(variable('missing', scope)).toBeUndefined();
  expect(variable('nothing', scope)).toBeNull();
  const error = errorOf(() => variable('x', scopeOf('x: "{{ y }}"\ny: "{{ z }}"')));
  expect(error).toBeInstanceOf(UndefinedError);
  expect(error).toMatchObject({ message: "'z' is undefined.", position: { file: 'vars.yml', line: 2 } });
});

test('an undefined item of a list is laid at the template that made the list', () => {
  expect(errorOf(() => resolve(yaml('a: 1\nb: "{{ [missing] }}"'), scope)).position.line).toBe(2);
});

test.each([
  ['{{ wrod }}', 'Did you mean "word"?'],
  ['{{ partly.god }}', 'Did you mean "good"?'],
  ['{{ conf[5] }}', 'Set it, or give a fallback with the default filter.'],
])('the remedy for %s is: %s', (template, remedy) => {
  expect(errorOf(() => run(template)).remedy).toBe(remedy);
});

test('only what is read is evaluated, and that once', () => {
  const reads = [];
  const spy = new LazyDict(
    () => [],
    (key) => String(reads.push(key)),
  );
  const within = scopeOf('a: { b: ["{{ spy.x }}", "{{ spy.y }}"], c: "{{ spy.z }}" }', { spy });
  expect(run('{{ a.b[1] }}{{ a.b[1] }}{{ a.b | length }}', within)).toBe('112');
  expect(reads).toEqual(['y']);
});

test('a mapping may read its own other keys', () => {
  expect(show('{{ a }}', scopeOf('a: { b: 1, c: "{{ a.b + 1 }}" }'))).toBe("{'b': 1, 'c': 2}");
});

test.each([
  ['a: "{{ a | default(1) }}"', "The variable 'a' is defined in terms of itself."],
  ['{ a: "{{ b }}", b: "{{ a }}" }', "The variable 'a' is defined in terms of itself."],
  ['a: ["{{ a }}"]', 'The template nests too deeply or builds too large a value.'],
])('%s is refused as circular', (variables, message) => {
  expect(() => variable('a', scopeOf(variables))).toThrow(message);
});

test('methods change only the copy that the template sees', () => {
  run('{{ nums.append(4) }}{{ conf.a.x.pop() }}{{ conf.update(b=2) }}{{ users[0].pop("name") }}');
  expect(show('{{ [nums, conf, users[0].name] }}')).toBe("[[3, 1, 2], {'b': 1, 'a': {'x': [1, 2]}}, 'bob']");
});

test('text from a host stays text', () => {
  const within = scopeOf('alias: "{{ stdout }}"', { stdout: '{{ 1 + 1 }}' });
  expect(
    show(
      '{{ [alias, lookup("vars", "stdout"), [stdout] | to_json | from_json, ([stdout] | to_yaml | from_yaml)[0]] }}',
      within,
    ),
  ).toBe("['{{ 1 + 1 }}', '{{ 1 + 1 }}', ['{{ 1 + 1 }}'], '{{ 1 + 1 }}']");
});

test("another host's variables are evaluated in that host's scope", () => {
  const other = hostVariables(scopeOf('name: tock\nnet: { url: "https://{{ name }}", bad: "{{ missing }}" }'));
  const within = scopeOf('name: tick', { hostvars: new Map([['tock', other]]) });
  expect(run("{{ ['tock'] | map('extract', hostvars, ['net', 'url']) }}", within)).toEqual(['https://tock']);
  expect(run('{{ hostvars.tock.net.bad | default(name) }}', within)).toBe('tick');
});

test('a circle through hostvars ends at the depth limit', () => {
  const hostvars = new LazyDict(
    () => ['me'],
    () => hostVariables(within),
  );
  const within = scopeOf('a: "{{ hostvars.me.a }}"', { hostvars });
  expect(() => variable('a', within)).toThrow('100 nested templates');
});

test('in a bare expression a backslash is an escape', () => {
  expect(evaluate(String.raw`'a\nb'.splitlines()`, scope)).toEqual(['a', 'b']);
});

test.each([
  ['n == 7', true],
  ['nums', true],
  ['nothing', false],
  ['false', false],
  ['', true],
  ['[n > 1, word == "x"]', false],
  ['[missing is defined, missing.x]', false],
  ['"{{ n == 8 }}"', false],
  ['"{{ [n == 7, n == 8] }}"', false],
  ['" {{ n == 8 }} "', false],
  [`"{{ 'False' }}"`, false],
  [`"'{{ word }}!' == 'hello!'"`, true],
])('when: %s is %s', (condition, expected) => {
  expect(holds(yaml(`when: ${condition}`).get('when'), scope)).toBe(expected);
});

test.each([
  ['missing', "'missing' is undefined."],
  ['{ a: b }', 'A condition must be an expression, not a mapping.'],
  [`"{{ 'n == 8' }}"`, 'gives text, which Baton never evaluates'],
  [`"{{ [true, 'n == 8'] }}"`, 'gives text, which Baton never evaluates'],
  ['"{{ n }} > 1"', 'Jinja syntax error'],
])('when: %s is refused', (condition, message) => {
  const error = errorOf(() => holds(yaml(condition), scope, position));
  expect(error).toMatchObject({ message: expect.stringContaining(message), position: { file: 'site.yml' } });
});
