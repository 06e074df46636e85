# Changes the host around k3s. It never restarts k3s, and never reboots.
- become: true
  become_user: root
  block:
    - name: Gather facts
      setup: { gather_subset: [min] }

    - import_tasks: firewall.yml
    - import_tasks: kernel.yml
    - import_tasks: raspberry-pi.yml

    - name: Install the SELinux policy
      include_tasks: selinux.yml
      when:
        - ansible_facts.selinux.mode | default('') == 'enforcing'
        - not extra_install_envs.INSTALL_K3S_SKIP_SELINUX_RPM | default(false) | bool

    - name: Keep NetworkManager from rerouting the pods
      include_tasks: nm-cloud-setup.yml
      when: ansible_facts.service_mgr == 'systemd'
