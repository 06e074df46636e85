# Brings a member in line: its files, a running service, and a Node that takes pods.
- name: Write the config and the unit
  k3s_files: {}
  when: k3s_host.reconfigured

- name: Start or restart the service
  k3s_service: { state: started }
  when: k3s_host.in_limit

- name: Wait until the node is ready
  k3s_node: { state: ready }

- name: Lift the cordon of a removal that was given up
  k3s_node: { state: schedulable }
  when: k3s_host.in_limit
