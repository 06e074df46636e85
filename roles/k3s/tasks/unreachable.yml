# The rest of the run is done, but it must not end as a success.
- name: Reach the host
  command: "true"
  check_mode: false
  changed_when: false

- name: Read the host
  fail:
    msg: "{{ k3s_host.problem }}"
