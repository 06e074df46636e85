import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../runner/source/errors.ts';
import { Template } from '../../../runner/source/value.ts';
import { encrypt } from '../../../runner/source/vault/cipher.ts';
import { holds, hostVariables, lookUp, renderFile, toText } from '../../../runner/template/index.ts';
import { functionNames, methodNames, namesOf } from './arbitrary.ts';
import { folderWith, run, scopeOf, show } from './fixture.ts';

/** The result as text; or nothing, if the template is refused. */
function attempt(work) {
  try {
    return toText(work());
  } catch (error) {
    if (error instanceof InputError) return '';
    throw error;
  }
}

describe('text from a host', () => {
  const FROM_HOST = [
    '{{ canary }}',
    '{% print canary %}',
    "'{{ canary }}'",
    '["{{ canary }}"]',
    'a={{ canary }}',
    'a default="{{ canary }}"',
    'canary',
  ];

  /** Reading `canary` is what evaluating the text would do. */
  function watchedScope(text, folder = '.') {
    const inner = scopeOf('alias: "{{ text }}"\nheld: { a: ["{{ text }}"] }', { text, ansible_search_path: [folder] });
    const reads = [];
    const within = {
      names: inner.names,
      lookup(name) {
        if (name === 'canary') reads.push(text);
        return name === 'hostvars' ? new Map([['tick', hostVariables(within)]]) : inner.lookup(name);
      },
    };
    return { within, reads };
  }

  test.each(FROM_HOST)('%s is evaluated by no filter, test, method or lookup', (text) => {
    const { within, reads } = watchedScope(text);
    // The vars lookup is asked for a variable by name, which is its purpose.
    const lookups = namesOf('lookup').filter((name) => name !== 'vars');
    const uses = [
      ...namesOf('filter').flatMap((name) => [
        `text | ${name}`,
        `[text] | ${name}(text)`,
        `text | ${name}(text, text)`,
      ]),
      ...namesOf('test').flatMap((name) => [`text is ${name}`, `text is ${name}(text)`]),
      ...methodNames.map((name) => `text.${name}(text)`),
      ...functionNames.map((name) => `${name}(text)`),
      ...lookups.flatMap((name) => [`lookup('${name}', text)`, `lookup('${name}', [text], '{{ text }}')`]),
    ];
    for (const use of uses) attempt(() => run(`{{ ${use} }}`, within));
    for (const name of lookups) attempt(() => lookUp(name, new Template('{{ [text] }}'), within));
    attempt(() => holds(new Template('{{ text }}'), within));
    attempt(() => holds(new Template("'{{ text }}' == ''"), within));
    expect(reads).toEqual([]);
  });

  test.each(FROM_HOST)('%s comes unchanged through variables, files and macros', async (text) => {
    const folder = folderWith({
      'data.txt': text,
      'inner.j2': '{{ text }}',
      'base.j2': '{% block a %}{% endblock %}',
      'main.j2':
        "{% extends 'base.j2' %}{% block a %}{% filter trim %}{% include 'inner.j2' %}{% endfilter %}{% endblock %}",
    });
    const { within, reads } = watchedScope(text, folder);
    const ways = [
      'alias',
      'held.a[0]',
      'hostvars.tick.held.a[0]',
      'vars.alias',
      "lookup('vars', 'alias')",
      "lookup('file', 'data.txt')",
      "lookup('pipe', 'printf %s ' ~ text | quote)",
      "lookup('template', 'inner.j2', template_vars={'text': alias})",
    ];
    expect(ways.map((way) => run(`{{ ${way} }}`, within))).toEqual(ways.map(() => text));
    expect(run('{% macro m(a) %}{{ a }}{% endmacro %}{% set b %}{{ m(text) }}{% endset %}{{ b }}', within)).toBe(text);
    expect(await renderFile(join(folder, 'main.j2'), within)).toBe(text);
    expect(reads).toEqual([]);
  });

  test('cannot have a vault opened', () => {
    const text = `a: !vault ${JSON.stringify(encrypt(Buffer.from('secret'), 'password'))}`;
    expect(() => run('{{ text | from_yaml }}', scopeOf('{}', { text }))).toThrow('It holds a !vault value.');
  });
});

describe('JavaScript', () => {
  const prototypes = [Object, Function, Array, Map, String, Date].map(({ prototype }) => prototype);
  const INSIDE = [
    'prototype',
    'typeName',
    'attribute',
    'attributes',
    'text',
    'data',
    'raw',
    'bytes',
    'micros',
    'clock',
    'error',
  ];
  /** Every name that JavaScript has and templates have not. */
  const names = [...new Set([...prototypes.flatMap(Object.getOwnPropertyNames), ...INSIDE])].filter(
    (name) => ![...methodNames, ...namesOf('filter'), ...namesOf('test'), 'name', 'arguments', 'size'].includes(name),
  );
  const within = scopeOf('word: a\nconf: { a: 1 }\nshort: [1]', { names, long: Array(300).fill('a') });

  test('does not give the length of a text or list', () => {
    expect(run("{{ [word.length, short.length, long['length'], conf.size] | select('defined') }}", within)).toEqual([]);
  });

  test.each([
    ...[
      'word',
      'conf',
      'short',
      'long',
      '1',
      'none',
      '(1, 2)',
      '{}',
      'omit',
      'vars',
      'range',
      'dict',
      'word.upper',
      'namespace()',
    ],
    ...['cycler(1)', 'now()', '(now() - now())', 'word.encode()', 'loop', 'm', 'self', "('{}' | from_json)"],
  ])('is not reached through %s', (subject) => {
    const ways = `[${subject}[name], ${subject} | attr(name), [${subject}] | map(attribute=name) | first, name | extract(${subject})]`;
    const found = `{% for name in names %}{% if ${ways} | select('defined') %}{{ name }} {% endif %}{% endfor %}`;
    expect(run(`{% macro m() %}{% endmacro %}{% block b %}{% endblock %}${found}`, within)).toBeNull();
  });

  test.each([
    'NAME',
    'word | NAME',
    'word is NAME',
    'lookup(name)',
    "'{0.NAME}'.format(conf)",
    "'{NAME}'.format_map(conf)",
    "'%(NAME)s' % conf",
    'word | hash(name)',
    'word | comment(name)',
    'word | urlsplit(name)',
    'word | b64encode(name)',
    'word | password_hash(name)',
    "'::1' | ipaddr(name)",
    'conf | combine(conf, list_merge=name)',
    "word | regex_replace('(?P<a>a)', '\\g<NAME>')",
    "lookup('env', name)",
    "lookup('config', name)",
    "conf | json_query('[NAME, {a: a}.NAME, [a].NAME, a.NAME]') | select | first",
    "now().isoformat('T', name)",
  ])('is not reached by %s', (use) => {
    const results = names.map((name) =>
      attempt(() => run(`{{ ${use.replaceAll('NAME', name)} }}`, scopeOf('word: a\nconf: { a: 1 }', { name }))),
    );
    expect(results.filter(Boolean)).toEqual([]);
  });

  test.each([
    `'{"__proto__": {"a": 1}}' | from_json`,
    "'__proto__: {a: 1}' | from_yaml",
    "{} | combine({'__proto__': {'a': 1}}, recursive=true)",
    "[{'key': '__proto__', 'value': {'a': 1}}] | items2dict",
    "dict(__proto__={'a': 1})",
    "{'__proto__': {'a': 1}} | json_query('@')",
  ])('%s gives an ordinary key', (expression) => {
    expect(show(`{{ ${expression} }}`)).toBe("{'__proto__': {'a': 1}}");
    expect({}).not.toHaveProperty('a');
  });
});
