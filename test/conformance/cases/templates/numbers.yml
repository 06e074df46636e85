vars: { n: 7, big: 123456789012345678901234567890, half: 0.5 }
expressions: |
  # Arithmetic
  1 + 1
  1 + 1.0
  true + true
  7 / 2
  6 / 2
  7 // 2
  -7 // 2
  7.5 // 2
  -7 % 3
  7 % -3
  -7.5 % 2
  6.0 % -3
  1 // 0
  1.0 % 0
  2 ** 10
  2 ** -1
  2 ** 0.5
  2 ** 3 ** 2
  -2 ** 2
  0 ** -1
  0 ** 0
  2 ** 100
  10.0 ** 400
  10 ** 400 / 10 ** 398
  10 ** 400 * 1.0
  big + 1
  big * big
  big // 7
  big % 97
  big / 3
  big > 1e29
  9007199254740993 == 9007199254740992.0
  0.1 + 0.2
  1e3
  1_000
  0x1f + 0o17 + 0b11
  1e16
  1.5e-7
  -0.0
  0 * -1.0
  +n
  - -n
  -true
  -'a'
  1 == 1.0
  1 == true
  '1' == 1
  1 < 2 < 3
  3 > 2 > 2
  none < 1
  'a' * 3
  3 * [1]
  'a' * -1
  'a' * 1.0
  'a' + 1
  [1] + (2,)
  ((1,) + (2,)) | string
  [1] == (1,)
  {} + {}
  # int and float
  '42' | int
  ' 42 ' | int
  '4.9' | int
  '-4.9' | int
  '1e3' | int
  '1_0' | int
  '1__0' | int
  'x' | int
  'x' | int(5)
  '' | int
  none | int
  true | int
  [1] | int
  4.9 | int
  1e30 | int
  'ff' | int(base=16)
  '0xff' | int(0, 16)
  '0x1A' | int
  '0o17' | int(base=0)
  '101' | int(base=2)
  '0644' | int(base=8)
  '010' | int
  'z' | int(base=36)
  '9' | int(base=8)
  'nan' | int
  '१२' | int
  '1.5' | float
  '1' | float
  1 | float
  'x' | float
  'x' | float(2)
  '.5' | float
  '5.' | float
  '1e-3' | float
  none | float
  true | float
  'inf' | float
  '-Infinity' | float | string
  'nan' | float | string
  '0x10' | float
  # abs and round
  -3 | abs
  -3.5 | abs
  true | abs
  'a' | abs
  2.5 | round
  3.5 | round
  -0.5 | round
  2.675 | round(2)
  42.55 | round(1, 'floor')
  42.55 | round(1, 'ceil')
  42 | round
  42 | round(0, 'ceil')
  1250 | round(-2)
  1350.0 | round(-2)
  big | round(-5)
  1e22 | round(2)
  0.1 | round(200)
  1.5 | round(0, 'up')
  '1.5' | round
  -0.2 | round(0, 'ceil')
  2.5 | round(none)
  # log, pow and root
  100 | log(10)
  1000 | log(10)
  8 | log(2)
  1 | log
  10 | log
  0 | log
  'a' | log
  2 | pow(10)
  2 | pow(-1)
  2 | pow('a')
  -8 | pow(0.5)
  16 | root
  27 | root(3)
  -1 | root
  2 | root(0)
  # Sizes
  0 | human_readable
  1023 | human_readable
  1024 | human_readable
  1536000 | human_readable
  (2 ** 40) | human_readable
  (2 ** 90) | human_readable
  1024 | human_readable(isbits=true)
  1 | human_readable(true)
  1048576 | human_readable(unit='K')
  1048576 | human_readable(unit='G')
  5000 | human_readable(unit='B')
  5000 | human_readable(unit='x')
  '1024' | human_readable
  0.5 | human_readable
  -2048 | human_readable
  '1K' | human_to_bytes
  '1 KB' | human_to_bytes
  '1.5G' | human_to_bytes
  '10m' | human_to_bytes
  '10' | human_to_bytes
  10 | human_to_bytes
  '10' | human_to_bytes('M')
  '10B' | human_to_bytes
  '1Kb' | human_to_bytes
  '1Kb' | human_to_bytes(isbits=true)
  '1KB' | human_to_bytes(isbits=true)
  '1KiB' | human_to_bytes
  '1Gi' | human_to_bytes
  '2 megabyte' | human_to_bytes
  '1X' | human_to_bytes
  'big' | human_to_bytes
  '-1K' | human_to_bytes
  '.5K' | human_to_bytes
  '1Y' | human_to_bytes
  '2.5' | human_to_bytes
  '1.00 Bytes' | human_to_bytes
  '1kB' | human_to_bytes
  1 | filesizeformat
  999 | filesizeformat
  1000 | filesizeformat
  1250 | filesizeformat
  '1500000' | filesizeformat
  1048576 | filesizeformat(true)
  (10 ** 30) | filesizeformat
  'x' | filesizeformat
  # Methods
  n.bit_length()
  (255).bit_count()
  half.is_integer()
  (2.0).is_integer()
  n.real
  # Percent formats
  '%d items' % 3
  '%s and %s' % ('a', 1)
  '%s' % [1, 2]
  '%(a)s-%(b)03d' % {'a': 'x', 'b': 4}
  '%5s|%-5s|' % ('a', 'b')
  '%05d' % -42
  '%+d % d' % (1, 1)
  '%x %X %#x %o %#o' % (255, 255, 255, 8, 8)
  '%.2f' % 2.675
  '%.0f %.0f' % (0.5, 1.5)
  '%f' % 1e22
  '%e' % 12345.678
  '%.0e' % 25
  '%E' % 0.00012
  '%g %g %g %g' % (100000, 1000000, 0.0001, 0.00001)
  '%.3g' % 1234.5
  '%#g' % 1.5
  '%G' % 1e-10
  '%c%c' % (65, 'b')
  '%r %a' % ('é', 'é')
  '%*d|%-*d|' % (4, 1, 3, 2)
  '%.*f' % (1, 2.25)
  '%.2s' % 'abc'
  '%.3d' % 5
  '%i %u %ld' % (1, 2, 3)
  '%d' % 3.9
  '%d' % true
  '%x' % 1.5
  '%d' % '1'
  '100%%' % ()
  '100%' % ()
  '%s' % ()
  '%s' % (1, 2)
  'a' % 1
  '%y' % 1
  '%b' % 1
  '%05s' % 'a'
  '%f' % ('inf' | float)
  '%.1f' % -0.04
  '%d' % big
  '%s' % none
  '%.f' % 2.5
  '%s-%s' | format('a', 1)
  '%(a)s' | format(a=1)
  '%s' | format(1, a=1)
  '%02x' | format(10)
  '%s' | format([1])
  5 | format
  # str.format
  '{} {}'.format(1, 'a')
  '{1}{0}{1}'.format('a', 'b')
  '{a}'.format(a=1)
  '{{}} {}'.format(1)
  '{0[1]} {d[k]}'.format([1, 2], d={'k': 3})
  '{d.k}'.format(d={'k': 3})
  '{!r} {!s}'.format('a', 'b')
  '{!r:>5}'.format('a')
  '{:>5}|{:<5}|{:^5}|'.format(1, 2, 3)
  '{:*^6}'.format('abc')
  '{:=+6}'.format(3)
  '{:05}'.format(-3)
  '{:05}'.format('a')
  '{:<05}'.format(1)
  '{:,}'.format(1234567)
  '{:_}'.format(1234567)
  '{:,.2f}'.format(1234567.891)
  '{:08,}'.format(1234)
  '{:_b}'.format(255)
  '{:#b} {:#o} {:#X}'.format(5, 8, 255)
  '{:#010x}'.format(255)
  '{:c}'.format(97)
  '{:n}'.format(1234)
  '{:.1%}'.format(0.256)
  '{:e}'.format(1.5)
  '{:g}'.format(1e-5)
  '{:.3}'.format(1234.5)
  '{:.3}'.format(1.0)
  '{:.3}'.format(100.0)
  '{:8}'.format(1.5)
  '{:+}'.format(1e16)
  '{:.2}'.format('abc')
  '{:.2}'.format(1)
  '{:d}'.format(1.0)
  '{:s}'.format(1)
  '{:d}'.format('a')
  '{:f}'.format(1)
  '{}'.format(true)
  '{:5}'.format(true)
  '{}'.format(none)
  '{:5}'.format(none)
  '{:{w}.{p}f}'.format(1.25, w=6, p=1)
  '{:z.1f}'.format(-0.01)
  '{} {0}'.format(1)
  '{'.format()
  '}'.format()
  '{2}'.format(1)
  '{x}'.format()
  '{a}'.format_map({'a': 1})
  '{:+}'.format('a')
differences:
  - case: "[1] + (2,)"
    baton: "[1, 2]"
    reason: &tuple "A tuple and a list with the same items are equal and can be joined."
  - case: "[1] == (1,)"
    baton: "true"
    reason: *tuple
  - case: "n.real"
    baton: "error"
    reason: "Numbers have no attributes."
  - case: "'{d.k}'.format(d={'k': 3})"
    baton: '"3"'
    reason: "In `format`, `{a.b}` also reads a mapping's key."
