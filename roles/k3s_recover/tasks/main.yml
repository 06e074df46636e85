# Brings back a cluster that has lost its quorum for good, from the server with the newest data.
- name: Observe the cluster, plan and guard
  k3s_plan: { operation: recover }
  register: k3s_plan

- import_role: { name: k3s, tasks_from: apply }
