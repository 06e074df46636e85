import fc from 'fast-check';
import { describe, test } from 'vitest';
import { InputError } from '../../../runner/source/errors.ts';
import { holds } from '../../../runner/template/index.ts';
import { expandReplacement, pythonRegExp } from '../../../runner/template/regex.ts';
import { ATOMS, expression, functionNames, jumble, methodNames, namesOf, settings, template } from './arbitrary.ts';
import { run, scope, scopeOf } from './fixture.ts';

function isData(value) {
  if (Array.isArray(value)) return value.every(isData);
  if (value instanceof Map) return [...value].every(isData);
  return value === null || ['string', 'bigint', 'number', 'boolean'].includes(typeof value);
}

/** The work gives plain data, or an error for the user. */
function isOrderly(work) {
  try {
    return isData(work());
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}

const holdsFor = (arbitrary, runs, judge) => fc.assert(fc.property(arbitrary, judge), settings(runs));

describe('nothing crashes on', () => {
  const SYNTAX = `{{ }} {% %} {# #} {%- -%} ( ) [ ] { } ' " \\ , . : | = * - if else endif for in endfor raw endraw set is not n 1 1e #jinja2:`;

  test('any text as a template', () => holdsFor(jumble(SYNTAX), 2000, (text) => isOrderly(() => run(text))));
  test('any text as a condition', () => holdsFor(jumble(SYNTAX), 1000, (text) => isOrderly(() => holds(text, scope))));
  test('any expression', () => holdsFor(expression, 2000, (text) => isOrderly(() => run(`{{ ${text} }}`))));
  test('any statements', () => holdsFor(template, 500, (text) => isOrderly(() => run(text))));

  const calls = [
    ...namesOf('filter').map((name) => (value, args) => `(${value}) | ${name}(${args})`),
    ...namesOf('test').map((name) => (value, args) => `(${value}) is ${name}(${args})`),
    ...namesOf('lookup').map((name) => (value, args) => `query('${name}', ${value}, ${args})`),
    ...methodNames.map((name) => (value, args) => `(${value}).${name}(${args})`),
    ...functionNames.map((name) => (_, args) => `${name}(${args})`),
  ];
  const atom = fc.constantFrom(...ATOMS);
  const call = fc
    .tuple(fc.constantFrom(...calls), atom, fc.array(atom, { maxLength: 3 }))
    .map(([spell, value, args]) => spell(value, args));

  test('any builtin with any arguments', () => holdsFor(call, 4000, (text) => isOrderly(() => run(`{{ ${text} }}`))));

  test('any format', () => {
    const formats = fc.tuple(jumble('% { } : ! . , _ 0 5 * # + < = ^ z d s r f e g x c ( ) [ ] a', 8), atom);
    holdsFor(formats, 1000, ([format, value]) =>
      [`format % (${value})`, `format.format(${value}, 3)`].every((text) =>
        isOrderly(() => run(`{{ ${text} }}`, scopeOf('{}', { format }))),
      ),
    );
  });

  const PATTERN = String.raw`( ) (?: (?P<a> (?P=a) (?= (?<! (?> (?i: (?-i: (?i) (?x) (?a) (?# [ ] [^ - * + ? {2} {,3} {1, | ^ $ . \ \1 \w \W \b \S \x4 \0 \g<a> a B #`;

  test('any pattern and replacement', () =>
    holdsFor(fc.tuple(jumble(PATTERN, 7), jumble(PATTERN, 3), jumble('a B aa')), 3000, ([pattern, replacement, text]) =>
      isOrderly(() =>
        Array.from(text.matchAll(pythonRegExp(pattern, 'g')), (match) => expandReplacement(replacement, match)),
      ),
    ));
});

describe('any text is unchanged by', () => {
  const anyText = fc.oneof(
    fc.string({ unit: 'binary' }),
    jumble(`{{ }} {% ' " \\ : # - a 1 yes ${'word'.repeat(9)}`, 30),
  );

  test.each([
    'text',
    'text | b64encode | b64decode',
    '([text] | to_json | from_json)[0]',
    '({text: text} | to_nice_json | from_json)[text]',
    "text | urlencode | replace('+', '%2B') | urldecode",
    "text | regex_search('\\A' ~ text | regex_escape ~ '\\Z')",
    "'{}'.format(text)",
  ])('%s', (through) => holdsFor(anyText, 200, (text) => run(`{{ ${through} }}`, scopeOf('{}', { text })) === text));

  test('standing outside the tags of a template', () => {
    const plain = anyText.filter((text) => !/\{[{%#]|\{$|\r|^#jinja2:/.test(text));
    holdsFor(plain, 300, (text) => run(`${text}{{ 'x' }}${text}`) === `${text}x${text}`);
  });
});

test('any bytes are unchanged by b64decode and b64encode', () =>
  holdsFor(fc.uint8Array(), 300, (bytes) => {
    const text = Buffer.from(bytes).toString('base64');
    return run('{{ text | b64decode | b64encode }}', scopeOf('{}', { text })) === text;
  }));
