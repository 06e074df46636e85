// Random templates, well-formed or not, for the property tests.
import fc from 'fast-check';
import { BUILTINS, FUNCTIONS, METHODS } from '../../../runner/template/builtins/index.ts';

export const settings = (numRuns: number) => ({ seed: 1, numRuns });

/** These run programs, write files or are slow on purpose, so they have tests of their own. */
const LEFT_OUT = ['pipe', 'lines', 'url', 'password', 'password_hash', 'vault'];
export const namesOf = (kind) =>
  [...BUILTINS[kind].keys()].filter((name) => /^\w/.test(name) && !LEFT_OUT.includes(name));
export const methodNames = [...new Set([...METHODS.values()].flatMap((table) => [...table.keys()]))];
export const functionNames = [...FUNCTIONS.keys()].filter((name) => !/^(lookup|query|q)$/.test(name));

export const ATOMS =
  String.raw`0 1 -1 2 16 300 10**12 -10**30 10**400 0.0 1.5 -2.5e300 ('nan'|float) ('inf'|float) true none omit missing
  '' 'a' '%s' '%5.2d' '{:>{}}' '(' '\' '[z-a]' '\1' '/' '.' '😀' '1.0' '10.0.0.1/8' '::1' '%Y' 'upper' 'odd' 'name' 'a=1' '\udc80'
  [] [[]] [none] (1,'a') {} {1:2} n word nums conf users mixed partly result range namespace() now() 'a'.encode()
  (now()-now())`.split(/\s+/);

const pick = (choices: string[]) => fc.constantFrom(...choices);
const spelled = (parts: TemplateStringsArray, ...holes) =>
  fc.tuple(...holes).map((values) => String.raw({ raw: parts }, ...values));

export const { expression, template } = fc.letrec((tie) => {
  const [e, body] = [tie('expression'), tie('template')];
  const args = fc.array(e, { maxLength: 3 }).map((items) => items.join(', '));
  const operator = pick('+ - * / // % ** ~ == < >= in and or'.split(' '));
  const statement = fc.oneof(
    { maxDepth: 3 },
    pick([
      'text',
      '\n',
      '{# a #}',
      '{% break %}',
      '{{ m() }}',
      '{{ caller() }}',
      '{{ loop.index }}',
      '{{ super() }}',
      '{{ self.b() }}',
    ]),
    spelled`{{ ${e} }}`,
    spelled`{% set n = ${e} %}`,
    spelled`{% ${pick(['include', 'extends', 'do', 'set a, conf.b ='])} ${e} %}`,
    spelled`{%- if ${e} %}${body}{% else -%}${body}{% endif %}`,
    spelled`{% for n in (${e}) recursive %}${body}{% endfor %}`,
    spelled`{% macro m(a=1) %}${body}{% endmacro %}`,
    spelled`{% call m() %}${body}{% endcall %}`,
    spelled`{% block b %}${body}{% endblock %}`,
    spelled`{% filter ${pick(namesOf('filter'))} %}${body}{% endfilter %}`,
  );
  return {
    template: fc.array(statement, { maxLength: 3 }).map((parts) => parts.join('')),
    expression: fc.oneof(
      { maxDepth: 3, depthSize: 'medium' },
      pick(ATOMS).map((atom) => `(${atom})`),
      spelled`[${args}]`,
      spelled`(${e} ${operator} ${e})`,
      spelled`${e}[${e}]`,
      spelled`${e}[${e}:${e}:${e}]`,
      spelled`(${e} | ${pick(namesOf('filter'))}(${args}))`,
      spelled`(${e} is ${pick(namesOf('test'))}(${args}))`,
      spelled`${e}.${pick(methodNames)}(${args})`,
      spelled`${pick(functionNames)}(${args})`,
      spelled`lookup('${pick(namesOf('lookup'))}', ${args})`,
    ),
  };
});

/** Any run of these pieces and of other characters. */
export function jumble(pieces: string, maxLength = 14) {
  const piece = fc.oneof(
    { arbitrary: pick([' ', '\n', ...pieces.split(/\s+/)]), weight: 9 },
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  return fc.array(piece, { maxLength, size: 'max' }).map((parts) => parts.join(''));
}
