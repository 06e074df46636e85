# Puts k3s on an empty host and starts it. Its join address decides whether it founds the cluster or joins it.
- import_tasks: prepare.yml

- name: Start the service
  k3s_service: { state: started }

- name: Wait until the node is ready
  k3s_node: { state: ready }
