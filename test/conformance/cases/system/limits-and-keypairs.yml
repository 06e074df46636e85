full: true
defaults:
  mask: ['AAAA[\w+/=]+', 'SHA256:\S+', "(?<=PRIVATE KEY-----)[^-]+"]
cases:
  pam_limits makes the file:
    task:
      {
        community.general.pam_limits:
          { domain: "@crew", limit_type: "-", limit_item: nofile, value: 4096, comment: why, dest: /case/f },
      }
  pam_limits changes a value and keeps its comment:
    differs:
      reason: A limit that keeps its comment gains no blank line after it.
      baton:
        first.files./case/f: &kept "file 644 0:0 # top\n\n*\tsoft\tnofile\t2048\t# old\n* hard nofile unlimited\n"
        second.files./case/f: *kept
    setup: &limits "printf '# top\\n\\n*  soft  nofile  1024  # old\\n* hard nofile unlimited\\n' >f"
    task:
      { pam_limits: { domain: "*", limit_type: soft, limit_item: nofile, value: 2048, use_max: true, dest: /case/f } }
  pam_limits keeps a higher value:
    setup: *limits
    task:
      { pam_limits: { domain: "*", limit_type: hard, limit_item: nofile, value: 2048, use_max: true, dest: /case/f } }
    runs: [first]
  pam_limits takes a lower value:
    setup: echo '* hard nofile unlimited' >f
    task:
      { pam_limits: { domain: "*", limit_type: hard, limit_item: nofile, value: 2048, use_min: true, dest: /case/f } }
    runs: [first]
  pam_limits refuses a priority out of range:
    task: { pam_limits: { domain: "*", limit_type: hard, limit_item: nice, value: 20, dest: /case/f } }
    runs: [first]

  openssh_keypair makes a pair:
    task: { community.crypto.openssh_keypair: { path: /case/k, type: ed25519, owner: ops } }
  openssh_keypair replaces a key of another type:
    setup: &key ssh-keygen -q -t ed25519 -N '' -C old -f k
    task: { openssh_keypair: { path: /case/k, type: ecdsa, size: 384, comment: new } }
    runs: [first, second]
  openssh_keypair fails on a key of another type:
    setup: *key
    task: { openssh_keypair: { path: /case/k, regenerate: fail } }
    runs: [first]
  openssh_keypair changes a comment:
    setup: *key
    task: { openssh_keypair: { path: /case/k, type: ed25519, comment: two words } }
    runs: [first, second]
  openssh_keypair restores the public key:
    setup: ssh-keygen -q -t ed25519 -N '' -C '' -f k; rm k.pub
    task: { openssh_keypair: { path: /case/k, type: ed25519 } }
    runs: [first, second]
  openssh_keypair keeps a key that it cannot read:
    setup: ssh-keygen -q -t ed25519 -N 'open sesame' -C old -f k
    task: { openssh_keypair: { path: /case/k, type: ed25519 } }
    runs: [first]
  openssh_keypair removes a pair:
    setup: *key
    task: { openssh_keypair: { path: /case/k, type: ed25519, state: absent } }
    fields: []
