hosts: [tick]
defaults: { trace: true }
cases:
  async and poll:
    # Ansible adds the Python that it found.
    mask: ["\\[('ansible_facts', )?(?='ansible_job_id)"]
    playbook:
      - hosts: all
        gather_facts: false
        environment: { WORD: outer }
        tasks:
          - { name: Polled, shell: echo $WORD; echo err >&2, async: 30, poll: 1, register: r }
          - debug:
              {
                msg: "<<{{ r.stdout }} {{ r.stderr_lines }} {{ r.rc }} {{ r.started }} {{ r.finished }} {{ r is finished }} {{ r.ansible_job_id is string }}>>",
              }
          - { name: Failed, shell: exit 3, async: 30, poll: 1, register: r, ignore_errors: true }
          - debug: { msg: "<<{{ r.rc }} {{ r.changed }}>>" }
          - { name: Too slow, command: sleep 20, async: 1, poll: 1, register: r, ignore_errors: true }
          - {
              name: Fire,
              shell: "until [ -e /case/go ]; do sleep 0.05; done; echo {{ item }} | tee /case/{{ item }}",
              async: 60,
              poll: 0,
              register: jobs,
              loop: [one, two],
            }
          - debug: { msg: "<<{{ jobs.results[0].keys() | sort }} {{ jobs.results[0].finished }}>>" }
          - { name: Running, async_status: { jid: "{{ jobs.results[0].ansible_job_id }}" }, register: r }
          - debug: { msg: "<<{{ r.started }} {{ r.finished }}>>" }
          - meta: reset_connection
          - { name: Go, command: touch /case/go }
          - {
              name: Done,
              async_status: "jid={{ item.ansible_job_id }}",
              register: r,
              until: r.finished,
              retries: 30,
              delay: 1,
              loop: "{{ jobs.results }}",
            }
          - debug: { msg: "<<{{ r.results | map(attribute='stdout') }}>>" }
          - {
              name: Clean up,
              async_status: { jid: "{{ jobs.results[0].ansible_job_id }}", mode: cleanup },
              register: r,
            }
          - {
              name: Gone,
              async_status: { jid: "{{ jobs.results[0].ansible_job_id }}" },
              register: r,
              ignore_errors: true,
            }
          - debug: { msg: "<<{{ r.msg }} {{ r.finished }}>>" }
          - { name: Nothing to do, command: "true creates=/case/go", async: 30, poll: 1 }
          - { name: A wait, wait_for: { path: /case/late, timeout: 30 }, async: 60, poll: 0, register: job }
          - { name: Late, command: touch /case/late }
          - {
              name: Waited,
              async_status: "jid={{ job.ansible_job_id }}",
              register: r,
              until: r.finished,
              retries: 30,
              delay: 1,
            }
          - { name: Not at all, command: "true", async: 0, register: r }
          - debug: { msg: "<<{{ r.ansible_job_id is defined }}>>" }
  timeouts, become, environment and facts:
    playbook:
      - hosts: all
        remote_user: ops
        gather_subset: ["!all"]
        gather_timeout: 20
        fact_path: /case/facts
        environment: [{ A: play, B: play }]
        tasks:
          - debug:
              {
                msg: "<<{{ ansible_user_id }} {{ ansible_local }} {{ ansible_facts.mounts is defined }} {{ ansible_env.A }}>>",
              }
          - { name: Slow, command: sleep 20, timeout: 1, register: r, failed_when: false, ignore_errors: true }
          - debug: { msg: "<<{{ r.timedout.period }} {{ r.changed }}>>" }
          - block:
              - { shell: echo $A $B $C $(id -un), environment: { C: 1 }, register: r, timeout: 30 }
              - { command: id -un, become: false, register: s }
              - { shell: echo $HOME, become_flags: -H -S -n, become_exe: /usr/bin/sudo, register: t }
            become: true
            environment: "{{ {'B': 'block'} }}"
          - debug: { msg: "<<{{ r.stdout }} {{ s.stdout }} {{ t.stdout }}>>" }
          - { debug: { msg: <<hidden>> }, no_log: true }
    setup: mkdir facts; printf '[s]\nk=v\n' >facts/mine.fact
