- name: Find the enabled units of nm-cloud-setup
  shell: |
    for unit in nm-cloud-setup.timer nm-cloud-setup.service; do
      if systemctl is-enabled "$unit" | grep -qx enabled; then echo "$unit"; fi
    done
  register: k3s_prepare_cloud_setup
  check_mode: false
  changed_when: false

- name: Disable nm-cloud-setup
  systemd: { name: "{{ item }}", enabled: false, state: stopped }
  loop: "{{ k3s_prepare_cloud_setup.stdout_lines }}"

- name: Ask for a reboot
  debug: { msg: "Reboot {{ inventory_hostname }} to drop the routes that nm-cloud-setup has made." }
  when: k3s_prepare_cloud_setup.stdout
