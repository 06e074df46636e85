packages: [git, rsync]
local: mkdir -p files/site/d; echo a >files/site/a; echo b >files/site/d/b; ln -s a files/site/link; chmod 600 files/site/a
prepare: |
  git config --system user.name lab; git config --system user.email lab@lab.test
  git config --system init.defaultBranch main; git config --system protocol.file.allow always
  export GIT_AUTHOR_DATE='2020-01-01 00:00 +0000' GIT_COMMITTER_DATE='2020-01-01 00:00 +0000'
  commit() { echo $1 >f; git add -A; git commit -qm $1; }
  git init -q /srv/origin; cd /srv/origin
  commit 1; git tag -am one v1; commit 2; git tag light; git checkout -qb side; commit side
  git checkout -q --detach main; commit pull; git update-ref refs/pull/1/head HEAD; git checkout -q main; commit 3
  git clone -q --bare . ../mirror.git
  git init -q /srv/outer; cd /srv/outer; git submodule -q add /srv/origin inner; git -C inner checkout -q v1; commit outer
defaults:
  observe: "[ ! -e r/.git ] || { cd r; git status -sb; git log --format=%s; git remote -v; }"
  ignore: ["files.*/.git/*", check.fields.remote_url_changed]
  fields: [before, after]
cases:
  git clones:
    task: { git: { repo: /srv/origin, dest: /case/r, umask: "027" } }
  git clones a branch, shallow:
    task: { git: { repo: /srv/origin, dest: /case/r, version: side, depth: 1, remote: up } }
  git clones a tag:
    task: { git: { repo: /srv/origin, dest: /case/r, version: v1 } }
    ignore: ["files.*/.git/*", check]
  git clones a commit:
    task: { git: { repo: /srv/origin, dest: /case/r, version: 97bcb006efefce06b6703992d155129ea55fd8fe, depth: 1 } }
    runs: [first, second]
  git clones by a refspec:
    task:
      {
        git:
          {
            repo: /srv/origin,
            dest: /case/r,
            version: pull/1,
            refspec: "+refs/pull/1/head:refs/remotes/origin/pull/1",
          },
      }
    # Ansible makes a branch here, which it never moves again. Baton detaches.
    mask: ["^## .*"]
    runs: [first, second]
  git moves forward:
    setup: git clone -q file:///srv/origin r; git -C r reset -q --hard v1
    task: { git: { repo: /srv/origin, dest: /case/r, version: main } }
  git switches to another branch:
    setup: git clone -q file:///srv/origin r
    task: { git: { repo: /srv/origin, dest: /case/r, version: side } }
  git switches a shallow clone to a tag:
    setup: git clone -q --depth 1 file:///srv/origin r
    task: { git: { repo: /srv/origin, dest: /case/r, version: light, depth: 1 } }
  git leaves a checkout without update:
    setup: git clone -q file:///srv/origin r; git -C r reset -q --hard v1; echo x >r/f
    task: { git: { repo: /srv/none, dest: /case/r, update: false } }
  git fails on local changes:
    setup: git clone -q file:///srv/origin r; echo x >r/f
    task: { git: { repo: /srv/origin, dest: /case/r } }
  git discards local changes by force:
    setup: git clone -q file:///srv/origin r; echo x >r/f; echo kept >r/other
    task: { git: { repo: /srv/origin, dest: /case/r, force: true } }
    differs: { reason: Check mode tells that local changes would be discarded., baton: { check.status: changed } }
  git keeps commits that were never pushed:
    setup: git clone -q file:///srv/origin r; git -C r commit -q --allow-empty -m mine
    task: { git: { repo: /srv/origin, dest: /case/r } }
    observe: git -C r log -1 --format=%s
    fields: []
    runs: [first]
    differs:
      {
        reason: Commits that were never pushed are dropped only by force.,
        baton: { status: failed, observed: "mine\n" },
      }
  git changes the URL:
    setup: git clone -q file:///srv/origin r
    task: { git: { repo: /srv/mirror.git, dest: /case/r } }
    fields: [before, after, remote_url_changed]
    runs: [first, second]
  git checks submodules out:
    task: { git: { repo: /srv/outer, dest: /case/r } }
    runs: [first, second]
  git clones bare:
    task: { git: { repo: /srv/origin, dest: /case/b, bare: true } }
    observe: git -C b for-each-ref
    ignore: [files]
    runs: [first, second]
  git writes an archive:
    task: { git: { repo: /srv/origin, dest: /case/r, archive: /case/r.tar, archive_prefix: p/ } }
    runs: [first, second]
  git fails on a version that does not exist:
    setup: git clone -q file:///srv/origin r
    task: { git: { repo: /srv/origin, dest: /case/r, version: none } }
    runs: [first]
  git fails on a commit with no signature:
    task: { git: { repo: /srv/origin, dest: /case/r, verify_commit: true } }
    runs: [first]
  git fails on a folder that holds other files:
    setup: mkdir r; touch r/a
    task: { git: { repo: /srv/origin, dest: /case/r } }
    runs: [first]

  synchronize pushes:
    setup: mkdir d; echo old >d/old
    task: { ansible.posix.synchronize: { src: site/, dest: /case/d, delete: true, rsync_opts: [--exclude=b] } }
    fields: [rc]
  synchronize leaves some things out:
    task: { synchronize: { src: site, dest: /case, links: false, perms: false, checksum: true, times: false } }
    fields: [rc]
    runs: [first, second]
  synchronize pulls:
    setup: echo a >a
    task: { synchronize: { src: /case/a, dest: "{{ playbook_dir }}/pulled", mode: pull } }
    show: "{{ lookup('file', 'pulled') }}"
    fields: [rc, stdout_lines]
    runs: [first, second]
  synchronize within the host:
    setup: mkdir s; echo a >s/a
    task: { synchronize: { src: /case/s/, dest: /case/d }, delegate_to: "{{ inventory_hostname }}" }
    fields: [rc, stdout_lines]
  synchronize fails on a missing source:
    task: { synchronize: { src: /none, dest: /case } }
    fields: [rc]
    runs: [first]
