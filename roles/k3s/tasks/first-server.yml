# Starts a server while no API answers: a founder, or the first control plane beside servers that only hold etcd.
- import_role: { name: k3s_install, tasks_from: prepare }
  when: k3s_host.state != 'member'

- name: Point it at a server that runs
  k3s_join_address: { stage: joining }
  when: k3s_host.state == 'member'

- name: Start the service
  k3s_service: { state: started }

- name: Let reinstalled machines in
  k3s_datastore: { state: served }

- name: Wait until the node is ready
  k3s_node: { state: ready }
