import { describe, expect, test } from 'vitest';
import { show } from './fixture.ts';

// Each expected result is what ansible-core 2.19.11 gave for the same template and variables.
const CASES = {
  'text filters': [
    [
      "{{ [' a ' | trim, 'xax' | trim('x'), 'hELLO wo-rld' | capitalize, \"it's a-b\" | title, 'ab' | replace('', '-'), 101 | replace(1, 2)] }}",
      "['a', 'a', 'Hello wo-rld', \"It's A-B\", '-a-b-', '202']",
    ],
    [
      "{% set s = 'a\\n\\nb\\n' %}{{ [s | indent, s | indent(2, true), s | indent('>', blank=true)] }}",
      "['a\\n\\n    b\\n', '  a\\n\\n  b\\n', 'a\\n>\\n>b\\n>']",
    ],
    [
      "{{ ['a', 'a b', \"it's\", '', none, 1, 'k=v'] | map('quote') }}",
      "['a', \"'a b'\", '\\'it\\'\"\\'\"\\'s\\'', \"''\", \"''\", '1', 'k=v']",
    ],
    ["{{ ['%s-%03d' | format('a', 7), '%(k)s' | format(k=1)] }}", "['a-007', '1']"],
    [
      "{% set s = 'a\\n\\nb' %}{{ [s | comment, s | comment('c'), s | comment('cblock'), s | comment('xml')] }}",
      "['#\\n# a\\n#\\n# b\\n#', '//\\n// a\\n//\\n// b\\n//', '/*\\n *\\n * a\\n *\\n * b\\n *\\n */', '<!--\\n -\\n - a\\n -\\n - b\\n -\\n-->']",
    ],
    [
      "{% set s = 'a\\n' %}{{ [s | comment, 'a' | comment(decoration='; '), 'a' | comment(prefix='', postfix='--', postfix_count=2)] }}",
      "['#\\n# a\\n# \\n#', ';\\n; a\\n;', '# a\\n--\\n--']",
    ],
    ["{{ ['a,b' | split(','), ' a  b ' | split] }}", "[['a', 'b'], ['a', 'b']]"],
    [
      "{{ ['/a/b.c', '/a/', 'a', '/a', '//a//b'] | map('dirname') + ['/a/b.c', '/a/'] | map('basename') }}",
      "['/a', '/a', '', '/', '//a', 'b.c', '']",
    ],
    [
      "{{ [['a', 'b/', 'c'] | path_join, ['a', '/b'] | path_join, 'a/b.tar.gz' | splitext, '.rc' | splitext] }}",
      "['a/b/c', '/b', ['a/b.tar', '.gz'], ['.rc', '']]",
    ],
    [
      "{{ 'https://u:p@[::1]:443/a?b=1#c' | urlsplit }}",
      "{'fragment': 'c', 'hostname': '::1', 'netloc': 'u:p@[::1]:443', 'password': 'p', 'path': '/a', 'port': 443, 'query': 'b=1', 'scheme': 'https', 'username': 'u'}",
    ],
    ["{{ 'http://Example.org' | urlsplit('hostname') }}", "'example.org'"],
    ["{{ ['a b/é!' | urlencode, {'a': 'b c/d', 'e': 1} | urlencode] }}", "['a%20b/%C3%A9%21', 'a=b+c%2Fd&e=1']"],
    ["{{ ['é' | b64encode, 'w6k=' | b64decode, 'a' | b64encode(encoding='utf-16-le')] }}", "['w6k=', 'é', 'YQA=']"],
    [
      "{{ ['a' | hash('sha256'), 'a' | checksum, 'a' | md5, 'a' | to_uuid] }}",
      "['ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb', '86f7e437faa5a7fce15d1ddcb9eaeaea377667b8', '0cc175b9c0f1b6a831c399e269772661', '9b6d1a0c-51b1-5093-93fc-cf09a700edff']",
    ],
  ],
  patterns: [
    ["{{ 'v1.2' | regex_replace('^v(\\d+)\\.(?P<m>\\d+)$', '\\g<m>-\\1$&') }}", "'2-1$&'"],
    [
      "{{ ['aAa' | regex_replace('a', '-', ignorecase=true, count=2), 'ab' | regex_replace('(.*)', '<\\1>')] }}",
      "['--a', '<ab><>']",
    ],
    [
      "{% set s = 'a\\r\\nb\\n' %}{{ [s | regex_replace('$', '!'), s | regex_replace('^', '>', multiline=true), s | regex_findall('.+')] }}",
      "['a\\r\\nb!\\n!', '>a\\r\\n>b\\n>', ['a\\r', 'b']]",
    ],
    [
      "{{ [word | regex_search('l+'), word | regex_search('x'), word | regex_search('(h)(x)?(?P<v>e)', '\\1', '\\2', '\\g<v>')] }}",
      "['ll', None, ['h', None, 'e']]",
    ],
    [
      "{{ ['a1 b2' | regex_findall('\\w(\\d)'), 'a1 b2' | regex_findall('(\\w)(\\d)'), 'né à' | regex_findall('\\b\\w+\\b')] }}",
      "[['1', '2'], [['a', '1'], ['b', '2']], ['né', 'à']]",
    ],
    [
      "{{ ['a.b-c d_e/' | regex_escape, 'a.b+' | regex_escape('posix_basic')] }}",
      "['a\\\\.b\\\\-c\\\\ d_e/', 'a\\\\.b+']",
    ],
    [
      "{{ [word is match('ell'), word is search('ell'), word is regex('(?i)^H'), word is match('H', ignorecase=true)] }}",
      '[False, True, True, True]',
    ],
    [
      "{{ ['a]' is search('[]]'), 'a{b}' is search('a{b}'), 'aa' is match('a{,2}\\Z'), 'a-b:' is match('\\A[\\w\\-]+\\:'), 'abab' is match('(?P<x>ab)(?P=x)')] }}",
      '[True, True, True, True, True]',
    ],
    ["{{ 'ab' is match('(?x) a (?#no) b # why') }}", 'True'],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%j gives what Ansible gives', (template, expected) => {
    expect(show(template)).toBe(expected);
  });
});
