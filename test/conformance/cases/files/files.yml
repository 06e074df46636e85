packages: [file, acl, e2fsprogs]
files:
  files/a.txt: "a\n"
  files/tree/one: "1\n"
  files/tree/sub dir/.two: "%s '\\n' $x\n"
  files/tree/run: "#!/bin/sh\n"
  files/parts/10: "a"
  files/parts/20: "b\n"
  templates/t.j2: "{% if true %}\n  {% if true %}é{{ 1 + 1 }}{% endif %}\n{% endif %}\nz\n"
local: |
  mkdir -p files/tree/empty files/linked; echo x >files/linked/real; ln -s real files/linked/link
  yes | head -c 300000 >files/big; chmod 750 files/big
defaults:
  mask: ['\.\d+\.\d{4}-[-\d@:]+~']
cases:
  copy writes content:
    task: { copy: { dest: /case/f, content: "a\r\nb", owner: ops, group: daemon, mode: "u=rw,g=r,o=" } }
    ignore: &puts [fields.src, fields.ansible_facts, check.fields]
  copy writes data as JSON:
    task: { copy: { dest: /case/f, content: { b: [1, true, null], a: é } } }
    ignore: *puts
  copy replaces a file, and keeps its owner, mode and ACL:
    setup: echo old >f; chown ops f; chmod 640 f; setfacl -m u:daemon:r f
    task: { copy: { dest: /case/f, src: a.txt, backup: true } }
    observe: getfacl -c f
    ignore: *puts
  copy goes into a folder:
    setup: mkdir d
    task: { copy: { dest: /case/d, src: a.txt } }
    ignore: *puts
  copy makes the folders of a dest that ends in a slash:
    task: { copy: { dest: /case/d/e/, src: a.txt, owner: ops, directory_mode: "0750" } }
    ignore: *puts
  copy fails where the folder is missing:
    task: { copy: { dest: /case/d/f, src: a.txt } }
    ignore: *puts
  copy without force leaves a file:
    setup: echo old >f
    task: { copy: { dest: /case/f, src: a.txt, force: false, mode: "0600" } }
    ignore: *puts
  copy streams a big file and preserves its mode:
    task: { copy: { dest: /case/f, src: big, mode: preserve } }
    fields: [checksum, size, mode]
    ignore: [check.fields]
  copy replaces a link:
    setup: echo old >real; ln -s real f
    task: { copy: { dest: /case/f, src: a.txt } }
    ignore: *puts
  copy follows a link:
    setup: echo old >real; ln -s real f
    task: { copy: { dest: /case/f, src: a.txt, follow: true } }
    fields: []
  copy heeds validate:
    task: { copy: { dest: /case/f, src: a.txt, validate: grep -q z %s } }
    ignore: *puts
  copy heeds checksum:
    task: { copy: { dest: /case/f, src: a.txt, checksum: "0000000000000000000000000000000000000000" } }
    runs: [first]
  copy sets flags:
    task: { copy: { dest: /case/f, src: a.txt, attributes: +d } }
    observe: lsattr f | tr -cd d
    fields: []
    runs: [first]
  copy sends a tree:
    task: { copy: { dest: /case/d, src: tree, owner: ops, mode: "0640", directory_mode: "0750" } }
    fields: []
  copy sends what is in a tree, and mends what differs:
    setup: mkdir d; echo old >d/one; chown daemon d/one; echo '#!/bin/sh' >d/run; echo kept >d/other
    task: { copy: { dest: /case/d, src: tree/, mode: preserve } }
    fields: []
  copy follows the links in a tree:
    task: { copy: { dest: /case, src: linked } }
    fields: []
  copy keeps the links in a tree:
    task: { copy: { dest: /case, src: linked, local_follow: false } }
    fields: []
    runs: [first, second]
  copy within the host:
    setup: echo a >a; chmod 600 a
    task: { copy: { dest: /case/f, src: /case/a, remote_src: true, owner: ops } }
    fields: [dest, src, checksum, owner, mode, size]
    ignore: [check.fields]
  copy a tree within the host:
    setup: mkdir -p s/d; echo a >s/d/a; echo b >s/b; chmod 700 s/d s/b; ln -s b s/l
    task: { copy: { dest: /case/t, src: /case/s/, remote_src: true } }
    fields: []
  copy a tree within the host into a folder:
    setup: mkdir -p s/d t/s; echo a >s/d/a; echo b >s/b; echo old >t/s/b
    task: { copy: { dest: /case/t, src: /case/s, remote_src: true, owner: ops } }
    fields: []
  copy fails on a missing source on the host:
    task: { copy: { dest: /case/f, src: /case/none, remote_src: true } }
    runs: [first]

  template renders:
    task: { template: { dest: /case/f, src: t.j2, mode: 0600 } }
    ignore: *puts
  template goes into a folder, in another encoding:
    task: { template: { dest: /case/, src: t.j2, output_encoding: iso-8859-15 } }
    ignore: *puts
  template takes other delimiters and line ends:
    files: { templates/other.j2: "  <% if true %>\n[[ 1 ]] {{ 2 }}<# c #>\n<% endif %>\n" }
    task:
      template:
        {
          dest: /case/f,
          src: other.j2,
          newline_sequence: '\r\n',
          trim_blocks: false,
          lstrip_blocks: true,
          block_start_string: "<%",
          block_end_string: "%>",
          variable_start_string: "[[",
          variable_end_string: "]]",
          comment_start_string: "<#",
          comment_end_string: "#>",
        }
    fields: []
    runs: [first]

  assemble joins fragments:
    setup: mkdir -p p/dir; printf a >p/1; echo b >p/2; printf c >p/3; echo h >p/.h; ln -s 2 p/link
    task: { assemble: { src: /case/p, dest: /case/f, mode: "0640" } }
    runs: [first, second]
    fields: [dest, checksum, mode, size]
  assemble chooses and separates:
    setup: mkdir p; printf a >p/1.conf; echo b >p/2.conf; echo c >p/3; echo h >p/.h.conf; echo old >f
    task:
      {
        assemble:
          { src: /case/p, dest: /case/f, regexp: '\.conf$', ignore_hidden: true, delimiter: '#\t-', backup: true },
      }
    runs: [first, second]
    fields: [backup_file]
  assemble from the controller:
    task: { assemble: { src: parts, dest: /case/f, remote_src: false } }
    fields: []

  file makes folders:
    task: { file: { path: /case/a/b, state: directory, owner: ops, mode: "2750" } }
    fields: &fileFields [path, state, owner, group, uid, gid, mode]
    ignore: [check.fields]
  file sets attributes:
    setup: echo a >f
    task: { file: { dest: /case/f, owner: "1000", group: daemon, mode: "u+x,o-r" } }
    fields: *fileFields
  file fails on a missing file:
    task: { file: { path: /case/f, mode: "0600" } }
    runs: [first]
  file recurses:
    setup: mkdir -p d/e; echo a >d/e/f; echo b >d/x; chmod 755 d/x
    task: { file: { path: /case/d, recurse: true, owner: ops, mode: "u=rwX,g=rX,o=" } }
    fields: *fileFields
  file touches:
    task: { file: { path: /case/f, state: touch, mode: "0600" } }
    fields: [dest, state, mode, size]
    ignore: [check.fields]
  file touches once if it preserves the times:
    task: { file: { path: /case/f, state: touch, access_time: preserve, modification_time: preserve } }
    fields: []
  file sets times:
    setup: echo a >f
    task:
      {
        file:
          {
            path: /case/f,
            access_time: "202001020304.05",
            modification_time: "2021-2-3 04:05",
            modification_time_format: "%Y-%m-%d %H:%M",
          },
      }
    observe: stat -c %y f | grep ^2021 || true
    fields: []
  file links:
    setup: echo a >a; ln -s other l
    task: { file: { path: /case/l, src: a, state: link } }
    fields: [dest, src, state]
    ignore: [check.fields.state]
  file does not link over a file:
    setup: echo a | tee a >l
    task: { file: { path: /case/l, src: a, state: link } }
    runs: [first]
  file links by force:
    setup: echo a >l
    task: { file: { path: /case/l, src: /none, state: link, force: true, follow: false, owner: ops } }
    fields: [dest, src, state, owner]
    ignore: [check.fields, fields.state, fields.owner]
  file makes a hard link:
    setup: echo a >a
    task: { file: { path: /case/l, src: /case/a, state: hard } }
    fields: [dest, src, state]
    ignore: [check.fields]
  file removes a tree, and not what its links lead to:
    setup: mkdir d kept; echo a >kept/a; ln -s ../kept d/l
    task: { file: { path: /case/d, state: absent } }
    fields: [path]
  file takes a flag away:
    setup: echo a >f; chattr +d f
    task: { file: { path: /case/f, attributes: -d, setype: etc_t } }
    observe: lsattr f | tr -cd d
    fields: []
    differs: { reason: Flags that are right already are no change., baton: { second.status: ok } }

  stat describes a file:
    setup: echo a >f; chown ops:77 f; chmod 4750 f; touch -d @1000.5 f
    task: { stat: { path: /case/f } }
    runs: [first]
    ignore: &moving [fields.stat.inode, fields.stat.dev, fields.stat.atime, fields.stat.ctime, fields.stat.version]
  stat describes links, folders and devices:
    setup: mkdir d; ln -s d l; ln -s none broken; mkfifo p
    task:
      {
        stat: "{{ item }}",
        loop:
          [
            { path: /case/d },
            { path: /case/l },
            { path: /case/l, follow: true },
            { path: /case/broken },
            { path: /case/broken, follow: true },
            { path: /case/p, get_attributes: false },
            { path: /dev/null, get_attributes: false },
            { path: /case/none/x },
            { path: "~ops", get_mime: false },
          ],
      }
    runs: [first]
    ignore: ["*.inode", "*.dev", "*time", "*.version"]
  stat takes another hash:
    setup: echo a >f
    task: { stat: { path: /case/f, checksum_algorithm: sha256 } }
    runs: [check]
    fields: [stat.checksum]
  slurp reads bytes:
    setup: printf '\377\000a' >f
    task: { slurp: { path: /case/f } }
    runs: [check]
  slurp fails on a folder:
    task: { slurp: { src: /case } }
    runs: [first]

  tempfile makes a file:
    task: { tempfile: { path: /case, prefix: a., suffix: .z } }
    mask: ['(?<=/a\.)\w+']
    runs: [check, first]
  tempfile makes a folder:
    task: { tempfile: { state: directory } }
    mask: ['(?<=/ansible\.)\w+']
    runs: [first]

  find describes a file:
    setup: echo a >f; chown 77 f; touch -d @1000.5 f
    task: { find: { paths: /case, get_checksum: true } }
    runs: [check]
    ignore: ["*.inode", "*.dev", "*.atime", "*.ctime"]
  find chooses:
    setup: |
      mkdir -p d/e .h; echo 'key = 1' >a.log; printf 'x\n key\n' >d/b.log; head -c 2048 /dev/zero >d/e/c.txt
      touch .dot .h/in 'w [1]*.txt' "$(printf 'new\nline\\')"; ln -s d l; ln -s none broken; touch -d '3 days ago' a.log; chmod 600 d/b.log
    task:
      {
        find: "{{ {'paths': '/case'} | combine(item) }}",
        loop:
          [
            {},
            { recurse: true },
            { recurse: true, depth: 2, hidden: true },
            { file_type: any },
            { file_type: link },
            { file_type: directory, recurse: true },
            { patterns: "*.log,*.txt", recurse: true, excludes: ["[a-b].*"] },
            { patterns: ["[!a]?*", "w [[]1]*"] },
            { patterns: '.\.l', use_regex: true, recurse: true },
            { age: 2d },
            { age: -1h, patterns: "*.*" },
            { size: 2k, recurse: true },
            { size: "-8", recurse: true, patterns: "*.*" },
            { contains: key, recurse: true },
            { contains: "x.*\\s+key", read_whole_file: true, recurse: true },
            { mode: "0600", recurse: true },
            { mode: "o=r", exact_mode: false, recurse: true, patterns: "*.log" },
            { recurse: true, follow: true, patterns: b.log },
            { paths: [/case/d/, /case/none, /case/l] },
            { get_checksum: true, checksum_algorithm: md5 },
            { file_type: link, follow: true },
          ],
      }
    runs: [first]
    fields: []
    # Ansible's count of what it examined goes past depth.
    mask: ['(?<="depth".* )\d+ $']
    show: "{% for r in result.results %}{{ r.item | to_json }} {{ r.files | map(attribute='path') | sort | to_json }} {{ r.files | map(attribute='checksum', default='') | sort | join }} {{ r.matched }} {{ r.examined }} {{ r.skipped_paths | list | join }}\n{% endfor %}"
  find stops at its limit:
    setup: touch a b c
    task: { find: { paths: /case, limit: 2 } }
    runs: [first]
    fields: [matched]

  fetch saves under the name of the host:
    setup: echo a >f
    task: { fetch: { src: /case/f, dest: fetched } }
    show: "{{ lookup('file', 'fetched/tick/case/f', errors='ignore') or '' }}"
    fields: [dest, checksum, md5sum]
    ignore: [check.fields]
    differs:
      { reason: "Check mode tells what would change, where Ansible skips the task.", baton: { check.status: changed } }
  fetch saves flat:
    setup: echo b >f
    task: { fetch: { src: /case/f, dest: "{{ item }}", flat: true }, loop: [flat/deep/name, flat/] }
    show: ["{{ lookup('file', 'flat/deep/name', 'flat/f') }}", "{{ result.results | map(attribute='dest') }}"]
    runs: [first, second]
    fields: []
  fetch fails on a missing file:
    task: { fetch: { src: /case/none, dest: fetched } }
    runs: [first]
  fetch may pass over a missing file:
    task: { fetch: { src: /case/none, dest: fetched, fail_on_missing: false } }
    runs: [first]
  fetch fails on a folder:
    task: { fetch: { src: /case, dest: fetched } }
    runs: [first]
