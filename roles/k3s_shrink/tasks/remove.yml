# Takes one node out. Each step checks the guards again, and acts through a server that stays.
- name: Drain the Node
  k3s_node: { state: drained }

- name: Disable the service, so that no reboot brings it back
  k3s_service: { state: disabled }
  when: k3s_host.role == 'server'

- name: Leave etcd and stop
  etcd_member: { state: absent }
  when: k3s_host.role == 'server'

- name: Disable and stop the agent
  k3s_service: { state: stopped }
  when: k3s_host.role == 'agent'

- name: Delete the Node
  k3s_node: { state: absent }

- import_role: { name: k3s_uninstall, tasks_from: wipe }
  when: k3s_host.state != 'unknown'
