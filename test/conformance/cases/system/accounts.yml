prepare: |
  mkdir /etc/pristine
  cp -p /etc/passwd /etc/shadow /etc/group /etc/gshadow /etc/subuid /etc/subgid /etc/pristine
vars:
  hash: $6$salt$IxDD3jeSOb5eB1CX5LBsqZFVkJdido3OUILO5Ifz5iwMuTS4XMS130MTSuDDl3aCI6WouIL9AjRbLCelDCy.g.
defaults:
  full: true
  ignore: [fields.stdout, fields.stdout_lines, fields.stderr, fields.stderr_lines]
  # The day of the last change of password is left out.
  observe: |
    cd /etc
    grep -e '^amy' -e '^crew' -e '^dock' -e '[:,]amy' passwd group
    grep '^amy' shadow | cut -d : -f 2,4-
    find /home -path '/home/amy*' -printf '%p %m %U:%G\n' | sort
  cleanup: cp -p /etc/pristine/* /etc; rm -rf /home/amy
cases:
  group is added:
    task: { group: { name: crew } }
  group is added with a GID:
    full: false
    task: { ansible.builtin.group: name=crew gid=2100 }
  group is added as a system group:
    task: { group: { name: crew, system: true } }
  group is added within a range:
    task: { group: { name: crew, gid_min: 4000, gid_max: 4100 } }
  group gets another GID, and its users follow:
    setup: groupadd -g 2100 crew; useradd -g crew amy
    task: { group: { name: crew, gid: 2200 } }
  group cannot take a GID that is in use:
    fields: []
    setup: groupadd -g 2100 dock
    task: { group: { name: crew, gid: 2100 } }
  group shares a GID:
    setup: groupadd -g 2100 dock
    task: { group: { name: crew, gid: 2100, non_unique: true } }
  group is removed:
    full: false
    setup: groupadd crew
    task: { group: { name: crew, state: absent } }
  group that is primary is not removed:
    fields: []
    setup: groupadd crew; useradd -g crew amy
    task: { group: { name: crew, state: absent } }
  group that is primary is removed by force:
    setup: groupadd crew; useradd -g crew amy
    task: { group: { name: crew, state: absent, force: true } }

  user is added:
    task: { user: { name: amy } }
  user is added with everything:
    full: false
    differs:
      reason: A password_expire_account_disable that is right already is no change.
      baton: { second.status: ok }
    setup: groupadd -g 2100 crew; groupadd -g 2101 dock; mkdir skel; echo hi >skel/.hello
    task:
      user:
        name: amy
        uid: 2101
        group: crew
        groups: [dock, "50"]
        comment: Amy O'Neil, "Å"
        shell: /bin/bash
        home: /case/deep/amy
        skeleton: /case/skel
        password: "{{ hash }}"
        expires: 2000000000
        password_expire_min: 2
        password_expire_max: 90
        password_expire_warn: 9
        password_expire_account_disable: 5
  user is added as a system account without a home:
    task: { user: name=amy system=yes createhome=no shell=/usr/sbin/nologin }
  user is added beside a group of its name:
    setup: groupadd amy
    task: { user: { name: amy } }
  user is added within a range:
    task: { user: { name: amy, uid_min: 4000, uid_max: 4100, umask: "027" } }
  user is added with a locked password:
    task: { user: { name: amy, password: "{{ hash }}", password_lock: true } }
  user is added with a star for a password:
    task: { user: { name: amy, password: "*" } }
  user shares a UID:
    task: { user: { name: amy, uid: 1000, non_unique: true } }
  user cannot take a UID that is in use:
    task: { user: { name: amy, uid: 1000 } }
  user needs its primary group:
    fields: []
    task: { user: { name: amy, group: crew } }
  user needs its other groups:
    fields: []
    setup: useradd -m amy
    task: { user: { name: amy, groups: crew } }
    runs: [first]
  user is changed:
    full: false
    setup: useradd -m amy; groupadd -g 2100 crew
    task: { user: { name: amy, uid: 2500, group: 2100, shell: /bin/bash, comment: Amy } }
  user keeps a dollar sign in its comment:
    setup: useradd -m amy
    task: { user: { name: amy, comment: $HOME } }
    fields: [comment]
    observe: "true"
    runs: [first]
    differs:
      reason: The comment of a user is text, and variables in it are not expanded.
      baton: { fields.comment: $HOME }
  user loses its comment:
    setup: useradd -m -c Amy amy
    task: { user: { name: amy, comment: "" } }
  user leaves the groups that are not listed:
    full: false
    setup: groupadd crew; groupadd dock; useradd -m -G crew,staff amy
    task: { user: { name: amy, groups: "dock,staff" } }
  user joins a group and stays in the others:
    setup: groupadd crew; groupadd dock; useradd -m -G crew amy
    task: { user: { name: amy, groups: dock, append: true } }
  user leaves all groups:
    setup: groupadd crew; useradd -m -G crew amy
    task: { user: { name: amy, groups: "" } }
  user is not mistaken for one with a longer name:
    setup: groupadd crew; useradd -G crew amy2; useradd -m amy
    task: { user: { name: amy, groups: [] } }
  user lists its primary group too:
    setup: useradd -m amy
    task: { user: { name: amy, groups: amy } }
  user gets its missing home:
    setup: useradd amy
    task: { user: { name: amy } }
  user moves its home:
    setup: useradd -m amy; echo x >/home/amy/note
    task: { user: { name: amy, home: /case/amy, move_home: true } }
  user gets a new home and keeps the old one:
    setup: useradd -m amy; mkdir skel; echo hi >skel/.hello
    task: { user: { name: amy, home: /case/amy, skeleton: /case/skel } }
  user gets another password:
    full: false
    setup: useradd -m -p '$6$old$hash' amy
    task: { user: { name: amy, password: "{{ hash }}" } }
  user keeps its password with on_create:
    setup: useradd -m -p '$6$old$hash' amy
    task: { user: { name: amy, password: "{{ hash }}", update_password: on_create } }
  user is locked:
    setup: useradd -m -p '$6$old$hash' amy
    task: { user: { name: amy, password_lock: true } }
  user is unlocked:
    setup: useradd -m -p '!$6$old$hash' amy
    task: { user: { name: amy, password_lock: false } }
  user stays locked when its password is the same:
    setup: useradd -m -p '!$6$old$hash' amy
    task: { user: { name: amy, password: $6$old$hash } }
  user without a password is not unlocked:
    differs:
      reason: Unlocking an account that has no password does nothing, so it is no change.
      baton: { status: ok }
    setup: useradd -m amy
    task: { user: { name: amy, password_lock: false } }
  user gets an empty password:
    setup: useradd -m -p '$6$old$hash' amy
    task: { user: { name: amy, password: "" } }
  user expires:
    setup: useradd -m amy
    task: { user: { name: amy, expires: 1900000000.5, password_expire_max: 30 } }
  user no longer expires:
    setup: useradd -m -e 2040-01-01 amy
    task: { user: { name: amy, expires: -1 } }
  user gets a key:
    task: { user: { name: amy, generate_ssh_key: true, ssh_key_type: ed25519 } }
    mask: &random ['AAAA[\w+/=]+', 'SHA256:\S+']
  user gets a key with a passphrase:
    setup: useradd -m amy
    task:
      user:
        name: amy
        generate_ssh_key: true
        ssh_key_type: ecdsa
        ssh_key_bits: 384
        ssh_key_file: .ssh/deploy
        ssh_key_comment: for deploys
        ssh_key_passphrase: open sesame
    observe: ssh-keygen -y -P 'open sesame' -f /home/amy/.ssh/deploy; ssh-keygen -y -P '' -f /home/amy/.ssh/deploy || echo refused
    runs: [first]
    mask: *random
  user is removed, and its home stays:
    setup: useradd -m amy
    task: { user: { name: amy, state: absent } }
  user is removed with its home:
    full: false
    setup: useradd -m amy
    task: { user: { name: amy, state: absent, remove: true } }

  getent reads one user:
    full: false
    task: { getent: { database: passwd, key: ops } }
    show: ["{{ getent_passwd }}", "{{ ansible_facts.getent_passwd.ops[4] }}"]
  getent reads a whole database:
    task: { getent: { database: group } }
    fields: []
    show: ["{{ getent_group.root }}", "{{ getent_group.ops }}"]
    runs: [first]
  getent reads a hash:
    setup: useradd -p '$6$old$hash' amy
    task: { getent: { database: shadow, key: amy, split: ":" } }
    fields: []
    show: "{{ getent_shadow.amy[0] | b64encode }}"
    runs: [first]
  getent splits hosts at white space:
    task: { getent: { database: hosts, key: 127.0.0.1, service: files } }
    runs: [first]
  getent lists the entries of a repeated key:
    task: { getent: { database: ahostsv4, key: 127.0.0.1 } }
    runs: [first]
  getent fails on a missing key:
    task: { getent: { database: passwd, key: amy } }
    runs: [first]
  getent passes over a missing key:
    task: { getent: { database: passwd, key: amy, fail_key: false } }
    runs: [first]
  getent fails on an unknown database:
    task: { getent: { database: nonsense } }
    runs: [first]
