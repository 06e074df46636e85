defaults:
  mask: ['\.\d+\.\d{4}-[-\d@:]+~']
  show: "{{ result.msg if result is not failed and result.msg | default('') is match('line|\\\\d|Block|File c|option|section|only') else '' }}"
cases:
  lineinfile creates a file with its folders:
    task: { lineinfile: { path: /case/d/e/f, line: a, create: true, mode: "0600", owner: ops } }
    ignore: [first.shown, fields.ansible_facts]
  lineinfile fails on a missing file:
    task: { lineinfile: { path: /case/f, line: a } }
    differs: &mayComeLater
      reason: In check mode a missing prerequisite counts as a change, since an earlier task may provide it.
      baton: { check.status: changed }
  lineinfile removes nothing from a missing file:
    task: { lineinfile: { path: /case/f, line: a, state: absent } }
  lineinfile fails on a folder:
    task: { lineinfile: { path: /case, line: a } }
  lineinfile ends the last line before it adds one:
    setup: printf a >f
    task: { lineinfile: { path: /case/f, line: b } }
  lineinfile finds a last line that has no newline:
    setup: printf 'x\na' >f
    task: { lineinfile: { path: /case/f, line: a } }
    differs:
      {
        reason: A missing final newline alone is no change.,
        baton: { status: ok, shown: "", files./case/f: "file 644 0:0 x\na" },
      }
  lineinfile replaces the last match, with a backup:
    setup: printf 'k=1\nk=2\nz' >f; chown ops:daemon f; chmod 640 f
    task: { lineinfile: { path: /case/f, regexp: ^k=, line: k=3, backup: true } }
    ignore: [check.fields.backup]
  lineinfile replaces the first match:
    setup: printf 'k=1\nk=2\n' >f
    task: { lineinfile: { path: /case/f, regexp: ^k=, line: k=3, firstmatch: true } }
  lineinfile adds once a line that its pattern misses:
    setup: echo a >f
    task: { lineinfile: "dest=/case/f regexp=^z line='b c'" }
  lineinfile takes search_string literally:
    setup: printf 'a.c\nabc\n' >f
    task: { lineinfile: { path: /case/f, search_string: a.c, line: x } }
  lineinfile inserts at its anchors:
    setup: printf '#\n#\nz\nz\n' >f
    task:
      {
        lineinfile: "{{ item | combine({'path': '/case/f'}) }}",
        loop:
          [
            { line: a, insertafter: "^#" },
            { line: b, insertbefore: z },
            { line: c, insertbefore: BOF },
            { line: d, insertafter: EOF },
            { line: e, insertbefore: none },
            { line: f, insertafter: "^#", firstmatch: true },
            { line: g, insertbefore: z, firstmatch: true },
            { line: h, regexp: ^h, insertafter: ^c$ },
            { line: "" },
          ],
      }
    fields: []
  lineinfile leaves a line that is far from its anchor:
    setup: printf 'a\nx\nz\n' >f
    task: { lineinfile: { path: /case/f, line: a, insertafter: z } }
  lineinfile fills in groups:
    setup: "echo 'k=1 #c' >f"
    task: { lineinfile: { path: /case/f, regexp: '^(?P<key>k)=\d (.*)$', line: '\g<key>=2 \2', backrefs: true } }
  lineinfile with backrefs adds nothing:
    setup: echo x >f
    task: { lineinfile: { path: /case/f, regexp: ^(k), line: '\1', backrefs: true } }
  lineinfile looks ahead:
    setup: echo 'console=tty quiet' >f
    task: { lineinfile: { path: /case/f, regexp: '^((?!.*\bcgroup=1\b).*)$', line: '\1 cgroup=1', backrefs: true } }
  lineinfile removes every match:
    setup: printf 'k=1\nx\nk=2' >f
    task: { lineinfile: { path: /case/f, regexp: ^k, state: absent } }
  lineinfile removes whole lines only:
    setup: printf 'a\nab\na\r\n' >f
    task: { lineinfile: { path: /case/f, line: a, state: absent } }
  lineinfile keeps bytes that are not UTF-8:
    setup: printf 'caf\351\n\377\000\n' >f
    task: { lineinfile: { path: /case/f, line: é }, diff: false }
  lineinfile edits through a link:
    setup: echo a >real; ln -s real f
    task: { lineinfile: { path: /case/f, line: b } }
  lineinfile sets the mode alone:
    setup: echo a >f
    task: { lineinfile: { path: /case/f, line: a, mode: go= } }
  lineinfile leaves the file if validate refuses:
    setup: echo a >f
    task: { lineinfile: { path: /case/f, line: b, validate: grep -q c %s } }
  lineinfile in a file with CRLF:
    setup: printf 'a\r\nk=1\r\n' >f
    task: { lineinfile: { path: /case/f, regexp: ^k=, line: k=2 } }
    watch: []
    observe: od -An -c f | tr -d ' '
    ignore: [files]
    runs: [first]
    differs: { reason: A new line ends as the others in the file do., baton: { observed: "a\\r\\nk=2\\r\\n\n" } }

  replace changes every match:
    setup: printf 'a=1\nb=2\nc' >f; chmod 600 f
    task: { replace: { path: /case/f, regexp: '^(\w)=(\d)$', replace: '\1: \g<2>0\t#', backup: true } }
    ignore: [check.fields.backup_file]
  replace removes by default:
    setup: printf 'a\n#b\n#c\nd\n' >f
    task: { replace: { dest: /case/f, regexp: '^#.*\n' } }
  replace finds that nothing differs:
    setup: echo a >f
    task: { replace: { path: /case/f, regexp: a, replace: a } }
  replace matches empty text:
    setup: printf 'abxd\nx\n' >f
    task: { replace: { path: /case/f, regexp: x*, replace: "-" } }
    runs: [first]
  replace takes a dollar sign literally:
    setup: echo a >f
    task: { replace: { path: /case/f, regexp: (a)|(z), replace: '$1$&\2\\' } }
  replace keeps between after and before:
    setup: printf 'x\n[a]\nx\n[b]\nx\n[a]\nx\n[b]\nx\n' | tee 1 2 3 4 >5
    task:
      {
        replace: "{{ item | combine({'regexp': '^x', 'replace': 'y'}) }}",
        loop:
          [
            { path: /case/1, after: '\[a\]' },
            { path: /case/2, before: '\[b\]' },
            { path: /case/3, after: '\[a\]', before: '\[b\]' },
            { path: /case/4, after: none },
            { path: /case/5, after: '\[b\].*?x', before: '\[b\]' },
          ],
      }
    fields: []
  replace keeps bytes that are not UTF-8:
    setup: printf 'caf\351 1\n' >f
    task: { replace: { path: /case/f, regexp: "(.) 1", replace: '\1 2' }, diff: false }
  replace writes another encoding:
    setup: printf 'caf\351\n' >f
    task: { replace: { path: /case/f, regexp: é, replace: ü, encoding: iso-8859-15 } }
  replace turns CRLF into LF:
    setup: printf 'a\r\nb\r\n' >f
    task: { replace: { path: /case/f, regexp: '\r\n', replace: '\n' } }
  replace fails on a missing file:
    task: { replace: { path: /case/f, regexp: a } }
    differs: *mayComeLater
  replace fails on a group that does not exist:
    setup: echo a >f
    task: { replace: { path: /case/f, regexp: a, replace: '\1' } }
    runs: [first]

  blockinfile creates a file:
    task: { blockinfile: { path: /case/d/f, block: "a\n\n  b\n", create: true, mode: "0640" } }
    ignore: [first.shown]
  blockinfile appends to a last line without a newline:
    setup: printf x >f
    task: { blockinfile: { path: /case/f, content: a } }
  blockinfile replaces its block where it is:
    setup: printf 'x\n// BEGIN m\nold\n// END m\nz\n' >f
    task: { blockinfile: { path: /case/f, block: new, marker: "// {mark} m", insertbefore: BOF, backup: true } }
    ignore: [check.fields.backup_file]
  blockinfile inserts at its anchors:
    setup: printf 'x\ny\nx\ny\n' >f
    task:
      {
        blockinfile: "{{ item | combine({'path': '/case/f', 'marker': '{mark} ' ~ item.block}) }}",
        loop:
          [
            { block: a, insertafter: ^x },
            { block: b, insertbefore: ^y },
            { block: c, insertbefore: BOF },
            { block: d, insertafter: none },
            { block: e, insertafter: '(?m)^x\ny' },
            { block: f, insertbefore: '(?m)^x\ny' },
            { block: g, marker_begin: "<", marker_end: ">" },
          ],
      }
    fields: []
  blockinfile adds blank lines:
    setup: printf 'x\ny\n' >f
    task: { blockinfile: { path: /case/f, block: a, insertafter: x, prepend_newline: true, append_newline: true } }
  blockinfile adds no blank line at the ends:
    setup: ": >f"
    task: { blockinfile: { path: /case/f, block: a, prepend_newline: true, append_newline: true } }
  blockinfile removes its block:
    setup: printf 'x\nBEGIN\nold\nEND\nz' >f
    task: { blockinfile: { path: /case/f, marker: "{mark}", block: old, state: absent } }
    differs:
      reason: A missing final newline alone is no change.
      baton: { second.status: ok, second.shown: "", second.files./case/f: "file 644 0:0 x\nz" }
  blockinfile takes an empty block for none:
    setup: printf 'BEGIN\nold\nEND\n' >f
    task: { blockinfile: { path: /case/f, marker: "{mark}" } }
  blockinfile creates a file for an empty block:
    task: { blockinfile: { path: /case/f, create: true } }
  blockinfile removes nothing from a missing file:
    task: { blockinfile: { path: /case/f, state: absent, create: true } }
  blockinfile fails on a missing file:
    task: { blockinfile: { path: /case/f, block: a } }
    differs: *mayComeLater

  ini_file creates a file:
    task: { community.general.ini_file: { path: /case/d/f, section: s, option: k, value: 1, mode: "0600" } }
    fields: &iniFields [path]
  ini_file changes a value:
    setup: printf '[a]\nk=1\n[ s ] ;c\nkk=1\n  k=1\n[z]\nk=1\n' >f
    task: { ini_file: { dest: /case/f, section: s, option: k, value: true, no_extra_spaces: true, backup: true } }
    fields: *iniFields
  ini_file adds above the comments that end a section:
    setup: printf '[s]\na=1\n\n; about z\n[z]\n' >f
    task: { ini_file: { path: /case/f, section: s, option: k.*, value: "" } }
    fields: *iniFields
  ini_file adds a section:
    setup: printf '[a]\nk=1' >f
    task: { ini_file: { path: /case/f, section: s, option: k, values: [1, 2] } }
    fields: *iniFields
  ini_file adds a section alone:
    setup: echo '[a]' >f
    task: { ini_file: { path: /case/f, section: s, allow_no_value: true } }
    fields: *iniFields
  ini_file sets an option above the sections:
    setup: printf '#c\n[s]\nk=1\n' >f
    task: { ini_file: { path: /case/f, option: k, value: 2 } }
    fields: *iniFields
  ini_file treats comments, repeats and spaces:
    setup: printf '[s]\n#k=0\nk=1\n; k = 2\nk=3\nj\n' | tee 1 2 3 4 5 6 7 8 9 >10
    task:
      {
        ini_file: "{{ item | combine({'section': 's'}) }}",
        loop:
          [
            { path: /case/1, option: k, value: "9" },
            { path: /case/2, option: k, value: "9", modify_inactive_option: false },
            { path: /case/3, option: k, values: ["3", "8", "9"] },
            { path: /case/4, option: k, values: ["2", "9"], exclusive: false },
            { path: /case/5, option: k, value: "1", ignore_spaces: true, exclusive: false },
            { path: /case/6, option: k, state: absent },
            { path: /case/7, option: k, value: "3", state: absent, exclusive: false },
            { path: /case/8, option: j, allow_no_value: true },
            { path: /case/9, option: n, allow_no_value: true },
            { path: /case/10, option: j, value: "1" },
          ],
      }
    fields: []
  ini_file removes a section:
    setup: printf '[a]\n[s]\nk=1\n\n[z]\nk=1\n' >f
    task: { ini_file: { path: /case/f, section: s, state: absent } }
    fields: *iniFields
  ini_file chooses a section by its values:
    setup: printf '[p]\nid=1\n[p]\nid=2\n' | tee 1 2 >3
    task:
      {
        ini_file: "{{ item | combine({'section': 'p'}) }}",
        loop:
          [
            { path: /case/1, section_has_values: [{ option: id, value: "2" }], option: k, value: v },
            { path: /case/2, section_has_values: [{ option: id, value: "3" }], option: k, value: v },
            { path: /case/3, section_has_values: [{ option: id, values: ["1", "7"] }], state: absent },
          ],
      }
    fields: []
  ini_file registers the file:
    setup: printf '[s]\nk = 1\n' >f
    task: { ini_file: { path: /case/f, section: s, option: k, value: 1 } }
    runs: [first]
  ini_file removes nothing from a missing file:
    task: { ini_file: { path: /case/f, section: s, state: absent } }
    fields: []
  ini_file fails on a missing file without create:
    task: { ini_file: { path: /case/f, section: s, option: k, value: 1, create: false } }
    differs: *mayComeLater
