vars:
  word: hello
  lines: "one\n\n  two\r\nthree\n"
  tabbed: "a\tbc\td"
  odd: "a\vb\fc\x1cde\u2028f"
  spaces: "\u00a0 a\x1fb \ufeff"
  prose: The quick brown fox, a well-known beast, jumps over the extraordinarily lazy dog.
expressions: |
  # Literals and items
  'a' 'b' "c"
  'a\nb'
  "it's"
  word[0]
  word[-1]
  word[9]
  word[1:3]
  word[::-1]
  word[::2]
  word[-99:99]
  word[::0]
  word['a':]
  '😀ab'[1]
  '😀ab' | length
  '😀' > '～'
  word ~ 1 ~ none ~ true ~ 1.0
  'ell' in word
  '' in word
  'a' < 'B'
  word[true]
  [lines, odd, "it's", 'é😀'] | string
  {'a': none, 1: (1, 2)} | string
  none | string
  # Case
  'hELLO wORLD' | capitalize
  'ßa' | upper
  'ÀB' | lower
  1 | lower
  none | upper
  "they're bill's friends-from (the) uk" | title
  "they're x2y ab_cd".title()
  'aB1'.swapcase()
  'Straße'.casefold()
  'ßa'.capitalize()
  'Ab'.lower()
  'Ab'.upper()
  # Trimming and padding
  '  a b ' | trim
  'xxaxx' | trim('x')
  5 | trim
  spaces | trim
  spaces.split()
  'abcba'.strip('ab')
  ' a '.lstrip()
  ' a '.rstrip()
  'aaa'.rstrip('a')
  'a'.strip(1)
  'a'.strip('')
  'a' | center(4)
  'ab' | center(5)
  'a' | center | length
  'ab'.center(5, '*')
  'a'.center(4, '*')
  'a'.ljust(3, '.')
  'a'.rjust(3)
  'abc'.rjust(1)
  'a'.ljust(3, 'xy')
  '-5'.zfill(4)
  'a'.zfill(0)
  tabbed.expandtabs()
  tabbed.expandtabs(4)
  tabbed.expandtabs(0)
  'v1.2'.removeprefix('v')
  'a.j2'.removesuffix('.j2')
  'a'.removesuffix('')
  # Splitting and joining
  ' a  b '.split()
  'a,b,,c'.split(',')
  'a,b,c'.split(',', 1)
  ' a b c '.split(none, 1)
  'a b c'.split(maxsplit=1)
  ''.split()
  ''.split(',')
  'a'.split('')
  'a,b,c'.rsplit(',', 1)
  ' a b c '.rsplit(none, 1)
  'aaa'.rsplit('aa')
  'a b' | split
  'a:b' | split(':')
  5 | split
  lines.splitlines()
  lines.splitlines(true)
  odd.splitlines()
  ''.splitlines()
  'a=b=c'.partition('=')
  'a'.partition('=')
  'a=b=c'.rpartition('=')
  'a'.rpartition('=')
  'a'.partition('')
  '-'.join(['a', 'b'])
  '-'.join('abc')
  '-'.join([1])
  ','.join({'a': 1, 'b': 2})
  # Searching
  word.find('l')
  word.find('z')
  word.find('l', 3)
  word.find('l', -2)
  word.find('l', 0, 2)
  word.find('', 9)
  word.rfind('l')
  word.index('l')
  word.index('z')
  word.rindex('l')
  word.rindex('z')
  '😀ab'.find('b')
  word.count('l')
  word.count('')
  word.count('l', 3)
  'aaaa'.count('aa')
  word.startswith('he')
  word.startswith(('x', 'h'))
  word.startswith('l', 2)
  word.endswith('ll', 0, 4)
  word.endswith(1)
  word.nope()
  word | replace('l', 'L')
  word | replace('l', 'L', 1)
  word | replace('', '-')
  121 | replace(1, 3)
  word | replace('l', '$&')
  word.replace('l', '', 0)
  word.replace('', '-', 2)
  word.replace('l', 1)
  word.translate(word.maketrans('el', 'ip'))
  word.translate(''.maketrans('', '', 'l'))
  word.translate({104: 'J', 111: none})
  word.translate(''.maketrans({'h': 'xy'}))
  # Kinds of character
  '12'.isdigit()
  ''.isdigit()
  '-1'.isdigit()
  '²'.isdigit()
  '²'.isdecimal()
  '½'.isnumeric()
  'é'.isalpha()
  'a1'.isalpha()
  'a1'.isalnum()
  'a_'.isalnum()
  ' '.isspace()
  ''.isspace()
  'a1'.islower()
  '1'.islower()
  'A1'.isupper()
  'Ab Cd'.istitle()
  'AB'.istitle()
  'é'.isascii()
  ''.isascii()
  '_a1'.isidentifier()
  '1a'.isidentifier()
  lines.isprintable()
  'a b'.isprintable()
  'é'.encode('utf-8').decode('latin-1')
  'é'.encode() | length
  'é'.encode().hex()
  'é'.encode('ascii')
  'é'.encode() | b64encode
  'é'.encode() | string
  # Layout
  lines | indent
  lines | indent(2, true)
  lines | indent(2, blank=true)
  lines | indent('> ', first=true)
  '' | indent(2, true)
  1 | indent
  lines | indent(width=0)
  prose | truncate(20)
  prose | truncate(20, true)
  prose | truncate(20, false, '…')
  prose | truncate(78)
  prose | truncate(78, leeway=0)
  prose | truncate(2)
  prose | truncate
  'abcdefghijklmnop' | truncate(6)
  prose | wordwrap(20)
  prose | wordwrap(10)
  prose | wordwrap(10, false)
  prose | wordwrap(28, break_on_hyphens=false)
  prose | wordwrap(28)
  prose | wordwrap(30, wrapstring='|')
  prose | wordwrap
  lines | wordwrap(4)
  '' | wordwrap
  prose | wordwrap(0)
  'a--b x-y 12-34 ab-cd-ef' | wordwrap(4)
  prose | wordcount
  'é_a 1,2' | wordcount
  word | comment
  lines | comment
  word | comment('c')
  word | comment('cblock')
  word | comment('xml')
  word | comment('erlang')
  word | comment(decoration='; ')
  word | comment('plain', prefix='###', postfix='##', postfix_count=2)
  word | comment(prefix='', postfix='')
  word | comment(prefix_count=0, postfix_count=0)
  word | comment(beginning='B', end='E')
  word | comment(newline='|')
  word | comment('nope')
  '' | comment
  1 | comment
  'a b' | quote
  "it's" | quote
  '' | quote
  'a/b-c.d' | quote
  'é' | quote
  none | quote
  1 | quote
  [1] | quote
  word | pprint
  {'b': 1, 'a': [1, none]} | pprint
  range(40) | list | pprint
  {'key': prose, 'list': [prose[:40], prose[:41]], 'n': {'x': 1}} | pprint
  (prose * 2) | pprint
  (lines * 9) | pprint
  [(prose[:50], prose[:50])] | pprint
  # Markup
  '<a href="x">&</a>' | e
  "it's" | escape
  1 | e
  '<' | e | e
  '<' | safe | e
  '<' | e | forceescape
  '<' | safe
  '<' is escaped
  '<' | e is escaped
  '<p>a  <b>b</b><!-- <c> --> &amp; &eacute;&#65;</p>' | striptags
  'a < b' | striptags
  {'a': 'x"', 'b': none, 'c': 1} | xmlattr
  {'a': 1} | xmlattr(false)
  {'a b': 1} | xmlattr
  {} | xmlattr
  {'b': "<'&>", 'a': 'é'} | tojson
  [1] | tojson(2)
  'see https://example.com/a?b=1&c, (www.example.org). or me@example.com' | urlize
  'http://example.com/long/path' | urlize(12, true, '_blank')
  'example.com a.b mailto:a@example.com <b>' | urlize
  'ftp://x http://10.0.0.1:80/(a)' | urlize(extra_schemes=['ftp://'], rel='me')
differences:
  - case: "word.translate(''.maketrans({'h': 'xy'}))"
    baton: '"xyello"'
    reason: "`maketrans` takes a mapping."
