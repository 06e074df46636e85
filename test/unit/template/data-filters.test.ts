import { describe, expect, test } from 'vitest';
import { show } from './fixture.ts';

// Each expected result is what ansible-core 2.19.11 gave for the same template and variables.
const CASES = {
  'general filters': [
    ["{{ ['' | default('d'), '' | d('d', true), nothing | default('d'), missing | default] }}", "['', 'd', None, '']"],
    [
      "{{ ['yes', 'On', 'TRUE', '1', 1, 1.0, 'no', '', 'y', 2, none, [1]] | map('bool') }}",
      '[True, True, True, True, True, True, False, False, False, False, False, False]',
    ],
    [
      "{{ ['42', ' -7 ', '4.9', 'x', '', none, 3.9, true, '010', '1e3', '1_0', '0x1f', [1]] | map('int') }}",
      '[42, -7, 4, 0, 0, 0, 3, 1, 10, 1000, 10, 0, 0]',
    ],
    ["{{ ['ff' | int(base=16), '0o17' | int(0, 8), 'x' | int(5), '0x1f' | int(base=0)] }}", '[255, 15, 5, 31]'],
    ["{{ ['1.5', 2, 'x', none] | map('float') }}", '[1.5, 2.0, 0.0, 0.0]'],
    [
      "{{ [2.5 | round, 3.5 | round, 2.675 | round(2), 7 | round, 2.1 | round(0, 'ceil'), 1250 | round(-2)] }}",
      '[2.0, 4.0, 2.67, 7, 3.0, 1200]',
    ],
    [
      "{{ [1, 1.0, true, none, 'a', [], {}, nums, conf] | map('type_debug') }}",
      "['int', 'float', 'bool', 'NoneType', 'str', 'list', 'dict', 'list', 'dict']",
    ],
    ['{{ [none | ternary(1, 2), none | ternary(1, 2, 3)] }}', '[2, 3]'],
    ['{{ [none | string, nums | string, n | lower, none | trim] }}', "['None', '[3, 1, 2]', '7', 'None']"],
    [
      "{{ [range(3) | list, range(5, 0, -2) | list, dict(a=1), dict([['b', 2]])] }}",
      "[[0, 1, 2], [5, 3, 1], {'a': 1}, {'b': 2}]",
    ],
  ],
  'list filters': [
    [
      "{{ [nums | first, nums | last, nums | min, nums | max, nums | sum, word | length, conf | list, 'é😀' | length] }}",
      "[3, 2, 1, 3, 6, 5, ['b', 'a'], 2]",
    ],
    [
      "{{ [nums | sort, nums | sort(reverse=true), ['b', 'A', 'C'] | sort, ['b', 'C'] | sort(case_sensitive=true)] }}",
      "[[1, 2, 3], [3, 2, 1], ['A', 'b', 'C'], ['C', 'b']]",
    ],
    ["{{ users | sort(attribute='name,uid') | join(',', attribute='name') }}", "'Al,bob,cy'"],
    [
      "{{ [users | sum(attribute='uid'), (users | max(attribute='uid')).name, [[1], [2]] | sum(start=[])] }}",
      "[6, 'cy', [1, 2]]",
    ],
    ["{{ ['a', 'A'] | unique }}", "['a']"],
    [
      '{{ [nums | union([4, 1]) | sort, nums | intersect([2, 9]), nums | difference([1]) | sort, nums | symmetric_difference([1, 4]) | sort] }}',
      '[[1, 2, 3, 4], [2], [2, 3], [2, 3, 4]]',
    ],
    [
      '{{ [[1, [2, [3, none]]] | flatten, [1, [2, [3]]] | flatten(1), [none] | flatten(skip_nulls=false)] }}',
      '[[1, 2, 3], [1, 2, [3]], [None]]',
    ],
    [
      "{{ [nums | zip('ab'), [1, 2] | product('ab') | map('join'), nums | reverse, word | reverse] }}",
      "[[[3, 'a'], [1, 'b']], ['1a', '1b', '2a', '2b'], [2, 1, 3], 'olleh']",
    ],
    [
      "{{ [nums | select('odd'), nums | reject('>', 1), ['', 'a'] | select, nums | select('in', [1]), none | select] }}",
      "[[3, 1], [1], ['a'], [1], []]",
    ],
    ["{{ users | selectattr('admin', 'defined') | rejectattr('admin') | map(attribute='name') }}", "['Al']"],
    ["{{ users | map(attribute='admin', default='?') }}", "[True, False, '?']"],
    [
      "{{ users | map(attribute='name') | map('replace', 'b', 'x', 1) | map('ansible.builtin.upper') }}",
      "['XOB', 'AL', 'CY']",
    ],
    [
      "{{ [[0, 2] | map('extract', nums), 'a' | extract(conf, ['x', 1]), 'a' | extract(conf, 'x')] }}",
      '[[3, 2], 2, [1, 2]]',
    ],
    ['{{ [[5] | random, 1 | random] }}', '[5, 0]'],
    ["{{ [1, none] | join(',') }}", "'1,None'"],
  ],
  'mapping filters': [
    ["{{ conf | combine({'a': {'y': 1}}, {'c': 2}) }}", "{'b': 1, 'a': {'y': 1}, 'c': 2}"],
    [
      "{{ conf | combine({'a': {'x': [2, 3]}}, recursive=true, list_merge='append_rp') }}",
      "{'b': 1, 'a': {'x': [1, 2, 3]}}",
    ],
    ["{{ [{'a': 1}, {'b': 2}] | combine }}", "{'a': 1, 'b': 2}"],
    ["{{ {'a': 1} | dict2items(key_name='k') }}", "[{'k': 'a', 'value': 1}]"],
    ["{{ users | items2dict(key_name='name', value_name='uid') }}", "{'bob': 2, 'Al': 1, 'cy': 3}"],
    [
      "{{ [conf | dictsort | map('first'), {'a': 2, 'b': 1} | dictsort(by='value')] }}",
      "[['a', 'b'], [['b', 1], ['a', 2]]]",
    ],
  ],
  'JSON and YAML': [
    [
      "{{ {'b': [1, 1.0, none, true], 'a': 'é\"', 1: {}} | to_json }}",
      '\'{"b": [1, 1.0, null, true], "a": "\\\\u00e9\\\\"", "1": {}}\'',
    ],
    [
      '{{ conf | to_nice_json }}',
      '\'{\\n    "a": {\\n        "x": [\\n            1,\\n            2\\n        ]\\n    },\\n    "b": 1\\n}\'',
    ],
    [
      '{{ conf | to_json(indent=1, sort_keys=true, ensure_ascii=false) }}',
      '\'{\\n "a": {\\n  "x": [\\n   1,\\n   2\\n  ]\\n },\\n "b": 1\\n}\'',
    ],
    ["{{ conf | to_json(separators=(',', ':')) }}", '\'{"b":1,"a":{"x":[1,2]}}\''],
    [
      '{{ \'{"2": 1.0, "1": [18446744073709551615, "s", null, -1e2], "__proto__": 1}\' | from_json }}',
      "{'2': 1.0, '1': [18446744073709551615, 's', None, -100.0], '__proto__': 1}",
    ],
    ['{{ conf | to_yaml }}', "'a:\\n  x: [1, 2]\\nb: 1\\n'"],
    ['{{ conf | to_nice_yaml }}', "'a:\\n    x:\\n    - 1\\n    - 2\\nb: 1\\n'"],
    [
      '{{ users | to_nice_yaml(indent=2) }}',
      "'- admin: true\\n  name: bob\\n  uid: 2\\n- admin: false\\n  name: Al\\n  uid: 1\\n- name: cy\\n  uid: 3\\n'",
    ],
    [
      '{{ users | to_nice_yaml }}',
      "'-   admin: true\\n    name: bob\\n    uid: 2\\n-   admin: false\\n    name: Al\\n    uid: 1\\n-   name: cy\\n    uid: 3\\n'",
    ],
    [
      "{{ {'u': users[:1], 'l': [[1, 2]]} | to_nice_yaml }}",
      "'l:\\n-   - 1\\n    - 2\\nu:\\n-   admin: true\\n    name: bob\\n    uid: 2\\n'",
    ],
    [
      "{{ {'u': users[:1], 'l': [[1, 2]]} | to_nice_yaml(indent=2) }}",
      "'l:\\n- - 1\\n  - 2\\nu:\\n- admin: true\\n  name: bob\\n  uid: 2\\n'",
    ],
    [
      "{{ {'a': 'yes', 'b': '0644', 'c': 1.0, 'd': none, 'e': '', 'f': [], 'g': 'a: b', 'h': '*', 'i': '10.0.0.1:80'} | to_nice_yaml }}",
      "\"a: 'yes'\\nb: '0644'\\nc: 1.0\\nd: null\\ne: ''\\nf: []\\ng: 'a: b'\\nh: '*'\\ni: 10.0.0.1:80\\n\"",
    ],
    ['{{ nums | to_yaml }}', "'[3, 1, 2]\\n'"],
    ['{{ word | to_yaml }}', "'hello\\n'"],
    ["{{ ['a: [1, yes]' | from_yaml, '' | from_yaml, nums | from_yaml] }}", "[{'a': [1, True]}, None, [3, 1, 2]]"],
    [
      "{{ {'a': ['x=y:z', {'b': {}}]} | to_nice_yaml(indent=2, explicit_start=true) }}",
      "'---\\na:\\n- x=y:z\\n- b: {}\\n'",
    ],
  ],
  addresses: [
    [
      "{{ ['10.0.0.1', 'x', '10.0.0.0/8', 'FD00:0::1', '10.0.0.256', ''] | ansible.utils.ipaddr }}",
      "['10.0.0.1', '10.0.0.0/8', 'fd00::1']",
    ],
    [
      "{% for q in ['address', 'host', 'net', 'network', 'subnet', 'netmask', 'broadcast', 'prefix', 'size', 'version', 'bool', 1, -1, 999, '10.0.0.0/8'] %}{{ ['10.1.2.3/24' | ansible.utils.ipaddr(q)] }}{% endfor %}",
      "\"['10.1.2.3']['10.1.2.3/24'][None]['10.1.2.0']['10.1.2.0/24']['255.255.255.0']['10.1.2.255'][24][256][4][True]['10.1.2.1/24']['10.1.2.255/24'][False]['10.1.2.3/24']\"",
    ],
    [
      "{% for q in ['address', 'host', 'net', 'network/prefix', 3] %}{{ ['10.1.2.0/24' | ansible.utils.ipaddr(q)] }}{% endfor %}",
      "\"[None][None]['10.1.2.0/24']['10.1.2.0/24']['10.1.2.3/24']\"",
    ],
    [
      "{% for q in ['address', 'host', 'net', 'broadcast', 'prefix', 1] %}{{ ['10.1.2.3' | ansible.utils.ipaddr(q)] }}{% endfor %}",
      "\"['10.1.2.3']['10.1.2.3/32'][None][None][32]['10.1.2.3']\"",
    ],
    [
      "{% for q in ['address', 'net', 'netmask', 10] %}{{ ['fd00::/112' | ansible.utils.ipaddr(q)] }}{% endfor %}",
      "\"['fd00::']['fd00::/112']['ffff:ffff:ffff:ffff:ffff:ffff:ffff:0']['fd00::a/112']\"",
    ],
    [
      "{{ ['x' | ansible.utils.ipaddr, 'fd00::1' | ansible.utils.ipv4, 'fd00::1' | ansible.utils.ipv6, '10.0.0.1/255.0.0.0' | ansible.utils.ipaddr] }}",
      "[False, False, 'fd00::1', '10.0.0.1/8']",
    ],
    [
      "{{ ['10.0.0.1' is ansible.utils.ipv4, '::1' is ansible.utils.ipv4, '::1' is ansible.utils.ipv6, 'x' is ansible.utils.ip] }}",
      '[True, False, True, False]',
    ],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%j gives what Ansible gives', (template, expected) => {
    expect(show(template)).toBe(expected);
  });
});
