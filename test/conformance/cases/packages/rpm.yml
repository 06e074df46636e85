full: true
packages: [dnf, python3-dnf, python3-rpm, rpm, createrepo-c, zypper, gpg]
fixture: ./served.ts
prepare: /srv/rpms.sh
defaults: { setup: only, observe: rpm -qa | sort, fields: [rc], show: "{{ result.results | default([]) | sort }}" }
cases:
  dnf installs a package with what it needs and recommends:
    task: { dnf: { name: lab-app, use_backend: dnf4 } }
  dnf leaves out what is recommended:
    task: { dnf: { name: lab-app, install_weak_deps: false, update_cache: true, use_backend: dnf4 } }
  dnf installs a version:
    task: { dnf: { name: [lab-one-1.9, lab-lib.noarch], use_backend: dnf4 } }
  dnf upgrades to a version:
    setup: only one-1.9
    task: { dnf: { name: lab-one >= 1.10, use_backend: dnf4 } }
    ignore: [check.shown]
  dnf keeps a later version:
    setup: only one-1.10
    task: { dnf: { name: lab-one-1.9-1, use_backend: dnf4 } }
  dnf downgrades when allowed:
    setup: only one-1.10
    task: { dnf: { name: lab-one-1.9, allow_downgrade: true, use_backend: dnf4 } }
    ignore: [check.shown]
  yum leaves an older version alone:
    setup: only one-1.9
    task: { yum: { name: lab-one, state: installed, use_backend: dnf4 } }
  dnf upgrades to the latest:
    setup: only one-1.9
    task: { dnf: { name: [lab-one, lab-lib], state: latest, use_backend: dnf4 } }
    ignore: [check.shown]
  dnf upgrades only what is installed:
    setup: only one-1.9
    task: { dnf: { name: [lab-one, lab-lib], state: latest, update_only: true, use_backend: dnf4 } }
    show: ""
  dnf upgrades everything but what is excluded:
    setup: only one-1.9
    task: { dnf: { name: "*", state: latest, exclude: lab-one, use_backend: dnf4 } }
  dnf upgrades everything:
    setup: only one-1.9
    task: { dnf: { name: "*", state: latest, use_backend: dnf4 } }
    ignore: [check.shown]
  dnf installs a provider:
    task: { dnf: { name: lab-virtual, use_backend: dnf4 } }
  dnf installs by pattern:
    task: { dnf: { name: "lab-l*", use_backend: dnf4 } }
  dnf refuses a file that is not signed:
    task: { dnf: { name: /srv/loose/lab-loose-1.rpm, use_backend: dnf4 } }
    runs: [first]
    fields: []
  dnf installs files without repositories:
    task:
      {
        dnf:
          {
            name: [/srv/loose/lab-loose-1.rpm, /srv/rpms/lab-lib-1.rpm],
            disable_gpg_check: true,
            disablerepo: "*",
            use_backend: dnf4,
          },
      }
    show: ""
  dnf installs from a URL:
    task: { dnf: { name: "http://repo.test/loose/lab-loose-1.rpm", disable_gpg_check: true, use_backend: dnf4 } }
    show: ""
  dnf fails on an unknown package:
    task: { dnf: { name: lab-unknown, use_backend: dnf4 } }
    fields: []
    differs:
      {
        reason: "In check mode, a package that is not known yet counts as a change, since an earlier task may add its repository.",
        baton: { check.status: changed },
      }
  dnf refuses a rival:
    setup: only one-1.9
    task: { dnf: { name: lab-rival, use_backend: dnf4 } }
  dnf erases a rival when allowed:
    setup: only one-1.9
    task: { dnf: { name: lab-rival, allowerasing: true, use_backend: dnf4 } }
  dnf removes packages and what needs them:
    setup: only app-1 lib-1 one-1.9
    task: { dnf: { name: [lab-lib, "lab-o*", lab-unknown], state: absent, use_backend: dnf4 } }
  dnf keeps what a removed package needed:
    setup: only; dnf -qy install lab-app
    task: { dnf: { name: lab-app, state: absent, use_backend: dnf4 } }
  dnf removes what was only needed:
    setup: only; dnf -qy install lab-app
    task: { dnf: { name: lab-app, state: absent, autoremove: true, use_backend: dnf4 } }
  dnf only downloads:
    task: { dnf: { name: lab-lib, download_only: true, download_dir: /tmp/downloads, use_backend: dnf4 } }
    observe: rpm -qa; ls /tmp/downloads
    runs: [check, first]
    show: ""
  dnf refreshes without a change:
    task: { dnf: { update_cache: true, use_backend: dnf4 } }
  dnf lists what is installed:
    setup: only one-1.9 extra-1
    task: { dnf: { list: installed, use_backend: dnf4 } }
    runs: [first]
    fields: []
    show: "{{ result.results | sort(attribute='name') }}"
  dnf lists updates:
    setup: only one-1.9
    task: { dnf: { list: updates, use_backend: dnf4 } }
    runs: [first]
    fields: [results]
    show: ""
  dnf lists repositories:
    task: { dnf: { list: repos, use_backend: dnf4 } }
    runs: [first]
    fields: [results]
    show: ""
  package passes its options on to dnf:
    task: { package: { name: lab-app, state: present, use: dnf, enablerepo: lab, install_weak_deps: false } }
  package_facts lists rpm's packages:
    setup: only one-1.9 extra-1
    task: { package_facts: { manager: rpm } }
    runs: [first]
    fields: [ansible_facts]

  rpm_key imports from a URL:
    task:
      {
        rpm_key:
          { key: "http://repo.test/first.asc", fingerprint: "4E51 555F FF50 8C44 98E7  9D87 0BF2 BD1B 25D8 05DD" },
      }
  rpm_key refuses another fingerprint:
    task: { rpm_key: { key: /srv/second.asc, fingerprint: 4E51555FFF508C4498E79D870BF2BD1B25D805DD } }
    fields: []
  rpm_key removes by ID:
    setup: only; rpm --import /srv/first.asc /srv/second.asc
    task: { rpm_key: { key: "0xD15FE4FBC69EFBDB", state: absent } }
  rpm_key removes by file:
    setup: only; rpm --import /srv/first.asc
    task: { rpm_key: { key: /srv/first.asc, state: absent } }
  rpm_key refuses what is no key:
    task: { rpm_key: { key: /etc/hostname } }
    runs: [first]
    fields: []

  zypper installs a package with what it needs:
    task: { zypper: { name: lab-app } }
    fields: [name, state, update_cache]
  zypper installs what is recommended when asked:
    task: { community.general.zypper: { name: lab-app, disable_recommends: false, update_cache: true } }
    fields: []
  zypper downgrades to a version:
    setup: only one-1.10
    task: { zypper: { name: lab-one=1.9 } }
    fields: []
  zypper upgrades to the latest:
    setup: only one-1.9
    task: { zypper: { name: [lab-one, lab-lib], state: latest } }
    fields: []
  zypper upgrades everything:
    setup: only one-1.9
    task: { zypper: { name: "*", state: latest } }
    fields: []
  zypper upgrades the distribution:
    setup: only one-1.9
    task: { zypper: { name: "*", state: dist-upgrade } }
    fields: []
  zypper installs a provider:
    task: { zypper: { name: lab-virtual } }
    fields: []
  zypper installs a file:
    task: { zypper: { name: /srv/loose/lab-loose-1.rpm, disable_gpg_check: true } }
    fields: []
  zypper removes packages:
    setup: only app-1 lib-1 extra-1
    task: { zypper: { name: [lab-app, lab-extra, lab-unknown], state: absent } }
    fields: []
  zypper fails on an unknown package:
    task: { zypper: { name: lab-unknown } }
    runs: [first]
  zypper asks nothing about a rival:
    setup: only one-1.9
    task: { zypper: { name: lab-rival } }
    fields: []

  zypper_repository adds a repository:
    <<: &repositories
      setup: ":"
      observe: ":"
      watch: [/etc/zypp/repos.d]
      cleanup: rm -f /etc/zypp/repos.d/[a-k]*
      fields: [state, repodata.alias, repodata.url]
      runs: [first, second]
    task:
      zypper_repository:
        {
          name: extra,
          repo: "http://repo.test/rpms",
          description: Extra,
          priority: 50,
          autorefresh: false,
          disable_gpg_check: true,
        }
  zypper_repository changes and refreshes a repository:
    <<: *repositories
    setup: zypper addrepo --disable http://repo.test/rpms/ extra
    task:
      { zypper_repository: { name: extra, repo: "http://repo.test/rpms", disable_gpg_check: true, runrefresh: true } }
    observe: ls /var/cache/zypp/solv
  zypper_repository takes a .repo file:
    <<: *repositories
    setup: printf '[filed]\nname=Filed\nbaseurl=http://repo.test/rpms\ngpgcheck=0\n' >/srv/filed.repo
    task: { zypper_repository: { repo: "http://repo.test/filed.repo" } }
  zypper_repository removes by URL:
    <<: *repositories
    setup: zypper addrepo http://repo.test/rpms extra
    task: { zypper_repository: { repo: "http://repo.test/rpms", state: absent } }
  zypper_repository refuses two that match:
    <<: *repositories
    setup: zypper addrepo http://repo.test/rpms extra; zypper addrepo http://repo.test/other another
    task: { zypper_repository: { name: another, repo: "http://repo.test/rpms" } }
  zypper_repository says what it would do:
    <<: *repositories
    task: { zypper_repository: { name: extra, repo: "http://repo.test/rpms" } }
    runs: [check]
    fields: []
    differs: { reason: "zypper_repository supports check mode, where Ansible skips it.", baton: { status: changed } }
