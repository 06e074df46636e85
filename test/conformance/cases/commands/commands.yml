files:
  files/say.sh: "#!/bin/sh -u\nprintf '%s|' \"$@\" \"$PWD\" \"${WORD-}\"\n"
  files/plain.sh: "printf %s \"${BASH_VERSION:+bash}\" >/case/made; exit 3\n"
defaults:
  runs: [first]
cases:
  command runs no shell:
    task: { command: "printf '%s|' a 'b c' * > $NOT_SET $HOME ~ops/x" }
    runs: [check, first]
    ignore: [check.fields, fields.ansible_facts]
  command takes argv and stdin:
    task: { command: { argv: [head, -c, 5], stdin: abc, strip_empty_ends: false } }
  command can leave variables alone:
    task: { command: { cmd: echo $HOME ~, expand_argument_vars: false } }
  command splits its output into lines:
    task: { command: { argv: [printf, 'a\r\nb\rc\n\nd\n\n'] } }
  command fails with its exit code:
    task: { command: sh -c 'echo out; echo err >&2; exit 3' }
    show: "{{ [result.changed, result.stdout, result.stderr_lines, result.msg] }}"
  command cannot start:
    setup: touch f
    task: { command: "{{ item }}", loop: [no-such-program, /case/none, /case/f, /case], failed_when: false }
    fields: []
    show: "{{ [result.results | map(attribute='rc'), result.results | map(attribute='changed'), result.results | map(attribute='stdout')] }}"
  command fails without its folder:
    task: { command: { cmd: touch /case/f, chdir: /case/none } }
  command heeds creates:
    setup: mkdir d
    task: { command: touch made-1 chdir=/case/d creates=made-* }
    runs: [check, first, second]
    ignore: [check.fields]
  command heeds removes:
    setup: touch f
    task: { command: { cmd: rm /case/f, removes: /case/f } }
    runs: [check, first, second]
    ignore: [check.fields]
  shell runs a script:
    task: { shell: "cat <<END | tr a b\na $WORD\nEND\necho e >&2\n", environment: { WORD: "it's" } }
  shell takes another shell:
    task: { shell: { cmd: "echo {a,b}; cat", executable: /bin/bash, stdin: x, stdin_add_newline: false, chdir: /case } }
  raw runs in the login shell:
    task: { raw: "printf %s {a,b} >/case/f; printf x" }
    runs: [check, first]
    fields: [rc, stdout, stdout_lines]
  raw fails with its exit code:
    task: { raw: exit 4 executable=/bin/sh }
  script gets its arguments:
    task: { script: "say.sh a 'b c' $HOME chdir=/case", environment: { WORD: w } }
    runs: [check, first]
    fields: [rc, stdout, stdout_lines]
  script takes an interpreter:
    task: { script: { cmd: plain.sh, executable: /bin/bash } }
  script heeds creates:
    task: { script: { cmd: plain.sh, creates: /case/made }, failed_when: false }
    runs: [check, first, second]
    fields: [rc]
  script fails if it is missing:
    task: { script: none.sh }

  wait_for finds a port:
    task: { wait_for: { port: 22 } }
    runs: [check, first]
  wait_for reads a greeting:
    task: { wait_for: { port: 22, search_regex: 'SSH-(?P<version>[\d.]+)' } }
    fields: [port, state]
    full: true
  wait_for finds a port closed:
    task: { wait_for: { port: 23, state: stopped } }
  wait_for searches a file:
    setup: printf 'a\nready 7\n' >f
    task: { wait_for: { path: /case/f, search_regex: '^ready (\d)$' } }
    fields: [path, match_groups, match_groupdict]
  wait_for finds a path absent:
    task: { wait_for: { path: /case/f, state: absent } }
  wait_for runs out of time:
    task: { wait_for: { path: /case/f, timeout: 1 } }
    full: true
