vars:
  os: Debian
  n: 3
  nothing: null
  broken: "{{ missing }}"
  conf: { a: 1, bad: "{{ missing }}", deep: { l: [1, "{{ n }}"] } }
  pairs: "{{ ['a', 'b'] | zip([1, 2]) }}"
  evens: "{{ range(6) | select('even') }}"
  when_made: "{{ '2021' | to_datetime('%Y') }}"
  maybe: "{{ missing | default(omit) }}"
  options: { a: 1, b: "{{ omit }}" }
  raw_text: !unsafe "{{ n }}"
  day: 2024-01-02
  search: { files: ["{{ missing }}.yml", "{{ os }}.yml"], paths: [vars] }
  sealed_yaml: "a: !unsafe b"
files:
  vars/Debian.yml: "a: 1"
  templates/uses.j2: "{{ shown }}\n"
expressions: |
  # Templates inside the terms of a lookup
  lookup('first_found', ['vars/{{ os }}.yml']) | basename
  lookup('first_found', {'files': ['{{ os }}.yml'], 'paths': ['vars']}) | basename
  lookup('first_found', files=['{{ os }}.yml'], paths=['vars']) | basename
  lookup('first_found', search) | basename
  lookup('vars', 'nope', default='{{ n }}')
  lookup('list', '{{ n }}' ~ 'x')
  lookup('list', '{% if n %}a{% endif %}')
  lookup('list', raw_text)
  lookup('env', 'NO_SUCH extra', default='d')
  lookup('template', 'uses.j2', template_vars=dict(shown=os))
  '{{ n }}' | upper
  # Values that cross from one variable to another
  pairs[0] | type_debug
  pairs[0] + [3]
  evens | length
  evens + evens
  when_made.year
  maybe | default('d')
  maybe is defined
  maybe == omit
  options | length
  options | list
  options.b | default('d')
  options | dict2items | map(attribute='key')
  options | combine({'c': 1}) | list
  omit | type_debug
  omit | bool
  omit is truthy
  raw_text ~ ''
  day | string
  day.year
  sealed_yaml | from_yaml
  # Undefined values
  broken is defined
  broken | default('d')
  conf.a
  conf.bad | default('d')
  conf | length
  'bad' in conf
  conf.keys() | list
  conf.get('bad', 'd')
  conf.get('bad') | default('d')
  conf.deep | to_json
  conf | to_json | default('d')
  conf | dict2items | length
  conf.values() | select('defined') | list | length
  nothing.a | default('d')
  nothing[0] | default('d')
  nothing.a.b is defined
  n.a is undefined
  missing.split(',') | default([])
  missing[1:] | default([])
  (missing ~ 'a') | default('d')
  (missing if true else 1) | default('d')
  [missing] | length
  [missing] | first | default('d')
  [missing, 1] | select('defined') | first
  [1, [missing]] | flatten | length
  [missing] | join | default('d')
  {'a': missing} | length
  missing | length | default('d')
  missing | int(5) | default('d')
  missing | bool | default('d')
  (missing is string) | default('d')
  missing is not string
  1 | default(missing.a)
  '{}'.format(missing) | default('d')
  os.replace(missing, 'a') | default('d')
  os | replace(missing, 'a') | default('d')
  range(missing) | default('d')
  dict(a=missing) | default('d') | length
  conf[missing] | default('d')
  missing in [1]
  (not missing) | default('d')
  # As roles write them
  (n * 1.5) | round | int
  '%0.1f' | format(n / 7)
  ((n + 1) / 2) | int | string + 'G'
  [os, 'x'] | map('lower') | map('regex_replace', '^(.*)$', '"\1"') | join(', ')
  [os] | product(['a']) | map('join', '=') | list
  dict(['a', 'b'] | zip_longest([], fillvalue=true))
  os.split('e') | last | length is odd | ternary('y', 'n')
  os is string and os is not mapping and os | length > 0
  os is match 'D'
  n is in range(5) and n is not in [1]
  os | hash('md5') | int(base=16) % 60
  'v1.30.2+k3s1' | regex_search('v(\d+)\.(\d+)', '\1', '\2') | map('int')
  '1.2.3'.split('.')[:2] | join('.')
  {'a': {'b': 1}} | dict2items | selectattr('value.b', 'eq', 1) | items2dict
  [{'a': [1]}, {'a': [2]}] | map(attribute='a') | flatten | max
  [{'a': 1}] | map('combine', {'b': 2})
  [{'a': 1}] | map('dict2items') | flatten
  [[1, 2]] | map('first') | sum
  ['a=1'] | map('split', '=') | community.general.dict
  ['a', ''] | select | list | length
  ['x'] | select('search', 'x') | list | count == 1
  ['a'] | reject('equalto', 'b') | first
  (1, 2) | max
  2 | pow(y=3)
  'a' | ansible.legacy.upper
  'é' | to_json(ensure_ascii=False)
  True and not False and None is none
  os[-3:] in ['ian']
  'a,b' | split(',') | map('trim') | unique | sort | join
  conf.deep.l | map('string') | map('center', 3) | join('|')
differences:
  - case: "lookup('first_found', search) | basename"
    baton: '"Debian.yml"'
    reason: "`first_found` also tries `files/` when nothing else is found, and always passes over undefined names."
  - case: "pairs[0] + [3]"
    baton: '["a", 1, 3]'
    reason: "A tuple and a list with the same items are equal and can be joined."
  - case: "day.year"
    baton: "error"
    reason: "A date in YAML is text; `to_datetime` makes a date of it."
  - case: "sealed_yaml | from_yaml"
    baton: '{"a": "b"}'
    reason: "`from_yaml` takes the `!unsafe` tag."
  - case: "conf | dict2items | length"
    baton: "3"
    reason: &sooner "An undefined item or key is an error only when its value is used; Ansible fails sooner in some filters, in `x[key]` and in recursive loops."
  - case: "conf.values() | select('defined') | list | length"
    baton: "2"
    reason: *sooner
  - case: "[1, [missing]] | flatten | length"
    baton: "2"
    reason: *sooner
  - case: "conf[missing] | default('d')"
    baton: '"d"'
    reason: *sooner
  - case: "'a' | ansible.legacy.upper"
    baton: '"A"'
    reason: "Jinja's own filters and tests also answer to `ansible.legacy` names."
