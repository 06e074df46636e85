# Puts k3s on an empty host and has it join a cluster whose API answers.
- import_tasks: prepare.yml

- name: Start the service
  k3s_service: { state: started }

- name: Wait until the node is ready
  k3s_node: { state: ready }
