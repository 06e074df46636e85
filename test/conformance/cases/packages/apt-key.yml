full: true
packages: [gpg, gpg-agent]
fixture: ./served.ts
prepare: cp /srv/apt-key /usr/local/bin; gpg -k
defaults:
  setup: rm -f /etc/apt/trusted.gpg /tmp/own.gpg
  observe: for f in /etc/apt/trusted.gpg /tmp/own.gpg; do echo $f; gpg --show-keys --with-colons $f 2>/dev/null | grep ^fpr; done
  fields: [id, key_id, fp, short_id]
cases:
  adds a key from a URL:
    task: { apt_key: { url: "http://repo.test/first.asc" } }
  adds a key from a file to a keyring of its own:
    task: { apt_key: { file: /srv/second.asc, id: F3AF6E39C2B43D064E97B203D15FE4FBC69EFBDB, keyring: /tmp/own.gpg } }
  adds a key that is given, beside another:
    setup: rm -f /etc/apt/trusted.gpg /tmp/own.gpg; apt-key add /srv/first.asc
    task:
      {
        apt_key:
          {
            data: "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nmDMEZZIAgBYJKwYBBAHaRw8BAQdAY5cxTb5zjugAk1s0L7r8SF2ns3iL3ZrA9YGR\n50Qw63y0GHNlY29uZCA8c2Vjb25kQGxhYi50ZXN0PoiQBBMWCAA4FiEE869uOcK0\nPQZOl7ID0V/k+8ae+9sFAmWSAIACGwMFCwkIBwIGFQoJCAsCBBYCAwECHgECF4AA\nCgkQ0V/k+8ae+9tp5wEAwLZZABVfjToanlkr5cE9PuVzQBKFXAW8AKnAuJdJ5b4B\nAIH5b4okGF1V0g++o8ip5Rm9AKAh7+D5YiK+FhJDssYD\n=PikO\n-----END PGP PUBLIC KEY BLOCK-----\n",
          },
      }
  does not download a key that it has:
    setup: apt-key add /srv/first.asc
    task: { apt_key: { id: "0x25D805DD", url: "http://repo.test/none" } }
    fields: []
  removes one key of two:
    setup: apt-key add /srv/first.asc; apt-key add /srv/second.asc
    task: { apt_key: { id: F3AF6E39C2B43D064E97B203D15FE4FBC69EFBDB, state: absent } }
  refuses what is no key:
    task: { apt_key: { url: "http://repo.test/apt-key" } }
    runs: [first]
