vars:
  one: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB
  two: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC
prepare: |
  useradd -d /case/amy amy
  useradd --badname -d /case/amy 9amy
  cat >/etc/keys <<'KEYS'
  one='ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB'
  two='ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC'
  keys() { mkdir -p amy/.ssh; printf '%s\n' "$@" >amy/.ssh/authorized_keys; }
  hosts() { printf '%s\n' "$@" >hosts; }
  KEYS
defaults: { full: true }
cases:
  authorized_key makes the folder and the file:
    full: false
    setup: mkdir amy
    task: { ansible.posix.authorized_key: { user: amy, key: "{{ one }} amy@home\n" } }
  authorized_key adds a key with no comment after others:
    setup: . /etc/keys; keys '# mine' "$one first"
    task: { authorized_key: { user: amy, key: "{{ two }}" } }
  authorized_key finds the home of a name that starts with a digit:
    setup: mkdir amy
    task: { authorized_key: { user: 9amy, key: "{{ one }} a" } }
    runs: [first]
  authorized_key adds options with quotes and commas:
    setup: . /etc/keys; keys "$one first" "$two second"
    task:
      {
        authorized_key:
          { user: amy, key: "{{ one }} first", key_options: 'no-pty,command="echo a, b",from="10.0.0.1"' },
      }
  authorized_key minds no order of options:
    setup: . /etc/keys; keys "no-pty,from=\"a,b\" $one first"
    task: { authorized_key: { user: amy, key: 'from="a,b",no-pty {{ one }} first' } }
    runs: [first]
  authorized_key changes a comment:
    setup: . /etc/keys; keys "$one first"
    task: { authorized_key: { user: amy, key: "{{ one }} first", comment: two words } }
  authorized_key removes a key whatever its options:
    setup: . /etc/keys; keys "no-pty $one first" "# $one" "$two second"
    task: { authorized_key: { user: amy, key: "{{ one }}", state: absent } }
  authorized_key removes nothing from no file:
    setup: mkdir amy
    task: { authorized_key: { user: amy, key: "{{ one }}", state: absent } }
    runs: [first]
  authorized_key keeps only its own keys:
    full: false
    setup: . /etc/keys; keys '# mine' 'ssh-rsa AAAAold x' "$one first"
    task: { authorized_key: { user: amy, key: "# team\n{{ two }} second\n\n{{ one }} first\n", exclusive: true } }
  authorized_key leaves the folder of another path alone:
    task: { authorized_key: { user: amy, key: "{{ one }} a", path: /case/keys, manage_dir: false } }
    fields: [keyfile, path]
  authorized_key reads keys from a file on the host:
    setup: . /etc/keys; mkdir amy; echo "$one a" >pub
    task: { authorized_key: { user: amy, key: "file:///case/pub" } }
    runs: [first]
  authorized_key replaces a link:
    differs:
      reason: When a link to the keys is replaced, the file behind it keeps its owner and mode.
      baton:
        {
          files./case/real: "file 644 0:0 ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB a\n",
        }
    setup: &link . /etc/keys; mkdir -p amy/.ssh; echo "$one a" >real; ln -s /case/real amy/.ssh/authorized_keys
    task: { authorized_key: { user: amy, key: "{{ two }} b" } }
    runs: [first]
  authorized_key follows a link:
    full: false
    setup: *link
    task: { authorized_key: { user: amy, key: "{{ two }} b", follow: true } }
    fields: []
    runs: [first]
  authorized_key hands over no private file behind a link:
    differs:
      reason: A user who links authorized_keys to a private file is not given that file.
      baton:
        status: failed
        files./case/real: "file 600 0:0 private\n"
    ignore: [files./case/amy/*]
    setup: mkdir -p amy/.ssh; echo private >real; chmod 600 real; ln -s /case/real amy/.ssh/authorized_keys
    task: { authorized_key: { user: amy, key: "{{ two }} b" } }
    fields: []
    runs: [first]
  authorized_key refuses what is no key:
    task: { authorized_key: { user: amy, key: not a key } }
    runs: [first]
  authorized_key needs the user:
    task: { authorized_key: { user: bea, key: "{{ one }}" } }
    runs: [first]

  known_hosts makes the file:
    <<: &known { fields: [name, key, path, hash_host] }
    task: { known_hosts: { name: a.test, key: "a.test {{ one }}", path: /case/hosts } }
    ignore: [check.fields]
  known_hosts replaces a key of the same type:
    full: false
    <<: *known
    setup: . /etc/keys; hosts "a.test $one" "b.test $one"
    task: { known_hosts: { host: A.test, key: "a.test,10.9.9.9 {{ two }} note\n", path: /case/hosts } }
    ignore: [check.fields]
  known_hosts writes out a hashed name:
    <<: *known
    setup: . /etc/keys; hosts "a.test $one"; ssh-keygen -Hf hosts
    task: { known_hosts: { name: a.test, key: "a.test {{ one }}", path: /case/hosts } }
    mask: &hashed ['\|1\|\S+']
    runs: [first]
  known_hosts hashes the name:
    fields: []
    task: { known_hosts: { name: "[a.test]:2222", key: "[a.test]:2222 {{ one }}", path: /case/hosts, hash_host: true } }
    observe: ssh-keygen -F '[a.test]:2222' -f /case/hosts 2>/dev/null; true
    mask: *hashed
  known_hosts adds an authority beside a key:
    differs:
      reason: The key of a certificate authority does not replace a host's own key.
      baton:
        first.files./case/hosts: &both |
          file 644 0:0 a.test ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB
          @cert-authority *.test ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC
        second.files./case/hosts: *both
    fields: []
    setup: . /etc/keys; hosts "a.test $one"
    task: { known_hosts: { name: a.test, key: "@cert-authority *.test {{ two }}", path: /case/hosts } }
  known_hosts removes one key:
    fields: []
    setup: . /etc/keys; hosts "a.test $one" "b.test $one"
    task: { known_hosts: { name: a.test, key: "a.test {{ one }}", path: /case/hosts, state: absent } }
  known_hosts removes a host:
    ignore: [files./case/hosts.old]
    fields: []
    setup: . /etc/keys; hosts "a.test $one" "b.test $one" "c.test,a.test $two"
    task: { known_hosts: { name: a.test, path: /case/hosts, state: absent } }
  known_hosts refuses the key of another host:
    task: { known_hosts: { name: a.test, key: "b.test {{ one }}", path: /case/hosts } }
    runs: [first]
