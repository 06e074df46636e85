vars:
  nums: [3, 1, 2]
  words: [b, A, a, C]
  conf: { b: 1, a: { x: [1, 2] } }
  users:
    - { name: bob, uid: 2, team: Ops, admin: true, keys: [k1, k2], home: { dirs: [a] } }
    - { name: Al, uid: 1, team: dev, admin: false, keys: [], home: { dirs: [b, c] } }
    - { name: cy, uid: 3, team: ops }
  partly: [1, "{{ missing }}"]
expressions: |
  # Items and slices
  nums[0]
  nums.1
  nums[-1]
  nums[3]
  nums[1:]
  nums[::-1]
  nums[5:1:-1]
  nums['a']
  nums[1.0]
  conf.a.x.0
  conf['a']['x'][1]
  conf.nope
  conf.nope.deeper | default(1)
  {1: 'a'}[1]
  {1: 'a'}[1.0]
  {1: 'a'}['1'] | default('no')
  {'a': 1, 'a': 2}
  {[1]: 2}
  (1, 2, 3)[1:] | string
  2 in nums
  'a' in conf
  [1] in [[1]]
  4 not in nums
  [1, 2] < [1, 3]
  {'a': 1} == {'a': 1.0}
  {} < {}
  partly[0]
  partly | length
  partly
  partly | select('defined')
  partly | map('default', 0)
  1 in partly
  conf | attr('b') | default('none')
  'a' | attr('upper') is callable
  ('a' | attr('upper'))()
  'a'.upper is defined
  conf.get is defined
  nums.append is defined
  'a'['upper']()
  # Basics
  nums | length
  conf | count
  5 | length
  none | length
  'ab' | list
  conf | list
  5 | list
  nums | first
  nums | last
  'ab' | last
  conf | first
  conf | last
  [] | first
  [] | last | default('d')
  nums | reverse
  'abc' | reverse
  conf | reverse
  5 | reverse
  nums | min
  nums | max
  words | min
  words | max(case_sensitive=true)
  users | max(attribute='uid')
  [] | min
  [1, 'a'] | max
  [1, 1.0] | max
  nums | sum
  [1, 0.5] | sum
  [0.1, 0.2, 0.3] | sum
  users | sum(attribute='uid')
  [[1], [2]] | sum(start=[])
  ['a'] | sum
  ['a'] | sum(start='')
  [] | sum
  nums | join
  nums | join(', ')
  users | join('/', attribute='name')
  [none, true, 1.0, [1]] | join(',')
  'abc' | join('-')
  conf | join(',')
  5 | join
  nums | join(0)
  nums | sort
  nums | sort(reverse=true)
  words | sort
  words | sort(true)
  words | sort(case_sensitive=true)
  users | sort(attribute='name') | map(attribute='uid')
  users | sort(attribute='team,uid', reverse=true) | map(attribute='uid')
  [[2, 'a'], [1, 'b']] | sort(attribute=0)
  [1, 'a'] | sort
  conf | sort
  'cab' | sort
  users | sort(attribute='admin')
  [none, none] | sort
  # Sets
  [1, 2, 1, 1.0, true] | unique
  words | unique
  words | unique(case_sensitive=true)
  users | unique(attribute='team') | length
  [[1], [1], {'a': 1}, {'a': 1}] | unique
  [{'a': 1, 'b': 2}, {'b': 2, 'a': 1}] | unique
  ['a', 'A', [1]] | unique
  'aab' | unique
  [1, '1'] | unique
  nums | union([2, 5]) | sort
  nums | intersect([2, 3, 9]) | sort
  nums | difference([1]) | sort
  nums | symmetric_difference([1, 9]) | sort
  nums | union([0])
  nums | difference([])
  [[1], [2]] | union([[1], [3]])
  [{'a': 1}, {'a': 2}] | difference([{'a': 1}])
  [[1], [2]] | intersect([[2]])
  [[1], [2]] | symmetric_difference([[2], [3]])
  ['a', 'A'] | union([]) | sort(case_sensitive=true)
  nums | union(5)
  conf | difference(['a'])
  ['a', 'ab'] | difference('ab')
  # Shapes
  [1, [2, [3, [4]]]] | flatten
  [1, [2, [3, [4]]]] | flatten(1)
  [1, [2]] | flatten(levels=0)
  [1, none, [none, 'None', 'null', '']] | flatten
  [1, none, [none]] | flatten(skip_nulls=false)
  [(1, 2), {'a': [1]}] | flatten
  'ab' | flatten
  5 | flatten
  range(7) | batch(3)
  range(7) | batch(3, 'x')
  [] | batch(2)
  nums | batch(0)
  range(7) | slice(3)
  range(7) | slice(3, 'x')
  range(4) | slice(2, 'x')
  nums | slice(5)
  nums | slice(0)
  nums | zip(words)
  nums | zip(words, 'xy')
  nums | zip
  nums | zip(words, strict=true)
  nums | zip(5)
  nums | zip_longest(words)
  nums | zip_longest(words, fillvalue=0)
  [1, 2] | product('ab')
  [0, 1] | product(repeat=2)
  nums | product([])
  nums | product(['x']) | map('join', '-')
  nums | permutations
  nums | permutations(2)
  nums | permutations(4)
  nums | combinations(2)
  nums | combinations(0)
  nums | combinations
  nums | combinations(-1)
  users | groupby('team') | map('first')
  users | groupby('team', case_sensitive=true) | map('first')
  users | groupby('admin', default=false) | map('last') | map('length')
  users | groupby('admin')
  [[1, 'a'], [1, 'b'], [0, 'c']] | groupby(0)
  (users | groupby('uid'))[0].grouper
  (users | groupby('uid'))[0].list
  users[:2] | subelements('keys') | map('last')
  users[:2] | subelements('home.dirs') | map('last')
  users[:2] | subelements(['home', 'dirs']) | length
  users | subelements('keys')
  users | subelements('keys', skip_missing=true) | length
  users | subelements('name')
  {'x': {'l': [1]}} | subelements('l')
  'a' | subelements('l')
  users | subelements(1)
  # Selection
  users | map(attribute='name')
  users | map(attribute='admin')
  users | map(attribute='admin', default='?')
  users | map(attribute='home.dirs.0', default='-')
  users | map(attribute='admin') | select('defined')
  words | map('upper')
  words | map('replace', 'a', 'x')
  nums | map('string') | map('ansible.builtin.int')
  words | map('nope')
  words | map
  none | map('upper')
  missing | map('upper') | default('d')
  ['a', 'b'] | map('extract', conf)
  ['a'] | map('extract', conf, 'x')
  ['a'] | map('extract', conf, ['x', 1])
  0 | extract(nums)
  'z' | extract(conf) | default('d')
  9 | extract(nums)
  [0, 1, '', 'a', none, []] | select
  [0, 1, ''] | reject
  nums | select('odd')
  nums | select('>', 1)
  nums | reject('in', [1, 2])
  words | select('match', 'a', ignorecase=true)
  nums | select('nope')
  users | selectattr('admin', 'defined') | selectattr('admin') | map(attribute='name')
  users | selectattr('admin')
  users | selectattr('uid', 'ge', 2) | length
  users | rejectattr('admin', 'undefined') | length
  users | rejectattr('team', 'eq', 'dev') | length
  users | selectattr('home.dirs', 'defined') | length
  users | selectattr('admin', 'eq', true)
  users | selectattr
  nums | select('odd') | length
  (nums | select('odd'))[0]
  nums | select('odd') + [0]
  # Mappings
  conf | dict2items
  conf | dict2items(key_name='k', value_name='v')
  nums | dict2items
  conf | dict2items | items2dict
  users | items2dict(key_name='name', value_name='uid')
  users | items2dict
  conf | items2dict
  [1] | items2dict
  conf | items
  nums | items
  missing | items
  {'b': 1, 'A': 2, 'a': 0} | dictsort
  {'b': 1, 'A': 2, 'C': 0} | dictsort(true)
  {'b': 1, 'a': 2} | dictsort(by='value')
  {'b': 1, 'a': 2} | dictsort(reverse=true)
  conf | dictsort(by='x')
  conf | combine({'b': 2, 'c': 3})
  conf | combine({'a': {'y': 1}})
  conf | combine({'a': {'y': 1}}, recursive=true)
  conf | combine({'c': 1}, {'c': 2})
  [conf, {'c': 1}] | combine
  conf | combine([{'c': 1}, {'d': 2}])
  [] | combine
  conf | combine(none)
  conf | combine('a')
  conf | combine(missing)
  (conf | combine({'c': omit})).c == omit
  conf | combine({}, nope=1)
  {'l': [1, 2]} | combine({'l': [2, 3]}, list_merge='keep')
  {'l': [1, 2]} | combine({'l': [2, 3]}, list_merge='append')
  {'l': [1, 2]} | combine({'l': [2, 3]}, list_merge='prepend')
  {'l': [1, 2]} | combine({'l': [2, 3]}, list_merge='append_rp')
  {'l': [1, 2]} | combine({'l': [2, 3]}, list_merge='prepend_rp')
  {'l': [1]} | combine({'l': [1]}, list_merge='append')
  conf | combine({'b': 2}, list_merge='x')
  {'a': {'l': [1]}, 'b': 1} | combine({'a': {'l': [1]}}, recursive=true, list_merge='append')
  {'l': [1], 'b': 1} | combine({'l': [1]}, recursive=true, list_merge='append')
  (conf | combine({'c': missing})).b
  users | rekey_on_member('name') | list
  {'x': {'id': 1}} | rekey_on_member('id')
  users | rekey_on_member('admin')
  [{'a': 1}, {'a': 1, 'b': 2}] | rekey_on_member('a')
  [{'a': 1}, {'a': 1, 'b': 2}] | rekey_on_member('a', duplicates='overwrite')
  nums | rekey_on_member('a')
  users | rekey_on_member('name', 'x')
  [['a', 1]] | community.general.dict
  1 | community.general.dict_kv('k')
  users | community.general.groupby_as_dict('name') | list
  ['1.10', '1.9', '1.2.1'] | community.general.version_sort
  [{'k': 2, 'a': 1}, {'k': 1}] | community.general.lists_mergeby([{'k': 2, 'b': 2}], 'k')
  [[{'k': 1, 'l': [1]}], [{'k': 1, 'l': [2]}]] | community.general.lists_mergeby('k', list_merge='append')
  users | community.general.keep_keys(target=['name', 'uid'])
  users | community.general.keep_keys(target='^.a', matching_parameter='regex')
  users | community.general.remove_keys(target=['s', 'e'], matching_parameter='ends_with')
  # Methods
  conf.keys() | list
  conf.values() | list
  conf.items() | list
  conf.keys()
  conf.get('b')
  conf.get('z')
  conf.get('z', 5)
  conf.copy()
  conf.fromkeys(['a', 'b'], 0)
  dict.fromkeys('ab')
  {'a': 1}.pop('a')
  {'a': 1}.pop('z')
  {'a': 1}.pop('z', 0)
  {'a': 1, 'b': 2}.popitem()
  {}.popitem()
  {}.setdefault('a', 1)
  {'a': 1}.update(b=2)
  conf.__contains__('a')
  conf.__getitem__('b')
  nums.__len__()
  nums.index(1)
  nums.index(9)
  [1, 2, 1].index(1, 1)
  [1, 1.0, 2].count(1)
  nums.copy()
  [1, 2].pop()
  [1, 2].pop(0)
  [].pop()
  [1].remove(2)
  (1, 2).index(2)
  (1, 1).count(1)
  (1, 2).append(3)
  # Functions
  range(3) | list
  range(1, 10, 4) | list
  range(3, 0, -1) | list
  range(0) | list
  range(1, 2, 0) | list
  range('3') | list
  range(1.5) | list
  range(2 ** 60, 2 ** 60 + 2) | list
  range(5)[-1]
  range(3) | string
  3 in range(5)
  dict(a=1)
  dict([['a', 1]], b=2)
  dict(conf, b=5)
  dict(words | zip(nums))
  dict(**conf)
  dict([1])
  range(*[1, 3]) | list
  namespace(a=1).a
  cycler(1, 2).next()
  cycler()
  joiner()()
  lipsum(2, false, 5, 6).split() | length
  undef()
  undef('why') | default(1)
  # Chance
  100 | random(seed='tick')
  60 | random(seed='a.example.com')
  1000 | random(seed=42)
  1000 | random(seed=0)
  1000 | random(seed=-7)
  1000 | random(seed=2 ** 70)
  1000 | random(seed='')
  1000 | random(seed='é')
  101 | random(start=10, step=10, seed='x')
  (2 ** 80) | random(seed='x')
  words | random(seed='x')
  'abcdef' | random(seed='y')
  1 | random
  [7] | random
  0 | random
  [] | random
  1.5 | random
  words | random(start=1)
  10 | random in range(10)
  range(10) | shuffle(seed='x')
  words | shuffle(seed=1)
  'abc' | shuffle(seed='z')
  nums | shuffle | sort
  [] | shuffle
  # General
  missing | default('d')
  missing | d
  none | default('d')
  '' | default('d', true)
  0 | default('d', boolean=true)
  missing | default(other) | default(2)
  missing.a[0] | default(1)
  missing | upper | default('d')
  (missing + 1) | default('d')
  nums | mandatory
  missing | mandatory
  missing | mandatory('set it') | default(1)
  true | ternary('a', 'b')
  '' | ternary('a', 'b')
  none | ternary('a', 'b')
  none | ternary('a', 'b', 'c')
  true | ternary('a', missing)
  missing | ternary('a', 'b')
  [1, omit, 2]
  missing | default(omit) == omit
  ['yes', 'On', 'TRUE', '1', 1, true, 1.0] | map('bool')
  ['no', 'off', 'false', '0', 0, false, '', none] | map('bool')
  ['y', 't', 2, 'maybe', [1], ' yes'] | map('bool')
  [1, 1.0, 'a', true, none, [], {}, (1,)] | map('type_debug')
  [nums, conf, nums | map('string')] | map('type_debug')
  missing | type_debug
  0 or 'a'
  1 and []
  not []
  none or none
  false and missing
  missing or 1
  'a' if nums else 'b'
  'a' if false else 'b' if false else 'c'
  ('a' if false) | length
  ('a' if false) is defined
  ('a' if false) ~ 'b'
  not 1 == 2
  not 'a' in 'b'
  1 + 2 ~ 3
  1 ~ 2 * 3
  -1 | abs
  [1, 2,]
  {'a': 1,}
  ()
  1 +
differences:
  - case: "{1: 'a'}[1.0]"
    baton: "error"
    reason: "As keys of a mapping, 1, 1.0 and true are three different keys."
  - case: "conf.get is defined"
    baton: "false"
    reason: "`x.items` without a call is the key named `items`, never the mapping's method."
  - case: "nums | union([0])"
    baton: "[3, 1, 2, 0]"
    reason: &order "`union`, `intersect` and `difference` keep the order of their input, where Ansible's order is that of a Python set."
  - case: "nums | difference([])"
    baton: "[3, 1, 2]"
    reason: *order
  - case: "nums | batch(0)"
    baton: "error"
    reason: "`batch` refuses a count below one."
  - case: "users | groupby('admin', default=false) | map('last') | map('length')"
    baton: "[2, 1]"
    reason: &sooner "An undefined item or key is an error only when its value is used; Ansible fails sooner in some filters, in `x[key]` and in recursive loops."
  - case: "(conf | combine({'c': missing})).b"
    baton: "1"
    reason: *sooner
  - case: "[1, omit, 2]"
    baton: "[1, 2]"
    reason: "`to_json` and `to_yaml` leave out what is `omit`, where Ansible fails."
  - case: "('a' if false) is defined"
    baton: "true"
    reason: "`a if b` with no `else` is an empty string when `b` is false."
  - case: "range(3) | string"
    baton: '"[0, 1, 2]"'
    reason: "`range` gives a list."
