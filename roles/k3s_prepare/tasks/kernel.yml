- name: Install the package that has br_netfilter
  package:
    name: "{{ 'kernel-uek-modules-extra' if 'uek' in ansible_facts.kernel else 'kernel-modules-extra' }}"
  when: ansible_facts.os_family == 'RedHat' and ansible_facts.distribution_major_version | int in range(10, 20)

- name: Install the package that has vxlan
  package: { name: linux-modules-extra-raspi }
  when: ansible_facts.kernel.endswith('-raspi') and ansible_facts.distribution_major_version | int in [21, 22, 23]

# Without the parser, no container starts on a kernel that has AppArmor on.
- name: Find out whether AppArmor lacks its parser
  shell: grep -qsx Y /sys/module/apparmor/parameters/enabled && ! command -v apparmor_parser >/dev/null && echo lacking; true
  register: k3s_prepare_apparmor
  check_mode: false
  changed_when: false

- name: Install the parser of AppArmor
  package:
    name: "{{ 'apparmor-parser' if ansible_facts.os_family == 'Suse' else 'apparmor' }}"
  when: k3s_prepare_apparmor.stdout

# k3s does the rest at each start too, but a later `sysctl --system` would put the distribution's values back.
- name: Make the folders for the kernel's settings
  file: { path: "{{ item }}", state: directory }
  loop: [/etc/modules-load.d, /etc/sysctl.d]

- name: Load the modules at boot
  copy: { dest: /etc/modules-load.d/k3s.conf, content: "br_netfilter\noverlay\n", mode: "0644" }

- name: Keep forwarding on
  copy:
    dest: /etc/sysctl.d/90-k3s.conf
    mode: "0644"
    # A dash lets the setting be missing, as it is until br_netfilter is loaded.
    content: |
      net.ipv4.ip_forward = 1
      -net.bridge.bridge-nf-call-iptables = 1
      -net.bridge.bridge-nf-call-ip6tables = 1

- name: Look for an iptables that piles up duplicate rules
  shell: iptables --version 2>/dev/null | grep -E ' v1\.8\.[0-4]\b'; true
  register: k3s_prepare_iptables
  check_mode: false
  changed_when: false

- name: Ask for the bundled iptables
  debug:
    {
      msg: "{{ inventory_hostname }} has {{ k3s_prepare_iptables.stdout }}. Set prefer-bundled-bin: true in k3s_agent.",
    }
  when: k3s_prepare_iptables.stdout
