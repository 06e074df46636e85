# With no repository in reach, the packages come from the air-gap folder.
- name: Make a folder for the policy's packages
  file: { path: "{{ k3s_prepare_rpm_folder }}", state: directory, mode: "0700" }

- name: Upload the policy's packages
  copy: { src: "{{ item }}", dest: "{{ k3s_prepare_rpm_folder }}/", mode: "0600" }
  loop: "{{ k3s_prepare_rpms }}"
  diff: false

- name: Install them
  command:
    argv: >-
      {{ (['zypper', '--non-interactive', '--no-refresh', 'install', '--allow-unsigned-rpm'] if ansible_facts.pkg_mgr == 'zypper'
      else [ansible_facts.pkg_mgr[:3], 'install', '--assumeyes', '--disablerepo=*'])
      + k3s_prepare_rpms | map('basename') | map('regex_replace', '^', k3s_prepare_rpm_folder ~ '/') }}
    removes: /var/cache

- name: Delete them
  file: { path: "{{ k3s_prepare_rpm_folder }}", state: absent }
