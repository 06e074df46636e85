packages: [unzip, zip, xz-utils]
local: |
  mkdir -p files made/app/bin; cd made
  echo a >app/a; echo '#!/bin/sh' >app/bin/run; echo é >'app/é b'; ln -s a app/link; chmod 750 app/bin app/bin/run
  tar --sort=name --owner=77 --group=78 --mtime=2020-01-01 -czf ../files/app.tgz app
prepare: |
  mkdir -p /srv/made/app/bin /srv/made/app/empty; cd /srv/made
  echo a >app/a; echo '#!/bin/sh' >app/bin/run; chmod 750 app/bin/run; find . -exec touch -d 2020-01-01 {} +
  find app | sort | zip -q ../app.zip -@; tar --sort=name -cJf ../app.tar.xz app; tar --sort=name -C app -cf ../dot.tar .
  tar -cf ../leaf.tar app/bin/run
fixture: ./web-server.ts
defaults:
  fields: [dest, files]
  runs: [first, second]
cases:
  unarchive sends a tar file:
    task: { unarchive: { src: app.tgz, dest: /case } }
    runs: [check, first, second]
    ignore: [check.fields]
    differs:
      { reason: "Check mode tells what would change, where Ansible skips the task.", baton: { check.status: changed } }
  unarchive sets attributes:
    task: { unarchive: { src: app.tgz, dest: /case, owner: ops, group: daemon, mode: "u=rwX,g=rX,o=" } }
  unarchive mends a file:
    setup: tar -xf /srv/app.tar.xz; echo b >app/a; echo kept >app/other
    task: { unarchive: { src: /srv/app.tar.xz, dest: /case, remote_src: true, list_files: true } }
    fields: [files, handler]
    ignore: [fields.handler]
  unarchive strips a folder:
    task:
      { unarchive: { src: /srv/app.tar.xz, dest: /case, copy: false, extra_opts: [--strip-components=1], owner: ops } }
  unarchive gives dest the owner if the archive names it:
    setup: mkdir d
    task: { unarchive: { src: /srv/dot.tar, dest: /case/d, remote_src: true, owner: ops } }
  unarchive makes the folders that lead to a member:
    task: { unarchive: { src: /srv/leaf.tar, dest: /case, remote_src: true } }
  unarchive includes:
    task: { unarchive: { src: /srv/app.tar.xz, dest: /case, remote_src: true, include: [app/a] } }
  unarchive excludes:
    task: { unarchive: { src: /srv/app.tar.xz, dest: /case, remote_src: true, exclude: [bin] } }
  unarchive keeps a newer file:
    setup: mkdir app; echo newer >app/a
    task: { unarchive: { src: /srv/app.tar.xz, dest: /case, remote_src: true, keep_newer: true } }
    differs:
      {
        reason: keep_newer works where Ansible fails on a folder that exists.,
        baton: { status: changed, fields.dest: /case },
      }
    runs: [first]
  unarchive opens a zip file:
    task: { unarchive: { src: /srv/app.zip, dest: /case, remote_src: true, list_files: true, owner: ops } }
    runs: [check, first, second]
    ignore: [check.fields]
  unarchive leaves members of a zip file out:
    task: { unarchive: { src: /srv/app.zip, dest: /case, remote_src: true, exclude: ["app/bin/*"], mode: "0700" } }
  unarchive downloads:
    task: { unarchive: { src: "{{ web }}/archive.tar", dest: /case, remote_src: true } }
  unarchive heeds creates:
    task: { unarchive: { src: app.tgz, dest: /case, creates: /case/app/a } }
  unarchive fails without dest:
    task: { unarchive: { src: app.tgz, dest: /case/none } }
    runs: [first]
  unarchive fails on what is no archive:
    setup: echo a >a
    task: { unarchive: { src: /case/a, dest: /case, remote_src: true } }
    runs: [first]
