full: true
packages: [pacman-package-manager, makepkg, libarchive-tools]
fixture: ./served.ts
prepare: /srv/arch.sh
defaults:
  {
    setup: only,
    observe: "pacman -Q; echo dependencies:; pacman -Qdq",
    fields: [],
    show: "{{ result.packages | default([]) | sort }}",
  }
cases:
  installs a package with what it needs:
    task: { pacman: { name: lab-app } }
  leaves an older version alone:
    setup: only one-1
    task: { community.general.pacman: { name: lab/lab-one } }
  upgrades to the latest:
    setup: only one-1
    task: { pacman: { name: [lab-one, lab-lib], state: latest } }
  upgrades everything:
    setup: only one-1
    task: { pacman: { upgrade: true } }
  installs a group:
    task: { pacman: { name: lab-kit } }
  installs a provider:
    task: { pacman: { name: lab-virtual } }
  installs a file:
    task: { pacman: { name: /srv/arch/lab-one-1-1-any.pkg.tar } }
  installs as a dependency:
    task: { pacman: { name: lab-lib, reason: dependency } }
  changes the reason of what is installed:
    setup: only lib-1
    task: { pacman: { name: lab-lib, reason: dependency, reason_for: all } }
    differs:
      reason: pacman's `packages` lists only what was installed or removed, not what got another reason.
      baton: { shown: [] }
  fails on an unknown package:
    task: { pacman: { name: lab-unknown } }
    differs:
      {
        reason: "In check mode, a package that is not known yet counts as a change, since an earlier task may add its repository.",
        baton: { check.status: changed },
      }
  refuses to remove what is needed:
    setup: only app-1 lib-1
    task: { pacman: { name: lab-lib, state: absent } }
    runs: [first]
  removes what is needed by force:
    setup: only app-1 lib-1
    task: { pacman: { name: lab-lib, state: absent, force: true, remove_nosave: true } }
  does not remove a package that provides the name:
    setup: only heir-1
    task: { pacman: { name: lab-lib, state: absent, force: true } }
  refreshes the index:
    setup: only; rm /var/lib/pacman/sync/*
    task: { pacman: { update_cache: true } }
    fields: [cache_updated]
  package passes its options on to pacman:
    task: { package: { name: lab-lib, state: present, use: pacman, reason: dependency } }
  package_facts lists pacman's packages:
    setup: only one-1 lib-1
    task: { package_facts: { manager: pacman } }
    runs: [first]
    fields: [ansible_facts]
