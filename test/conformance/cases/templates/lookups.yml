vars:
  n: 7
  alias: "{{ n }}"
  broken: "{{ missing }}"
  a_list__m: [1]
  b_list__m: [2]
  a_dict__d: { x: 1, l: [1] }
  b_dict__d: { y: 2, l: [2] }
  a_text__t: one
  b_text__t: two
  users: [{ name: a, keys: [k1, k2], db: { hosts: [h] } }, { name: b, keys: [] }, { name: c }]
files:
  files/a.txt: "  alpha {{ n }}\n\n"
  files/b.txt: beta
  files/.hidden.txt: hidden
  files/sub/c.txt: gamma
  files/crlf.dat: "a\r\nb\r\n"
  files/marked.dat: "\ufeffa"
  top.txt: top
  templates/t.j2: "n={{ n }} {{ extra | default('-') }}\n"
  templates/list.j2: "{{ [n] }}"
  templates/square.j2: "[% n %] {{ n }} <# gone #>"
  templates/trim.j2: "{% if n %}\na\n{% endif %}\n"
  files/stored: "hunter2 salt=abcdefgh\n"
  files/data.csv: "name,uid,note\nbob,2,\"a, \"\"b\"\"\"\n\nal,1,x\nal,9,y\n"
  files/ansible.csv: "k\tv\tw\n"
  files/app.ini: "[DEFAULT]\nbase = /srv\n[global]\nUser = bob\n; note\n[db]\nhost: h1\nport=5432\npath = %(base)s/db\nlong = a\n  b\nrate = 5%%\nempty =\n"
  files/bare.ini: "[s]\nflag\n"
  files/app.properties: "# note\nuser.name=bob\nuser.id = 2\n"
expressions: |
  # The functions
  lookup('list', 'a', 'b')
  lookup('list', 1, 2)
  lookup('list', 'a', wantlist=true)
  query('list', 'a')
  q('list')
  lookup('list')
  lookup('list', [1, 2])
  lookup('ansible.builtin.list', 1)
  lookup('nope')
  lookup('nope', errors='ignore')
  lookup('file', 'nope', errors='ignore')
  query('file', 'nope', errors='ignore')
  lookup('file', 'nope', errors='warn')
  lookup('list', missing) | default('d')
  lookup('list', '{{ n }}')
  # Variables
  lookup('vars', 'n')
  lookup('vars', 'alias', 'n')
  lookup('vars', 'nope')
  lookup('vars', 'nope', default='d')
  lookup('vars', 'nope', default=none)
  lookup('vars', 'nope') | default('d')
  lookup('vars', 'broken', default='d')
  lookup('vars', 1)
  lookup('vars', 'range', default='d')
  vars['n']
  vars.alias
  'n' in vars
  vars['nope'] | default('d')
  query('varnames', '^._list') | sort
  query('varnames', '^zzz')
  query('varnames', '(')
  query('varnames', 1)
  lookup('community.general.merge_variables', '__m$')
  lookup('community.general.merge_variables', '__d', pattern_type='suffix')
  lookup('community.general.merge_variables', 'a_list', pattern_type='prefix', initial_value=[0])
  lookup('community.general.merge_variables', '__t$')
  lookup('community.general.merge_variables', '__t$', override='ignore')
  lookup('community.general.merge_variables', '__[md]$')
  query('community.general.merge_variables', '^zzz')
  lookup('community.general.merge_variables', '^zzz', initial_value=[])
  lookup('env', 'NO_SUCH')
  lookup('env', 'NO_SUCH', default='d')
  lookup('env', 'NO_SUCH', default=undef())
  lookup('env', 'HOME') | length > 0
  query('env', 'NO_SUCH', 'toString')
  # Files
  lookup('file', 'a.txt')
  lookup('file', 'a.txt', rstrip=false)
  lookup('file', 'a.txt', lstrip=true)
  lookup('file', 'b.txt', 'top.txt')
  lookup('file', 'files/b.txt')
  lookup('file', playbook_dir ~ '/top.txt')
  lookup('file', 'crlf.dat', rstrip=false)
  lookup('file', 'marked.dat')
  lookup('file', 'nope')
  lookup('file', 'sub')
  lookup('unvault', 'a.txt')
  lookup('unvault', 'nope')
  query('fileglob', '*.txt') | map('basename') | sort
  query('fileglob', 'sub/*') | map('basename')
  query('fileglob', 'files/[ab].t?t') | map('basename') | sort
  query('fileglob', '.*.txt') | map('basename')
  query('fileglob', '*/c.txt')
  query('fileglob', 'su*')
  query('fileglob', 'top.*', 'b.*') | map('basename')
  query('fileglob', '[!a].txt') | map('basename')
  query('fileglob', '{a,b}.txt')
  lookup('fileglob', 'nope/*')
  query('fileglob', playbook_dir ~ '/files/b*.txt') | map('relpath', playbook_dir)
  (playbook_dir ~ '/files/*/*.txt') | fileglob | map('basename')
  '/no/such/*' | fileglob
  lookup('first_found', ['nope', 'files/b.txt', 'top.txt']) | basename
  lookup('first_found', 'nope', 'top.txt') | basename
  lookup('first_found', {'files': ['c.txt'], 'paths': ['nope', 'files/sub']}) | basename
  lookup('first_found', files=['c.txt'], paths=['files/sub']) | basename
  lookup('first_found', 'nope,top.txt') | basename
  lookup('first_found', 'b.txt') | basename
  lookup('first_found', ['nope'])
  lookup('first_found', ['nope'], skip=true)
  query('first_found', {'files': 'nope', 'skip': true})
  lookup('first_found', ['nope'], errors='ignore')
  lookup('first_found', [missing, 'top.txt']) | basename
  lookup('first_found', 1)
  lookup('template', 't.j2')
  lookup('template', 't.j2', template_vars={'extra': 1, 'n': 2})
  lookup('template', 'list.j2')
  lookup('template', 'list.j2', convert_data=false)
  lookup('template', 'square.j2', variable_start_string='[%', variable_end_string='%]', comment_start_string='<#', comment_end_string='#>')
  lookup('template', 'trim.j2', trim_blocks=false)
  query('template', 't.j2', 'trim.j2')
  lookup('template', 'nope.j2')
  lookup('csvfile', 'bob file=data.csv delimiter=,')
  lookup('csvfile', 'bob', file='data.csv', delimiter=',', col=2)
  lookup('csvfile', 'al file=data.csv delimiter=, col=0')
  lookup('csvfile', '9', file='data.csv', delimiter=',', keycol=1, col=2)
  lookup('csvfile', 'zed file=data.csv delimiter=, default=d')
  lookup('csvfile', 'zed file=data.csv delimiter=,')
  lookup('csvfile', 'bob file=data.csv delimiter=, col=9')
  lookup('csvfile', 'k')
  lookup('csvfile', 'k file=nope.csv')
  lookup('csvfile', 'k nope=1')
  lookup('ini', 'user', file='app.ini')
  lookup('ini', 'host section=db file=app.ini')
  lookup('ini', 'port', 'base', section='db', file='app.ini')
  lookup('ini', 'path', section='db', file='app.ini')
  lookup('ini', 'path', section='db', file='app.ini', interpolation=false)
  query('ini', 'long', 'rate', 'empty', section='db', file='app.ini')
  lookup('ini', 'nope', file='app.ini')
  lookup('ini', 'nope', file='app.ini', default='d')
  lookup('ini', 'a', section='nope', file='app.ini')
  lookup('ini', 'user', file='app.ini', case_sensitive=true)
  query('ini', 'p.*', section='db', file='app.ini', re=true)
  lookup('ini', 'user.id type=properties file=app.properties')
  lookup('ini', 'flag', section='s', file='bare.ini')
  query('ini', 'flag', section='s', file='bare.ini', allow_no_value=true)
  lookup('ini', 'a', file='nope.ini')
  # Commands
  lookup('pipe', 'echo a; echo b')
  lookup('pipe', 'cat top.txt')
  lookup('pipe', 'echo " a "', 'true')
  lookup('pipe', 'exit 3')
  query('lines', 'echo a; echo; echo b')
  query('lines', 'true')
  query('lines', 'false')
  lookup('pipe', 'printf "{""{ 1 }}"')
  # Passwords
  lookup('password', '/dev/null') | length
  lookup('password', '/dev/null length=8 chars=digits') is match('\d{8}$')
  lookup('password', '/dev/null', seed='tick')
  lookup('password', '/dev/null', seed='tick', length=12, chars=['ascii_lowercase', 'digits'])
  lookup('password', '/dev/null seed=a chars=hexdigits,punctuation,,')
  lookup('password', '/dev/null seed=a chars=abc length=5')
  lookup('password', playbook_dir ~ '/files/stored')
  lookup('password', 'files/stored encrypt=md5_crypt')
  lookup('password', 'made/new') == lookup('password', 'made/new')
  lookup('password', 'made/other length=5') == lookup('file', 'made/other')
  lookup('password', '/dev/null nope=1')
  # Loops
  query('items', [1, [2, [3]]], 4)
  query('items', 'a')
  query('indexed_items', ['a', 'b'])
  query('indexed_items', 'a', ['b', ['c']])
  query('dict', {'a': 1, 'b': 2})
  lookup('dict', {'a': 1})
  query('dict', [1])
  query('nested', [1, 2], ['a', 'b'])
  query('nested', [1], 'ab', [[2, 3]])
  query('nested', [1, 2])
  query('nested', [1], [])
  query('nested')
  query('together', [1, 2], ['a'])
  query('together', [[1, 2]], ['a'])
  query('together')
  query('community.general.flattened', [1, [2, [3]]], 'a')
  query('community.general.flattened', [1, none, 2])
  query('community.general.cartesian', [1, 2], ['a'])
  lookup('random_choice', 'a')
  lookup('random_choice', 1, 2) in [1, 2]
  query('random_choice')
  query('subelements', users[:2], 'keys')
  query('subelements', users, 'keys')
  query('subelements', users, 'keys', {'skip_missing': true}) | length
  query('subelements', users[:1], 'db.hosts')
  query('subelements', users, 'name')
  query('subelements', {'x': users[0]}, 'keys') | length
  query('subelements', [{'skipped': true}], 'keys')
  query('subelements', users)
  query('subelements', [1], 'a')
  query('sequence', 'start=1 end=3')
  query('sequence', start=0, end=10, stride=5)
  query('sequence', 'count=2 format=web%02d')
  query('sequence', '3')
  query('sequence', '2-4')
  query('sequence', '2-10/4:h%x')
  query('sequence', 'start=3 end=1 stride=-1')
  query('sequence', 'start=3 end=1')
  query('sequence', 'start=1 end=3 stride=-1')
  query('sequence', 'start=1 end=0')
  query('sequence', 'count=0')
  query('sequence', 'start=0x0a count=2 stride=2')
  query('sequence', 'start=1')
  query('sequence', 'end=2 count=2')
  query('sequence', 'end=2 stride=0')
  query('sequence', 'end=x')
  query('sequence', 'end=2 nope=1')
  query('sequence', 'end=2 format=a')
  query('sequence', '2', '5-6')
  lookup('config', 'DEFAULT_REMOTE_PORT')
  lookup('config', 'DEFAULT_BECOME_USER')
  lookup('config', 'NO_SUCH')
  lookup('config', 'NO_SUCH', on_missing='skip')
differences:
  - case: "lookup('vars', 'nope', default=none)"
    baton: "null"
    reason: "The `vars` lookup takes `default=none` for a default."
  - case: "lookup('first_found', 'b.txt') | basename"
    baton: '"b.txt"'
    reason: &ff "`first_found` also tries `files/` when nothing else is found, and always passes over undefined names."
  - case: "lookup('first_found', [missing, 'top.txt']) | basename"
    baton: '"top.txt"'
    reason: *ff
  - case: "query('nested', [1, 2])"
    baton: "[[1], [2]]"
    reason: "`nested` takes a single list of numbers."
  - case: "lookup('file', 'marked.dat')"
    baton: '"a"'
    reason: "Lookups drop the byte order mark at the start of a file."
