# One case of each form that the harness takes.
hosts: [tick, trick]
files: { files/a.txt: "from the controller\n" }
cases:
  sees files of every kind:
    setup: printf '\377' >bytes; ln bytes same; ln -s bytes link; mkdir -m 2750 folder; mkfifo pipe
    task: { copy: { src: a.txt, dest: /case/a.txt, mode: 0640, owner: ops } }
    watch: [/etc/hostname]
    observe: wc -c a.txt
    fields: [size]
    ignore: [check.fields]
    show: "{{ result is changed }}"
  takes a refusal for a failure:
    task: { file: { path: /case/a, no_such_option: 1 } }
  reads what a playbook says:
    trace: true
    playbook:
      - hosts: all
        gather_facts: false
        tasks:
          - { name: Speak, debug: { msg: '<<"{{ item }}" \ é>>' }, loop: [a, b] }
          - { name: Write, command: touch /case/x, failed_when: inventory_hostname == 'trick' }
