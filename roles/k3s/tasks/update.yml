# Brings a member in line. If it does not come back, its earlier files are put back and the run stops.
- name: Drain the Node
  k3s_node: { state: drained }
  when: k3s_host.drained

- name: Keep its labels and taints in step
  k3s_node: { state: labelled }
  when: k3s_host.in_limit

- import_role: { name: k3s_install, tasks_from: files }
  when: k3s_host.reconfigured

- name: Start or restart the service
  k3s_service: { state: started }
  when: k3s_host.in_limit

- name: Wait until the node is ready
  k3s_node: { state: ready }

- name: Lift Baton's cordon
  k3s_node: { state: schedulable }
  when: k3s_host.in_limit
