vars:
  conf: { b: 1, a: { x: [1, 2.0, null, true], e: {}, l: [] }, é: ü }
  nested: [[1, [2]], { a: [{ b: 1, c: [d] }] }]
  tricky:
    [
      "yes",
      "1",
      "1.0",
      "1e3",
      "null",
      "",
      " a",
      "a: b",
      "a:b",
      "a #b",
      "#a",
      "- a",
      "-a",
      "*a",
      "it's",
      "0644",
      "08",
      "2024-01-02",
      "1:30",
      "~",
      "=",
      "<<",
      "a,b",
      "[a]",
      "y",
      "---",
      "a ",
      "?",
      "@a",
      "😀",
    ]
  breaks: ["a\nb", "a\nb\n", "a\n\n b", "a \nb", "a\tb", "\e[0m", "\n"]
  long: The quick brown fox jumps over the lazy dog and then runs far away into the deep dark forest to sleep until the morning comes.
  documents: "a: 1\n---\n- b\n---\n"
  pods: { items: [{ name: a, up: true, n: 1, ips: [x, y] }, { name: b, up: false, n: 2.5, ips: [z] }] }
  pem: |
    -----BEGIN CERTIFICATE-----
    MIIB8jCCAZigAwIBAgIUIXD53Awf6NJcQWY0K8JNR83WfBowCgYIKoZIzj0EAwIw
    JzEQMA4GA1UECgwHRXhhbXBsZTETMBEGA1UEAwwKY2EuZXhhbXBsZTAgFw0yNzAx
    MDIxMzUyMDRaGA8yMTI2MTIwOTEzNTIwNFowJzEQMA4GA1UECgwHRXhhbXBsZTET
    MBEGA1UEAwwKY2EuZXhhbXBsZTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABCle
    yRbjcpDpMQMlJgdDXdjeBie26T5+0v+GGVCMFZUDuLOjZ3EzFYRd2H+4HosRBRvq
    EdNGyWyl9JBeqeHFHl2jgZ8wgZwwHQYDVR0OBBYEFKoMtsRfX8b9cw4fFF4w4aL+
    csC/MB8GA1UdIwQYMBaAFKoMtsRfX8b9cw4fFF4w4aL+csC/MA8GA1UdEwEB/wQF
    MAMBAf8wGgYDVR0RBBMwEYIJYS5leGFtcGxlhwTAAAIBMA4GA1UdDwEB/wQEAwIC
    hDAdBgNVHSUEFjAUBggrBgEFBQcDAQYIKwYBBQUHAwIwCgYIKoZIzj0EAwIDSAAw
    RQIga8mqle8OkBJl+eqM+aDpi2RonhYvadZ+xocE3TW1+wcCIQDYyah39zAQWr/0
    vog6lcKNQEpN2mjiuqD7nuSp9GPEXQ==
    -----END CERTIFICATE-----
expressions: |
  # JSON
  conf | to_json
  conf | to_nice_json
  conf | to_json(indent=1, sort_keys=true)
  conf | to_nice_json(indent=2, sort_keys=false)
  conf | to_json(ensure_ascii=false)
  conf | to_json(separators=[',', ':'])
  [1] | to_json(indent=0)
  [1] | to_json(indent='--')
  [1] | to_nice_json(2)
  breaks | to_json
  '😀' | to_json
  {1: 2, none: 3, false: 4, 1.0e20: 5} | to_json
  {1: 1, 'a': 2} | to_nice_json
  {9: 1, 10: 2} | to_nice_json
  ('inf' | float) | to_json
  ('nan' | float) | to_json(allow_nan=false)
  (2 ** 70) | to_json
  (1, 2) | to_json
  missing | to_json
  conf | to_json(vault_to_text=true, preprocess_unsafe=false)
  conf | to_json(nope=1)
  '{"b": 1, "2": [1.0, 1e2, null], "1": "é"}' | from_json
  '12345678901234567890' | from_json
  '"a"' | from_json
  ' true ' | from_json
  '[NaN, -Infinity]' | from_json | string
  '{"a": 1, "a": 2}' | from_json
  '{"__proto__": {"a": 1}}' | from_json
  '' | from_json
  "{'a': 1}" | from_json
  '[1,]' | from_json
  '01' | from_json
  conf | from_json
  none | from_json
  '"\ud83d\ude00\n"' | from_json
  # YAML
  conf | to_yaml
  conf | to_nice_yaml
  conf | to_nice_yaml(indent=2, sort_keys=false)
  nested | to_yaml
  nested | to_nice_yaml
  nested | to_nice_yaml(indent=2)
  nested | to_yaml(default_flow_style=true)
  nested | to_yaml(default_flow_style=false, indent=3)
  tricky | to_nice_yaml
  tricky | to_yaml
  breaks | to_nice_yaml
  breaks | to_yaml
  {'k': breaks[1]} | to_nice_yaml
  {'k': long} | to_nice_yaml
  {'k': long} | to_yaml
  {'k': long} | to_nice_yaml(width=30)
  {'k': long} | to_nice_yaml(width=1000)
  {'k': long} | to_nice_yaml(width=-1)
  {'k': long ~ ': x'} | to_nice_yaml
  {'k': breaks[4] ~ long} | to_nice_yaml
  {long * 2: 1, breaks[0]: [1], '': 2} | to_nice_yaml
  range(40) | list | to_yaml
  'a' | to_yaml
  '' | to_yaml
  1 | to_yaml
  none | to_nice_yaml
  [] | to_nice_yaml
  {} | to_yaml
  [1e20, 1.5e-7, 'inf' | float] | to_yaml
  {2: 'a', 1: 'b'} | to_yaml
  {2: 'a', 'x': 'b', 1: 'c'} | to_yaml
  conf | to_yaml(explicit_start=true, explicit_end=true)
  'a' | to_yaml(explicit_start=true)
  [1] | to_nice_yaml(explicit_start=true)
  {'a': ['b', 1]} | to_nice_yaml(default_style='"')
  {'a': 'b'} | to_nice_yaml(default_style="'")
  breaks | to_nice_yaml(default_style='|')
  conf | to_nice_yaml(indent=1)
  (1, 2) | to_yaml
  conf | to_nice_yaml(2)
  [conf.a.x, conf.a.x] | to_yaml
  conf | to_yaml(allow_unicode=false)
  'a: [1, 1.0, yes, ~, 0644, "1"]' | from_yaml
  'a' | from_yaml
  '' | from_yaml
  none | from_yaml
  conf | from_yaml
  'a: [' | from_yaml
  documents | from_yaml
  '{a: &x {b: 1}, c: {<<: *x, d: 2}}' | from_yaml
  documents | from_yaml_all
  '' | from_yaml_all
  'a' | from_yaml_all
  none | from_yaml_all
  tricky | to_yaml | from_yaml
  breaks | to_nice_yaml | from_yaml
  # JMESPath
  pods | community.general.json_query('items[*].name')
  pods | json_query('items[?up].name')
  pods | json_query('items[?name==`b`].n | [0]')
  pods | json_query("items[?name=='a'].ips[]")
  pods | json_query('items[].{id: name, first: ips[0]}')
  pods | json_query('items[?n > `2`].[name, n]')
  pods | json_query('length(items)')
  pods | json_query("items[?contains(ips, 'z')].name")
  pods | json_query('sort_by(items, &name)[::-1].name')
  pods | json_query('nope.deeper')
  pods | json_query('constructor')
  pods | json_query('{a: items}.constructor')
  pods | json_query('items[')
  pods | json_query('nope(items)')
  conf | json_query('a')
  conf | json_query('keys(@)')
  conf | json_query('a.x[1]')
  [2 ** 70] | json_query('[0]')
  none | json_query('a')
  # Encodings
  'héllo' | b64encode
  '' | b64encode
  1 | b64encode
  'a' | b64encode(encoding='utf-16-le')
  'é' | b64encode('latin-1')
  'a' | b64encode('nope')
  '???>>>' | b64encode(urlsafe=true)
  'aMOpbGxv' | b64decode
  'YQA=' | b64decode(encoding='utf-16-le')
  'Pz8_Pj4-' | b64decode(urlsafe=true)
  'YQ' | b64decode
  'Y Q==' | b64decode
  '/4D+w6k=' | b64decode | b64encode
  '/4D+w6k=' | b64decode | length
  '/4D+' | b64decode | hash('md5')
  'a' | hash
  'é' | hash('md5')
  'a' | hash('sha256')
  'a' | hash('sha512')
  'a' | hash('sha3_256')
  'a' | hash('blake2b')
  'a' | hash('SHA224')
  'a' | hash('nope')
  1 | hash
  [1, 'a'] | hash
  'a' | checksum
  'a' | sha1
  'a' | md5
  none | md5
  'a' | to_uuid
  1 | to_uuid
  'a' | to_uuid(namespace='11111111-2222-3333-4444-555555555555')
  'a' | to_uuid('x')
  'a b/c?d=é&~*' | urlencode
  {'a b': 'c/d', 'e': 1} | urlencode
  [['a', 1], ['a', 2]] | urlencode
  5 | urlencode
  ['abc'] | urlencode
  'a%20b+c%C3%A9%zz%' | urldecode
  '%ff' | urldecode
  'https://u:p@Example.com:8443/a/b;c?q=1#f' | urlsplit
  'http://[::1]:80/' | urlsplit('hostname')
  'http://a' | urlsplit('port')
  'a/b?c' | urlsplit
  'host:80' | urlsplit('scheme')
  'http://a' | urlsplit('nope')
  'http://a:x' | urlsplit('port')
  'http://a:99999' | urlsplit('port')
  # Passwords
  'secret' | password_hash('sha512', 'salt', rounds=5000)
  'secret' | password_hash('sha256', 'salt', rounds=5000)
  'sécret' | password_hash('sha512', 'a.b/C9', rounds=1000)
  ('x' * 64) | password_hash('sha512', 'salt', rounds=1000)
  ('x' * 32) | password_hash('sha256', 'salt', rounds=1000)
  ('x' * 150) | password_hash('sha256', 'salt', rounds=1000)
  '' | password_hash('sha512_crypt', 'salt', rounds=1000)
  'sécret' | password_hash('md5', 'salt')
  'secret' | password_hash('sha512', 65534 | random(seed='tick') | string, rounds=1000)
  'secret' | password_hash('sha512', rounds=1000) | length
  'secret' | password_hash('sha256', salt_size=4, rounds=1000) | length
  'secret' | password_hash('sha512', 'bad salt!', rounds=1000)
  'secret' | password_hash('sha512', 'a' * 17, rounds=1000)
  'secret' | password_hash('nope')
  'secret' | password_hash('sha512', 'salt')
  'secret' | password_hash('bcrypt', 'abcdefghijklmnopqrstuu', rounds=4)
  'secret' | password_hash('blowfish', 'abcdefghijklmnopqrstuu', rounds=4, ident='2a')
  'secret' | password_hash('bcrypt', 'short')
  1 | password_hash('md5', 'salt')
  'secret' | vault('key', salt='pepper')
  'secret' | vault('key', salt='pepper', vault_id='prod')
  'sécret' | vault('key') | unvault('key')
  'secret' | vault('key') | unvault('wrong')
  'plain' | unvault('key')
  1 | vault('key')
  # Paths
  '/a/b.txt' | basename
  '/a/b/' | basename
  '/a/b.txt' | dirname
  '/a' | dirname
  'a' | dirname
  '//a//b//' | dirname
  1 | basename
  'a.tar.gz' | splitext
  '.bashrc' | splitext
  'a.d/b' | splitext
  'a.' | splitext
  ['a', 'b/', 'c'] | path_join
  ['a', '/b', 'c'] | path_join
  ('a', '') | path_join
  'a' | path_join
  [] | path_join
  1 | path_join
  '/a/./b/../c//' | normpath
  '' | normpath
  '//a' | normpath
  '../a/../..' | normpath
  '/a/b/c' | relpath('/a/d')
  '/a' | relpath('/a')
  '/a/b' | relpath(start='/')
  '/no/such/../x' | realpath
  '/proc/self/root/no/such' | realpath
  ['/a/b/c', '/a/b/d', '/a/bb'] | commonpath
  ['a/b', 'a/./b/c'] | commonpath
  ['/a', 'a'] | commonpath
  [] | commonpath
  '~root/a' | expanduser
  '~nobody-at-all/a' | expanduser
  'a/~' | expanduser
  '~/a' | expanduser == lookup('env', 'HOME') ~ '/a'
  '$HOME/${HOME}' | expandvars == lookup('env', 'HOME') ~ '/' ~ lookup('env', 'HOME')
  '$NO_SUCH ${NO_SUCH} $constructor $' | expandvars
  'C:\a\b.txt' | win_basename
  'C:\a/b.txt' | win_dirname
  'C:\a' | win_dirname
  'C:a' | win_basename
  'C:\a' | win_splitdrive
  '\\srv\share\a' | win_splitdrive
  'a' | win_splitdrive
  # Dates
  '2024-02-29 13:05:09' | to_datetime | string
  '2024-02-29 13:05:09' | to_datetime
  '2023-02-29 00:00:00' | to_datetime
  '2024-02-29' | to_datetime
  ('29/2/24' | to_datetime('%d/%m/%y')).isoformat()
  ('Mar  5 01:02:03 PM 2021' | to_datetime('%b %d %I:%M:%S %p %Y')) | string
  ('Friday, 5 march 2021' | to_datetime('%A, %d %B %Y')).weekday()
  ('2021-03-05T01:02:03.5+0130' | to_datetime('%Y-%m-%dT%H:%M:%S.%f%z')) | string
  ('20210305010203Z' | to_datetime('%Y%m%d%H%M%S%z')).timestamp()
  ('2021 64' | to_datetime('%Y %j')).date() | string
  ('2021-03-05 01:02:03' | to_datetime).strftime('%a %A %b %B %d %e %H %I %j %m %M %p %S %f %U %w %W %y %Y %% %F %T %-d %z')
  ('2021-03-05 01:02:03' | to_datetime).strftime('%c|%x|%X|%D|%u|%V|%G|%R')
  '{:%Y}'.format('2021-03-05 01:02:03' | to_datetime)
  ('2021-03-05 01:02:03' | to_datetime).year
  ('2021-03-05 01:02:03' | to_datetime).isoweekday()
  ('2021-03-05 01:02:03' | to_datetime).replace(day=1, hour=0) | string
  ('2021-03-05 01:02:03' | to_datetime).replace(day=32)
  ('2021-03-05 01:02:03' | to_datetime).isoformat(' ', 'minutes')
  ('2021-03-05 01:02:03' | to_datetime).time() | string
  ('2021-03-05 01:02:03' | to_datetime) | type_debug
  ('2021-03-05 01:02:03' | to_datetime) | to_json
  (('2021-03-05 01:02:03' | to_datetime) - ('2021-01-01 00:00:00' | to_datetime)).days
  (('2021-03-05 01:02:03' | to_datetime) - ('2021-01-01 00:00:00' | to_datetime)).total_seconds()
  (('2021-01-01 00:00:00' | to_datetime) - ('2021-01-01 00:00:01' | to_datetime)) | string
  (('2021-01-03 10:00:00' | to_datetime) - ('2021-01-01 00:00:00' | to_datetime)).seconds
  (('2021' | to_datetime('%Y')) + (('03' | to_datetime('%d')) - ('01' | to_datetime('%d'))) * 2) | string
  ('2021' | to_datetime('%Y')) < ('2022' | to_datetime('%Y'))
  ('2021' | to_datetime('%Y')) == ('21' | to_datetime('%y'))
  ['2022', '2021'] | map('to_datetime', '%Y') | sort | map('string')
  ('2021' | to_datetime('%Y')) + 1
  ('2021Z' | to_datetime('%Y%z')) - ('2021' | to_datetime('%Y'))
  1 | to_datetime('%d')
  '%Y-%m-%d %H:%M:%S' | strftime(86400, utc=true)
  '%F %T %z %Z' | strftime('1700000000', true)
  '%S.%f' | strftime(1.5, true)
  '%Y' | strftime(1700000000)
  '%s' | strftime(1700000000)
  '%Y' | strftime | int > 2020
  '%Y' | strftime('x')
  now().year > 2020
  now(utc=true, fmt='%Y') | length
  now(true).tzinfo
  (now() - now()).total_seconds() < 1
  now().timestamp() > 1e9
  # Certificates
  (pem | community.crypto.x509_certificate_info).subject
  (pem | community.crypto.x509_certificate_info).issuer_ordered
  (pem | community.crypto.x509_certificate_info).subject_alt_name
  (pem | community.crypto.x509_certificate_info).not_before
  (pem | community.crypto.x509_certificate_info).not_after
  (pem | community.crypto.x509_certificate_info).expired
  (pem | community.crypto.x509_certificate_info).serial_number
  (pem | community.crypto.x509_certificate_info).public_key
  (pem | community.crypto.x509_certificate_info).public_key_type
  (pem | community.crypto.x509_certificate_info).public_key_fingerprints.sha256
  (pem | community.crypto.x509_certificate_info).fingerprints.sha1
  (pem | community.crypto.x509_certificate_info).version
  'a' | community.crypto.x509_certificate_info
differences:
  - case: "[conf.a.x, conf.a.x] | to_yaml"
    baton: '"- [1, 2.0, null, true]\n- [1, 2.0, null, true]\n"'
    reason: "`to_yaml` writes a value out again where Ansible would use an anchor; the data is the same."
  - case: "pods | json_query('sort_by(items, &name)[::-1].name')"
    baton: '["b", "a"]'
    reason: "The `sort_by` and `max_by` of `json_query` work on variables, where Ansible fails on their types."
  - case: "conf | json_query('a.x[1]')"
    baton: "2"
    reason: "`json_query` gives a whole float that it picks out, such as 2.0, as an integer."
  - case: "(pem | community.crypto.x509_certificate_info).version"
    baton: "error"
    reason: "`x509_certificate_info` gives the names, dates, serial number, public key and fingerprints, but no other field."
