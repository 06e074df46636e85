fixture: ./served.ts
# Ansible's apt_repository insists on gpg, which it uses only for PPAs.
prepare: /srv/debs.sh; ln -s /bin/false /usr/local/bin/gpg
defaults: { setup: only, observe: installed, fields: [cache_updated] }
cases:
  installs a package with what it needs and recommends:
    task: { apt: { name: lab-app, default_release: "" } }
  leaves out what is recommended:
    full: true
    task: { apt: { name: lab-app, install_recommends: false } }
  installs a version:
    task: { apt: { pkg: [lab-one=1.0-1, lab-lib] } }
  installs a version by pattern:
    full: true
    task: { apt: name=lab-one=1.* }
  upgrades to reach a lowest version:
    full: true
    setup: only one_1.0-1
    task: { apt: { name: lab-one>=1.5 } }
  is content with a version above the lowest:
    full: true
    setup: only one_1.0-1
    task: { apt: { name: lab-one>=0.5 } }
  cannot reach a lowest version:
    full: true
    runs: [first]
    task: { apt: { name: lab-one>=3 } }
    fields: []
    differs:
      reason: apt fails if no version on offer meets a `>=`. Ansible installs an older one.
      baton: { status: failed, observed: "" }
  leaves an older version alone:
    setup: only one_1.0-1
    task: { apt: { name: "lab-one,sudo" } }
  upgrades to the latest:
    setup: only one_1.0-1
    task: { apt: { name: [lab-one, lab-lib], state: latest } }
  upgrades only what is installed:
    full: true
    setup: only one_1.0-1
    task: { apt: { name: [lab-one, lab-lib], state: latest, only_upgrade: true } }
  installs a version in spite of latest:
    full: true
    task: { apt: { name: lab-one=1.0-1, state: latest } }
    runs: [first]
  refuses a downgrade:
    full: true
    setup: only one_2.0-1
    task: { apt: { name: lab-one=1.0-1 } }
  downgrades when allowed:
    full: true
    setup: only one_2.0-1
    task: { apt: { name: lab-one=1.0-1, allow_downgrade: true } }
  installs names by pattern:
    full: true
    task: { apt: { name: "lab-l*" } }
  installs the provider of a virtual package:
    task: { apt: { name: lab-virtual } }
  fails on an unknown package:
    task: { apt: { name: lab-on. } }
    fields: []
    differs:
      {
        reason: "In check mode, a package that is not known yet counts as a change, since an earlier task may add its repository.",
        baton: { check.status: changed },
      }
  takes an empty list:
    task: { apt: { name: [] } }
  keeps a package that was only a dependency:
    full: true
    setup: only lib_1; apt-mark auto lab-lib
    task: { apt: { name: lab-lib } }
  keeps configuration that was there first:
    setup: only; echo mine >/etc/lab.conf
    task: { apt: { name: lab-conf } }
    watch: [/etc/lab.conf]
  replaces configuration when told to:
    full: true
    setup: only conf_1; echo mine >/etc/lab.conf
    task: { apt: { name: lab-conf, state: latest, dpkg_options: force-confnew } }
    watch: [/etc/lab.conf]
  removes packages and keeps their configuration:
    setup: only conf_1 one_1.0-1
    task: { apt: { name: [lab-conf, lab-o*, lab-unknown], state: absent } }
    fields: []
    watch: [/etc/lab.conf]
  purges what a removal left:
    full: true
    setup: only conf_1; dpkg -r lab-conf
    task: { apt: { name: lab-conf, state: absent, purge: true } }
    fields: []
    watch: [/etc/lab.conf]
  removes only the version named:
    full: true
    setup: only one_2.0-1
    task: { apt: { name: lab-one=1.0-1, state: absent } }
    fields: []
  removes what was only needed:
    full: true
    setup: only app_1 lib_1; apt-mark auto lab-lib
    task: { apt: { name: lab-app, state: absent, autoremove: true } }
    fields: []
  removes unused packages:
    full: true
    setup: only lib_1; apt-mark auto lab-lib
    task: { apt: { autoremove: true } }
    fields: []
  refuses to remove a rival:
    full: true
    setup: only one_1.0-1
    task: { apt: { name: lab-rival, fail_on_autoremove: true } }
  refuses to change a held package:
    full: true
    setup: only one_1.0-1; apt-mark hold lab-one
    task: { apt: { name: lab-one, state: latest } }
  changes a held package when allowed:
    full: true
    setup: only one_1.0-1; apt-mark hold lab-one
    task: { apt: { name: lab-one, state: latest, allow_change_held_packages: true } }
  upgrades everything:
    full: true
    setup: only one_1.0-1
    task: { apt: { upgrade: dist } }
    fields: []
    show: "{{ '0 upgraded' in result.stdout }}"
  upgrades everything when told yes:
    full: true
    setup: only one_1.0-1
    task: { apt: { upgrade: yes } }
    fields: []
  upgrades everything for a star:
    full: true
    setup: only one_1.0-1
    task: { apt: { name: "*", state: latest } }
    fields: []
  mends dependencies:
    full: true
    setup: only app_1
    task: { apt: { name: lab-app, state: fixed } }
  installs what a build needs:
    full: true
    task: { apt: { name: lab-source, state: build-dep } }
  installs a file with what it needs:
    task: { apt: { deb: /srv/debs/lab-loose_1.deb } }
    differs:
      reason: What a .deb file needs is marked as installed automatically, so that autoremove can take it later.
      baton: { first.observed: &loose "ii lab-lib 1\nii lab-loose 1\nlab-lib\n", second.observed: *loose }
    fields: []
  installs a file from a URL:
    full: true
    task: { apt: { deb: "http://repo.test/debs/lab-one_1.0-1.deb" } }
    fields: []
  refuses a file that is older:
    full: true
    setup: only one_2.0-1
    task: { apt: { deb: /srv/debs/lab-one_1.0-1.deb } }
    fields: []
  keeps services from starting, and restores the host's policy:
    setup: only; printf '#!/bin/sh\nexit 7\n' >/usr/sbin/policy-rc.d; chmod 750 /usr/sbin/policy-rc.d
    task: { apt: { name: lab-daemon, policy_rc_d: 101 } }
    watch: [/usr/sbin/policy-rc.d*]
    cleanup: rm /usr/sbin/policy-rc.d
  refreshes an old index, and then leaves it:
    setup: only; rm /var/lib/apt/lists/*_Packages*; touch -d 2020-01-01 /var/lib/apt/lists
    task: { apt: { update_cache: true, cache_valid_time: 3600 } }
  refreshes before it installs:
    full: true
    setup: only; rm /var/lib/apt/lists/*_Packages*; touch -d 2020-01-01 /var/lib/apt/lists
    task: { apt: { name: lab-lib, cache_valid_time: 3600 } }
    runs: [first, second]
  fails when a source cannot be reached:
    full: true
    setup: echo 'deb [trusted=yes] http://127.0.0.1:9/ ./' >/etc/apt/sources.list.d/dead.list; echo 'Acquire::Retries "0";' >/etc/apt/apt.conf.d/once
    task: { apt: { update_cache: true, update_cache_retries: 2 } }
    runs: [first]
    fields: []
    cleanup: rm /etc/apt/sources.list.d/dead.list
  deletes old downloads:
    full: true
    setup: only; cp /srv/debs/lab-loose_1.deb /var/cache/apt/archives/lab-loose_1_all.deb
    task: { apt: { autoclean: true } }
    observe: ls /var/cache/apt/archives/*.deb
    fields: []
  deletes all downloads:
    full: true
    setup: only; cp /srv/debs/lab-lib_1.deb /var/cache/apt/archives/lab-lib_1_all.deb
    task: { apt: { clean: true } }
    differs:
      reason: In check mode, apt's `clean` deletes nothing. Ansible's does.
      baton: { check.observed: "/var/cache/apt/archives/lab-lib_1_all.deb\n" }
    observe: ls /var/cache/apt/archives/*.deb
    fields: []

  package passes its options on:
    task: { package: { name: lab-app, state: present, install_recommends: false } }
  package refuses an option of another manager:
    task: { package: { name: lab-lib, state: present, enablerepo: epel } }
    runs: [first]
  package removes with the manager that is named:
    full: true
    setup: only conf_1
    task: { package: { name: lab-conf, state: absent, purge: true, use: apt } }
    fields: []

  package_facts lists what is installed:
    setup: only one_1.0-1 conf_1; dpkg -r lab-conf
    task: { package_facts: { manager: auto } }
    runs: [check]
    fields: []
    show: { one: "{{ ansible_facts.packages['lab-one'] }}", conf: "{{ 'lab-conf' in packages }}" }
    differs:
      { reason: "An apt package has no origin, which only the index knows.", baton: { shown.one.0.origin: absent } }
  package_facts fails without the manager:
    task: { package_facts: { manager: pacman } }
    runs: [first]

  dpkg_selections holds a package:
    setup: only one_1.0-1
    task: { dpkg_selections: { name: lab-one, selection: hold } }
    fields: [before, after]
  dpkg_selections fails on an unknown package:
    task: { dpkg_selections: { name: lab-unknown, selection: hold } }
    runs: [first]
    fields: []

  apt_repository names a new file after the URL:
    <<: &sources
      setup: ":"
      observe: ls /var/lib/apt/lists | grep empty
      watch: [/etc/apt/sources.list.d, /etc/apt/keyrings]
      fields: [repo, sources_added, sources_removed, dest, key_filename]
      cleanup: rm -f /etc/apt/sources.list.d/* /etc/apt/keyrings/* /var/lib/apt/lists/*empty*
    task:
      {
        apt_repository: { repo: "deb  [trusted=yes arch=amd64] http://repo.test/empty ./ # ours", update_cache: false },
      }
  apt_repository adds to a file and refreshes:
    <<: *sources
    setup: echo '# Ours' >/etc/apt/sources.list.d/lab.list
    task: { apt_repository: { repo: "deb [trusted=yes] file:/srv/empty ./", filename: lab } }
  apt_repository sets a mode:
    <<: *sources
    task: { apt_repository: { repo: "deb http://a:hidden-word@repo.test/x y z", mode: "0600", update_cache: false } }
    fields: [sources_added]
  apt_repository enables a line where it stands:
    <<: *sources
    setup: printf '# deb http://repo.test/a b c\ndeb-src http://repo.test/a b c\n' >/etc/apt/sources.list.d/old.list
    task: { apt_repository: { repo: "deb http://repo.test/a b c", update_cache: false } }
  apt_repository removes a line everywhere:
    <<: *sources
    setup: |
      cd /etc/apt/sources.list.d
      echo 'deb   http://repo.test/a b c # why' >a.list
      printf 'deb http://repo.test/a b c\ndeb http://repo.test/a b d\n' >b.list
    task: { apt_repository: { repo: "deb http://repo.test/a b c", state: absent, update_cache: false } }
  apt_repository takes back a source that does not work:
    <<: *sources
    task: { apt_repository: { repo: "deb file:/srv/nowhere ./", update_cache_retries: 1 } }
    fields: []
  apt_repository refuses what is no source:
    <<: *sources
    task: { apt_repository: { repo: "http://repo.test/a b c" } }
    runs: [first]

  deb822_repository writes every kind of field:
    <<: *sources
    task:
      deb822_repository:
        name: My Repo_1.x
        types: [deb, deb-src]
        uris: http://repo.test/a
        suites: [b, b-updates]
        components: main,contrib
        architectures: amd64
        enabled: false
        by_hash: true
        pdiffs: false
        date_max_future: 10
        inrelease_path: x
        signed_by: /srv/first.asc
        mode: "0640"
  deb822_repository downloads its key:
    <<: *sources
    task:
      {
        deb822_repository:
          { name: lab, uris: "http://repo.test/a", suites: ./, signed_by: "http://repo.test/first.asc" },
      }
  deb822_repository downloads a binary key:
    <<: *sources
    setup: sed '/^[-=]/d' /srv/first.asc | base64 -d >/srv/first.gpg
    task:
      {
        deb822_repository:
          { name: lab, uris: "http://repo.test/a", suites: ./, signed_by: "http://repo.test/first.gpg" },
      }
  deb822_repository holds a key in the file:
    <<: *sources
    task:
      deb822_repository:
        name: lab
        uris: http://repo.test/a
        suites: ./
        signed_by: "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nbm90aGluZw==\n-----END PGP PUBLIC KEY BLOCK-----\n"
  deb822_repository fails on a missing key:
    <<: *sources
    task:
      { deb822_repository: { name: lab, uris: "http://repo.test/a", suites: ./, signed_by: "http://repo.test/none" } }
    runs: [first]
  deb822_repository removes the file and the key:
    <<: *sources
    setup: touch /etc/apt/sources.list.d/lab.sources /etc/apt/keyrings/lab.asc
    task: { deb822_repository: { name: lab, state: absent } }

  yum_repository writes every kind of setting:
    <<: &yum { setup: ":", observe: ":", fields: [repo, state] }
    task:
      yum_repository:
        name: epel
        description: Extra packages
        reposdir: /case
        baseurl: [http://repo.test/$releasever/, http://repo.test/b]
        gpgkey: http://repo.test/first.asc
        exclude: [a, b*]
        enabled: false
        gpgcheck: true
        priority: 10
        validate_certs: false
        mode: "0600"
  yum_repository replaces one of two:
    <<: *yum
    setup: printf '[a]\nbaseurl = x\ncost = 1\nname = A\n\n[b]\nbaseurl = y\nname = B\n\n' >both.repo
    task: { yum_repository: { name: a, description: A, metalink: z, file: both, reposdir: /case } }
  yum_repository leaves a file that says the same:
    <<: *yum
    setup: printf '# Ours\n[a]\nname=A\nbaseurl=x\n' >a.repo
    task: { yum_repository: { name: a, description: A, baseurl: x, reposdir: /case } }
  yum_repository removes the file with its last repository:
    <<: *yum
    setup: printf '[a]\nbaseurl = x\n' >a.repo
    task: { yum_repository: { name: a, state: absent, reposdir: /case } }
  yum_repository needs an address:
    <<: *yum
    task: { yum_repository: { name: a, description: A, reposdir: /case } }
    runs: [first]
