- name: Find a Raspberry Pi's kernel command line, if the memory cgroup is off
  shell: |
    grep -qsw memory /sys/fs/cgroup/cgroup.controllers && exit
    test -e /sys/fs/cgroup/memory/memory.limit_in_bytes && exit
    for file in /boot/firmware/current/cmdline.txt /boot/firmware/cmdline.txt /boot/cmdline.txt; do
      if grep -qs root= "$file"; then echo "$file"; exit; fi
    done
  register: k3s_prepare_cmdline
  check_mode: false
  changed_when: false

- when: k3s_prepare_cmdline.stdout
  block:
    # The firmware reads one line only.
    - name: Turn the cgroups on at the next boot
      lineinfile:
        path: "{{ k3s_prepare_cmdline.stdout }}"
        regexp: '^(?!#)(?!.*\b{{ item }}\b)(.*\broot=.*?)\s*$'
        line: '\1 {{ item }}'
        backrefs: true
      loop: [cgroup_memory=1, cgroup_enable=memory, cgroup_enable=cpuset]

    - name: Ask for a reboot
      debug: { msg: "Reboot {{ inventory_hostname }} to turn its memory cgroup on." }
