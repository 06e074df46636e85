vars:
  nums: [3, 1, 2]
  done: { changed: true, failed: false }
  broke: { failed: true, rc: 1 }
  looped: { results: [{ changed: false }, { changed: true }] }
  sealed: "$ANSIBLE_VAULT;1.1;AES256\n6162"
files: { files/a.txt: a, files/sealed.txt: "$ANSIBLE_VAULT;1.1;AES256\n6162\n" }
expressions: |
  # Types
  nums is defined
  missing is defined
  missing.a.b is undefined
  none is defined
  none is none
  0 is none
  missing is none
  true is true
  1 is true
  false is false
  0 is false
  true is boolean
  1 is boolean
  'a' is string
  1 is string
  1 is integer
  true is integer
  1.0 is integer
  1.0 is float
  1 is float
  true is number
  '1' is number
  done is mapping
  nums is mapping
  namespace() is mapping
  'a' is sequence
  done is sequence
  1 is sequence
  nums is iterable
  none is iterable
  range is callable
  1 is callable
  'upper' is filter
  'nope' is filter
  'ansible.builtin.combine' is filter
  'match' is test
  'upper2' is test
  ('nan' | float) is nan
  1.0 is isnan
  'a' is nan
  ('nan' | float) == ('nan' | float)
  ('nan' | float) >= 1
  # Values
  'ab' is lower
  'aB' is lower
  '1' is lower
  'AB' is upper
  2 is even
  -3 is odd
  3.0 is odd
  'a' is odd
  9 is divisibleby 3
  9 is divisibleby(2)
  9 is divisibleby(0)
  true is sameas true
  1 is sameas true
  none is sameas none
  [] is sameas []
  1 is eq 1.0
  1 is equalto(2)
  1 is ne 2
  1 is lt 2
  1 is lessthan 1
  1 is le 1
  2 is gt 1
  2 is greaterthan 2
  2 is ge 3
  1 is lt 'a'
  nums | select('==', 1)
  nums | select('!=', 1)
  nums | select('<', 2)
  nums | select('<=', 2)
  nums | select('>=', 2)
  1 is in nums
  1 is not in nums
  'a' is in 'abc'
  1 is ansible.builtin.truthy
  1 is nope
  'a' is truthy
  '' is truthy
  'no' is truthy
  'no' is truthy(convert_bool=true)
  'Y' is truthy(convert_bool=true)
  'what' is truthy(convert_bool=true)
  ' off ' is falsy(convert_bool=true)
  [] is falsy
  0.0 is falsy
  [1, true] is all
  [1, 0] is all
  [] is all
  [0, 'a'] is any
  [] is any
  1 is any
  [1] is subset(nums)
  [9] is issubset(nums)
  [] is subset([])
  nums is superset([1, 2])
  nums is issuperset([9])
  nums is contains(1)
  'abc' is contains('bc')
  done is contains('changed')
  1 is contains(1)
  # Results of tasks
  broke is failed
  done is failure
  {'rc': 1} is failed
  done is succeeded
  broke is success
  {} is successful
  done is changed
  broke is change
  looped is changed
  {'results': ['a']} is changed
  done is skipped
  {'skipped': true} is skip
  {'unreachable': true} is unreachable
  done is reachable
  'a' is failed
  nums is changed
  {'finished': 1} is finished
  {'finished': 0} is finished
  done is finished
  {'started': 1} is started
  {'started': 0} is started
  done is started
  1 is started
  {'timedout': {'period': 5}} is timedout
  done is timedout
  # Versions
  '1.10' is version('1.9', '>')
  '1.0' is version('1.0.0', '==')
  '1.0' is version('1.0')
  20.04 is version('18.04', '>=')
  9 is version(10, 'lt')
  'v1.30.2+k3s1' is version('v1.30.10+k3s1', '<')
  '1.0a' is version('1.0', 'gt')
  '1.0-rc1' is version('1.0.1', '<')
  'v1' is version('1', '>')
  '1' is version('2', '<>')
  '1' is version_compare('1', 'le')
  '1' is version('1', '=')
  '1' is version('1', '=>')
  '' is version('1', '<')
  '1' is version('', '<')
  none is version('1', '<')
  0 is version('1', '<')
  '1.2' is version(version='1.1', operator='ge')
  '1.0' is version('1.0.0', '==', strict=true)
  '1.0a1' is version('1.0', '<', strict=true)
  '1' is version('1.0', '<', strict=true)
  '1.0' is version('1.0', strict=true, version_type='loose')
  '1.0' is version('1.0', version_type='x')
  '1.0.0-rc.1' is version('1.0.0', '<', version_type='semver')
  '1.0.0-2' is version('1.0.0-a', '<', version_type='semantic')
  '1.0.0+a' is version('1.0.0+b', '==', version_type='semver')
  '1.0' is version('1.0.0', version_type='semver')
  '01.0.0' is version('1.0.0', version_type='semver')
  '1.0' is version('1.0.0', '==', version_type='pep440')
  '1.0rc1' is version('1.0', '<', version_type='pep440')
  '1.0.dev1' is version('1.0a1', '<', version_type='pep440')
  '1.0.post1' is version('1.0', '>', version_type='pep440')
  '1!0.1' is version('2.0', '>', version_type='pep440')
  'v1.0-beta.2' is version('1.0b2', '==', version_type='pep440')
  '1.0+abc' is version('1.0+5', '<', version_type='pep440')
  '1.0a1.dev1' is version('1.0a1', '<', version_type='pep440')
  '1.0-1' is version('1.0.post1', '==', version_type='pep440')
  'one' is version('1', version_type='pep440')
  # Paths on the controller
  '/etc' is directory
  '/etc/passwd' is is_dir
  '/etc/passwd' is file
  '/etc' is is_file
  '/proc/self' is link
  '/etc' is is_link
  '/etc' is exists
  '/no/such' is exists
  '/etc/passwd/x' is exists
  '' is exists
  '/proc/self' is link_exists
  '/a' is abs
  'a' is is_abs
  '/etc' is same_file('/etc/../etc')
  '/etc' is is_same_file('/usr')
  '/no/such' is same_file('/etc')
  '/' is mount
  '/proc' is mount
  '/no/such' is is_mount
  (playbook_dir ~ '/files/a.txt') is file
  none is file
  (playbook_dir ~ '/files/sealed.txt') is vaulted_file
  (playbook_dir ~ '/files/a.txt') is vaulted_file
  '/no/such' is vaulted_file
  sealed is vault_encrypted
  'a' is vault_encrypted
  # URIs
  'https://example.com/a' is url
  'example.com' is url
  none is url
  'file:///etc' is url
  'mailto:a@example.com' is url
  'ftp://a' is url(['http'])
  'mailto:a@example.com' is uri
  'a b' is uri
  '/a' is uri
  'http://a' is uri(schemes=['https'])
  'urn:isbn:1' is urn
  'http://a' is urn
  '' is uri
conditions: |
  nums is subset([1, 2, 3])
  'a\nb'.splitlines() | length == 2
  'a.b' is match('a\\.b')
  'a.b' is search('\.')
  missing is defined and missing > 1
  missing > 1
  not broke is succeeded
  nums | length > 2 and (done.changed or missing)
  '\x41\u00e9\101' == 'AéA'
  nums = 1
differences:
  - case: "0 is version('1', '<')"
    baton: "true"
    reason: "`version` takes the number 0 for a version."
