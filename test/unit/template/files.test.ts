import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { renderFile } from '../../../runner/template/index.ts';
import { folderWith, run, scope, scopeOf } from './fixture.ts';

const render = (name, content, within = scope) => renderFile(join(folderWith({ [name]: content }), name), within);

describe('a Jinja file', () => {
  test.each([
    ['{{ word }}\n', 'hello\n'],
    ['{{ n }}\n', '7'],
    ['{{ nums }}', '[3, 1, 2]'],
    ['', ''],
    ['\ufeffa\r\n{% if n %}\r\nb\r\n{% endif %}\r\n', 'a\nb\n'],
    [String.raw`{{ 'a\tb' }}`, 'a\tb'],
    ['#jinja2: lstrip_blocks: True\n  {% if n %}\n  a {% if n %}b{% endif %}\n  {%+ endif %}', '  a b  '],
    ['#jinja2:trim_blocks: False\n{% if n %}\na{% endif %}', '\na'],
  ])('%j gives %j', async (content, expected) => {
    expect(await render('a.j2', content)).toBe(expected);
  });

  test.each([
    ['a\n{% for x in nums %}\n{{ x.y }}\n{% endfor %}', 3, "'x.y' is undefined"],
    ['a\n{{ [missing] }}', 2, "'missing' is undefined"],
    ['{% if false %}\n{% elif missing %}\n{% endif %}', 2, "'missing' is undefined"],
    ['#jinja2: trim_blocks: True\na\n{{ a + }}', 3, 'syntax error'],
    ['a\n{% if n %}\nb\n', 2, 'never closed'],
    ['#jinja2: line_comment_prefix: "#"\n', 1, 'does not support'],
  ])('%j fails at line %i', async (content, line, message) => {
    await expect(render('a.j2', content)).rejects.toMatchObject({
      message: expect.stringContaining(message),
      position: { file: expect.stringMatching(/a\.j2$/), line },
    });
  });
});

test("the template module's options set the syntax, and an included file shares them", async () => {
  const folder = folderWith({
    'a.j2': "  <% include 'b.j2' %>\n[[ template_path ]] [[ template_destpath ]]\n",
    'b.j2': '[[ n ]]\n\n',
  });
  const delimiters = {
    block_start_string: '<%',
    block_end_string: '%>',
    variable_start_string: '[[',
    variable_end_string: ']]',
  };
  const options = { ...delimiters, lstrip_blocks: true, newline_sequence: '\r\n', src: 'a.j2', dest: '/etc/a' };
  expect(await renderFile(join(folder, 'a.j2'), scope, options)).toBe('7\r\na.j2 /etc/a\r\n');
});

test.each([
  "{% include 'b.j2' %}",
  "{% extends 'b.j2' %}",
  "{% import 'b.j2' as b %}",
  "{{ lookup('template', 'b.j2') }}",
])('an error in the file that %s reads is laid at that file', async (content) => {
  const playbook_dir = folderWith({ 'a.j2': content, 'b.j2': '\n\n{{ 1 / 0 }}' });
  await expect(renderFile(join(playbook_dir, 'a.j2'), scopeOf('{}', { playbook_dir }))).rejects.toMatchObject({
    position: { file: join(playbook_dir, 'b.j2'), line: 3 },
  });
});

describe('a Handlebars file', () => {
  test.each([
    ['{{n}}{{n}} {{partly.good}} {{nothing}}{{result.changed}}\n', '77 7 true\n'],
    ['{{#each users}}\n{{@index}}:{{name}}:{{../n}}\n{{/each}}\n', '0:bob:7\n1:Al:7\n2:cy:7\n'],
    ['{{#each nums}}{{this}}{{../word}}{{/each}}', '3hello1hello2hello'],
    ['{{#each result}}{{@key}}={{this}} {{/each}}', 'changed=true failed=false '],
    ['{{#if (eq n 7)}}a{{/if}}{{#if missing.x}}b{{else if word}}c{{/if}}', 'ac'],
    ['{{#with conf.a as |a|}}{{json a}}{{/with}} {{json word}}', '{"x": [1, 2]} "hello"'],
    ['a {{~n~}} b{{! why }}', 'a7b'],
  ])('%j gives %j', async (content, expected) => {
    expect(await render('a.hbs', content)).toBe(expected);
  });

  const awkward = `<a&b> {{n}} 'c' "d" \\ $HOME %i\n\t;`;
  const within = scopeOf('n: 1', { awkward });

  test('inserts values as they are', async () => {
    expect(await render('a.hbs', '{{awkward}}', within)).toBe(awkward);
  });

  test('quotes one word for the shell', async () => {
    const script = await render('a.hbs', 'printf %s. {{quote awkward}}', within);
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(`${awkward}.`);
  });

  test('quotes one word for systemd', async () => {
    expect(await render('a.hbs', '{{systemd awkward}}', within)).toBe(
      String.raw`"<a&b> {{n}} 'c' \"d\" \\ $$HOME %%i\n\x09;"`,
    );
  });

  test.each([
    ['{{missing}}', '{{missing}} reads something that is undefined.'],
    ['{{quote conf.nope.x}}', '{{quote conf.nope.x}} reads something that is undefined.'],
    ['{{#each missing}}{{/each}}', '{{#each missing}} reads something that is undefined.'],
    ['{{word.constructor}}', '{{word.constructor}} reads something that is undefined.'],
    ['{{nums}}', 'A list cannot be inserted as text.'],
    ['{{eq n}}', "The helper 'eq' takes 2 argument(s)."],
    ['{{upper word}}', 'Handlebars error: unknown helper upper.'],
    ['{{#word}}{{/word}}', 'Handlebars error: unknown block word.'],
    ['{{#if n}}{{/each}}', "Handlebars error: if doesn't match each."],
    ['{{n}', 'Handlebars error: a tag is malformed or a block is never closed.'],
  ])('%j fails at its line', async (content, message) => {
    await expect(render('a.hbs', `first\n${content}`)).rejects.toMatchObject({ message, position: { line: 2 } });
  });
});

describe('lookups', () => {
  test('search each folder in turn, its files/ or templates/ first', () => {
    const root = folderWith({
      'role/files/a': 'role {{ n }}\n',
      'role/a': 'beside',
      'play/a': 'play',
      'play/templates/t.j2': '{{ n }}{{ extra }}\n',
      'play/vars/Debian.yml': '',
    });
    const within = scopeOf('n: 1', { ansible_search_path: [join(root, 'role'), join(root, 'play')] });
    expect(run("{{ lookup('file', 'a') }}", within)).toBe('role {{ n }}');
    expect(run("{{ lookup('template', 't.j2', template_vars={'extra': 2}) }}", within)).toBe('12\n');
    expect(run("{{ lookup('first_found', {'files': ['Arch.yml', 'Debian.yml'], 'paths': ['vars']}) }}", within)).toBe(
      join(root, 'play/vars/Debian.yml'),
    );
    expect(() => run("{{ lookup('first_found', ['x', 'y']) }}", within)).toThrow(
      'None of these files was found: x, y.',
    );
  });

  test("read the controller's environment", () => {
    vi.stubEnv('BATON_EXAMPLE', 'set');
    expect(run("{{ query('env', 'BATON_EXAMPLE', 'toString') }}")).toEqual(['set', '']);
    vi.unstubAllEnvs();
  });
});
